// Evaluates a GLSL field on the scene's side of the kernels.
#pragma once

#include "simd/glsl/field.h"
#include "simd/kernels.h"

namespace raylane::glsl {

/// The function's own values, uncut and with any NaN. They are the same whichever target renders.
inline std::vector<float> sample(const Program& program, std::span<const Vec3f> points) {
  std::vector<float> values(points.size());
  supported_kernels()[0]->run_glsl(program, points, values.data());
  return values;
}

/// What Newton's method makes of a point.
struct Bearing {
  float value;
  Vec3f uphill{0, 1, 0};  ///< a unit vector
  float way = NAN;        ///< to the surface, against `uphill`; NaN where the field has no slope
};

/// Takes differences over each point's nudge.
inline std::vector<Bearing> take_bearings(const Program& program, std::span<const Vec3f> points,
                                          std::span<const float> nudges) {
  std::vector<Vec3f> probes;
  probes.reserve(4 * points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    probes.insert(probes.end(), 4, points[i]);
    for (int axis = 0; axis < 3; ++axis) probes[4 * i + 1 + axis][axis] += nudges[i];
  }
  const std::vector<float> values = sample(program, probes);
  std::vector<Bearing> bearings;
  bearings.reserve(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const float* at = &values[4 * i];
    const Vec3f rise{at[1] - at[0], at[2] - at[0], at[3] - at[0]};
    const float way = at[0] * nudges[i] / length(rise);
    const bool slopes = std::isfinite(way) && std::isfinite(length(rise));
    bearings.push_back(slopes ? Bearing{at[0], normalize(rise), way} : Bearing{at[0]});
  }
  return bearings;
}

/// Points that fill a box evenly and lie on no grid: multiples of the powers of one irrational.
inline std::vector<Vec3f> scatter(const Bounds& box, int count) {
  constexpr std::array kSteps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  std::vector<Vec3f> points(count);
  for (int i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      const double turns = 0.5 + kSteps[axis] * (i + 1);
      points[i][axis] = box.low[axis] + (box.high[axis] - box.low[axis]) *
                                            static_cast<float>(turns - std::floor(turns));
    }
  }
  return points;
}

}  // namespace raylane::glsl
