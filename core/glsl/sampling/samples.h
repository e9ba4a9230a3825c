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
