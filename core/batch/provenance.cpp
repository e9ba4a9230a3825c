#include "core/batch/provenance.h"

#include "core/system/hash.h"

namespace raylane {

std::string Provenance::hash_for(const Output& output) const {
  std::string text = hash + output.file.extension().string();
  for (const Layer layer : output.layers) (text += ' ') += name_of(layer);
  return hash_of(text);
}

Record Provenance::details_for(const Image& pixels) const {
  Record hashes;
  for (const Buffer& buffer : pixels.buffers()) {
    hashes.emplace_back(name_of(buffer.layer),
                        hash_of({static_cast<const char*>(buffer.data),
                                 static_cast<size_t>(buffer.row_stride * pixels.height())}));
  }
  Record all{{"pixel_hashes", hashes}};
  all.insert(all.end(), details.begin(), details.end());
  std::ranges::find(all, "samples", &Record::value_type::first)->second = pixels.settings().samples;
  return all;
}

Provenance provenance_of(const Scene& scene, int frame, Record variant, double time_limit,
                         Fingerprinter& fingerprinter) {
  Fingerprint print = fingerprinter(scene);
  Record details{{"scene", scene.state().source.name},
                 {"frame", frame},
                 {"time", scene.time()},
                 {"variant", std::move(variant)},
                 {"files", std::move(print.files)}};
  details.insert(details.end(), print.settings.begin(), print.settings.end());
  if (time_limit > 0) {
    details.emplace_back("time_limit", time_limit);
    print.hash += Value(time_limit).json();
  }
  return {std::move(print.hash), std::move(details)};
}

}  // namespace raylane
