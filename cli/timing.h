// Times a scene on one SIMD target.
#pragma once

#include <raylane/raylane.hpp>

namespace raylane::cli {

struct Schedule {
  int warmup = 1;
  int repeats = 0;  ///< 0: as many as fit in about a second, and at least 3
};

struct Timing {
  SimdTarget target;
  std::vector<double> milliseconds;  ///< of each timed frame, in order
  Statistics statistics;             ///< from one more frame, which is not timed
  Image image;                       ///< the last timed frame

  /// Interpolated: 0.5 is the median.
  double quantile(double share) const;
};

/// Each frame builds its own programs and acceleration.
Timing time_frames(const Scene& scene, const SimdTarget& target, RenderOptions options,
                   const Schedule& schedule);

}  // namespace raylane::cli
