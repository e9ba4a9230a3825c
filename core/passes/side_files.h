// The checkpoint and the preview of one render: when they are read, written and removed.
#pragma once

#include "core/render/tile_loop.h"

namespace raylane {

/// A failure to write either is only told to the user, as it need not cost the render.
class SideFiles {
 public:
  /// `canvas` has the layers that are summed over samples.
  SideFiles(const Scene& scene, const Canvas& canvas, const RenderOptions& options);

  /// The time between writes of the more frequent one; infinite if there is neither.
  Seconds shortest_interval() const;

  /// What the checkpoint holds, if the options ask to resume and it is of use.
  /// `least_total` is the fewest samples that it may be heading for.
  std::optional<Accumulation> recall(int least_total);

  /// Call it between passes, when every pixel has at least `samples`.
  void write_if_due(const Accumulation& sums, int samples);
  void write_checkpoint(const Accumulation& sums, int samples);

  /// The files to remove once the image is safe.
  std::vector<std::filesystem::path> leftovers() const;

 private:
  const std::string& key();
  void attempt(const std::function<void()>& step) const;

  const Scene& scene_;
  const Canvas& canvas_;
  const RenderOptions& options_;
  Seconds checkpoint_interval_, preview_interval_;
  Clock::time_point checkpointed_ = Clock::now();
  Clock::time_point previewed_ = checkpointed_;
  std::string key_;
  bool owns_checkpoint_, owns_preview_;
};

inline void notify(const RenderOptions& options, const std::string& message) {
  if (options.notify) options.notify(message);
}

}  // namespace raylane
