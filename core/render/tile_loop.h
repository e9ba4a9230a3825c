// Runs the kernel over the tiles of an image, on the threads of the current TBB arena.
#pragma once

#include <chrono>

#include "core/passes/accumulation.h"
#include "core/render/canvas.h"
#include "core/render/cone_pass.h"

namespace raylane {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Hears the finished share, on one thread at a time. It throws to stop the loop.
using Report = std::function<void(double)>;

class TileLoop {
 public:
  /// Builds the acceleration and traces the cones. Adds to the options' statistics, as do the rest.
  /// `lost_rays` is as in View.
  TileLoop(Scene scene, const RenderOptions& options, std::atomic<bool>& lost_rays);

  /// The same render, of a changed scene.
  TileLoop with(Scene scene) const { return {std::move(scene), *options_, *frame_.view.lost_rays}; }

  /// Renders each tile from `first` on with all its samples at once. It begins none after the
  /// deadline, and returns the first that it left out, or else the number of tiles.
  int render(const Canvas& canvas, const Report& report, int first = 0,
             Clock::time_point deadline = Clock::time_point::max()) const;

  /// Brings these tiles up to `end` samples, and draws them. One that has as many is only drawn.
  void advance(const Canvas& canvas, const Report& report, std::span<const int> tiles,
               Accumulation& sums, int end) const;

 private:
  /// Calls `visit(index, staging, tally)` for 0 to `count`, and returns how far it came.
  template <class Visit>
  int run(int count, int samples, const Report& report, Clock::time_point deadline,
          const Visit& visit) const;
  void draw(const Canvas& canvas, const Tile& tile, Tally* tally) const;

  Scene scene_;
  const Kernels* kernels_;
  const RenderOptions* options_;
  Statistics* statistics_;
  std::shared_ptr<const World> world_;
  Frame frame_;
  std::optional<ConePass> cones_;
};

/// With every stage at 0.
Statistics blank_statistics();

}  // namespace raylane
