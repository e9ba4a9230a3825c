#include "core/passes/side_files.h"

#include <fmt/format.h>

#include <cmath>

#include "core/passes/checkpoint.h"
#include "core/passes/fingerprint.h"
#include "core/scene/state.h"
#include "core/system/files.h"
#include "core/system/hash.h"

namespace raylane {
namespace {

Seconds interval_for(const std::filesystem::path& file, double seconds) {
  return Seconds(file.empty() || seconds == 0 ? INFINITY : seconds);
}

}  // namespace

SideFiles::SideFiles(const Scene& scene, const Canvas& canvas, const RenderOptions& options)
    : scene_(scene),
      canvas_(canvas),
      options_(options),
      checkpoint_interval_(interval_for(options.checkpoint, options.checkpoint_interval)),
      preview_interval_(
          interval_for(options.preview, canvas.has(Layer::color) ? options.preview_interval : 0)),
      owns_checkpoint_(options.resume),
      owns_preview_(options.resume) {
  if (!options.preview.empty()) pixel_type_for(options.preview, {Layer::color});
}

Seconds SideFiles::shortest_interval() const {
  return std::min(checkpoint_interval_, preview_interval_);
}

const std::string& SideFiles::key() {
  if (!key_.empty()) return key_;
  std::string text = Fingerprinter(options_)(scene_).hash + std::to_string(sizeof(TileProgress));
  for (int layer = 0; layer < kTileLayerCount; ++layer)
    text += canvas_.has(static_cast<Layer>(layer)) ? '+' : '-';
  // The fingerprint is of the files as they are now, and the pixels are of those that were read.
  for (const auto& [file, time] : scene_.state().file_times) {
    if (modification_time(file) != time)
      throw Error(fmt::format("no checkpoint can be used: {} has changed", file.string()));
  }
  return key_ = hash_of(text);
}

void SideFiles::attempt(const std::function<void()>& step) const {
  try {
    step();
  } catch (const Error& error) {
    notify(options_, error.what());
  }
}

std::optional<Accumulation> SideFiles::recall(int least_total) {
  const std::filesystem::path& file = options_.checkpoint;
  if (file.empty() || !checkpoint_exists(file)) return std::nullopt;
  try {
    if (options_.resume) {
      Accumulation sums = load_checkpoint(file, key(), canvas_.tile_count());
      if (sums.total >= least_total && sums.total <= scene_.samples()) return sums;
      throw Error(fmt::format("the checkpoint {} was made under a time limit", file.string()));
    }
    if (checkpoint_matches(file, key())) {
      owns_checkpoint_ = owns_preview_ = true;
      throw Error(fmt::format("not asked to resume from {}", file.string()));
    }
  } catch (const Error& error) {
    notify(options_, fmt::format("{}; starting afresh", error.what()));
  }
  return std::nullopt;
}

void SideFiles::write_checkpoint(const Accumulation& sums, int samples) {
  if (std::isinf(checkpoint_interval_.count())) return;
  attempt([&] {
    save_checkpoint(options_.checkpoint, key(), sums);
    owns_checkpoint_ = true;
    notify(options_, fmt::format("saved {} at {} of {} samples", options_.checkpoint.string(),
                                 samples, sums.total));
  });
  checkpointed_ = Clock::now();
}

void SideFiles::write_if_due(const Accumulation& sums, int samples) {
  if (Clock::now() - checkpointed_ >= checkpoint_interval_) write_checkpoint(sums, samples);
  if (samples == 0 || Clock::now() - previewed_ < preview_interval_) return;
  attempt([&] {
    Image picture = canvas_.picture();
    picture.settings().samples = samples;
    picture.save(options_.preview);
    owns_preview_ = true;
  });
  previewed_ = Clock::now();
}

std::vector<std::filesystem::path> SideFiles::leftovers() const {
  std::vector<std::filesystem::path> files;
  if (owns_checkpoint_ && !options_.checkpoint.empty()) files.push_back(options_.checkpoint);
  if (owns_preview_ && !options_.preview.empty()) files.push_back(options_.preview);
  return files;
}

}  // namespace raylane
