#include "core/batch/provenance.h"

#include "core/batch/hash.h"
#include "core/document/pointer.h"
#include "core/render/targets.h"
#include "raylane/machine.hpp"

namespace raylane {
namespace {

template <class Matrix> List rows_of(const Matrix& matrix) {
  List rows;
  for (const auto& row : matrix) rows.emplace_back(List(row.begin(), row.end()));
  return rows;
}

}  // namespace

std::string Provenance::hash_for(const Output& output) const {
  std::string text = hash + output.file.extension().string();
  for (const Layer layer : output.layers) (text += ' ') += name_of(layer);
  return hash_of(text);
}

Record Provenance::details_for(const Output& output, const Image& pixels) const {
  Record hashes;
  for (const Layer layer : output.layers) {
    const Buffer& buffer = pixels.buffer(layer);
    hashes.emplace_back(name_of(layer),
                        hash_of({static_cast<const char*>(buffer.data),
                                 static_cast<size_t>(buffer.row_stride * pixels.height())}));
  }
  Record all{{"pixel_hashes", hashes}};
  all.insert(all.end(), details.begin(), details.end());
  return all;
}

Historian::Historian(const RenderOptions& options) : options_(options) {
  // Targets that give the same bits may resume each other's work.
  const Kernels& kernels = kernels_named(options.simd);
  arithmetic_ = kernels.fused_multiply_add ? "fma" : kernels.name;
  if (!options.prune) arithmetic_ += " unpruned";
}

const std::string& Historian::hash_of_member(const std::string& name, const Value& member) {
  auto& [last, hash] = members_[name];
  if (!same_storage(last, member)) hash = hash_of(member.json());
  last = member;
  return hash;
}

Provenance Historian::trace(const Scene& scene, int frame, Record variant) {
  const Region region = scene.region(options_);
  const CameraMatrices camera = scene.camera(options_);
  const Record settings{
      {"width", region.width},
      {"height", region.height},
      {"crop_origin", Value(region.x, region.y)},
      {"samples", scene.samples()},
      {"depth_scale", scene.state().description.film.depth_scale},
      {"intrinsics", rows_of(camera.intrinsics)},
      {"camera_to_world", rows_of(camera.camera_to_world)},
      {"world_to_camera", rows_of(camera.world_to_camera)},
      {"arithmetic", arithmetic_},
      {"raylane", version()},
  };
  std::string decisive = Value(settings).json();
  // The still document has the effect of the animation and the parameters in it already.
  for (const auto& [name, member] : scene.state().still.document.record()) {
    if (name != "animation" && name != "parameters" && name != "$schema")
      decisive += name + hash_of_member(name, member);
  }
  Record files;
  for (const std::filesystem::path& file : scene.files()) {
    std::string& hash = files_[file];
    if (hash.empty()) hash = hash_of_file(file);
    files.emplace_back(file.generic_string(), hash);
    decisive += hash;
  }

  Record details{{"scene", scene.state().source.name},
                 {"frame", frame},
                 {"time", scene.time()},
                 {"variant", std::move(variant)},
                 {"files", std::move(files)}};
  details.insert(details.end(), settings.begin(), settings.end());
  return {hash_of(decisive), std::move(details)};
}

}  // namespace raylane
