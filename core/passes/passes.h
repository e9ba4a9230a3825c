// Renders an image in passes, each of which adds some samples to every pixel. How the samples are
// split depends on the clock, and changes no bit.
#pragma once

#include "core/animation/shutter.h"
#include "core/passes/side_files.h"

namespace raylane {

/// Whether the first n samples of the scene are those that it would have with only n.
bool can_stop_early(const Scene& scene);

class Passes {
 public:
  /// `loop` is of the scene at its own time. The time limit counts from `start`.
  Passes(Scene scene, TileLoop loop, const Canvas& canvas, const RenderOptions& options,
         SideFiles& files, Clock::time_point start);

  /// Takes the tiles from `first_tile` on to their end, and returns the samples a pixel.
  /// `report`, which may be empty, hears the finished share of this work.
  int finish(std::optional<Accumulation> recalled, int first_tile, const Report& report);

 private:
  void resume(Accumulation recalled);
  void use_total(int total);
  void open_all(int first_tile);
  /// Drops the tiles that are finished, and finds how far the others have come.
  void take_stock();
  /// In samples of one tile, to bring all up to `end`.
  double work_until(int end) const;
  Seconds time_left() const;
  /// How many more samples for all open tiles would take this long.
  int samples_in(Seconds time) const;
  int end_of_next_pass() const;
  void run_pass(int end, const Report& report);
  /// Starts again with as many samples as the time allows, if that is not all of them.
  void fit_total_to_time();

  Scene scene_;
  TileLoop loop_;
  std::optional<Shutter> shutter_;
  const Canvas& canvas_;
  const RenderOptions& options_;
  SideFiles& files_;
  Clock::time_point start_;

  Accumulation sums_{0, 0};
  std::vector<int> open_;  ///< the tiles that need more samples
  int reached_ = 0;        ///< the fewest samples that an open tile has
  int last_length_ = 0;    ///< the samples of the last pass
  Seconds pace_{};         ///< of the last pass, for one sample of one tile
};

}  // namespace raylane
