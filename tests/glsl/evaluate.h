// Evaluates a source's `float map(vec3 p)` with raylane, and with Mesa's llvmpipe.
#pragma once

#include <string>
#include <vector>

#include "simd/numbers/vec3.h"

namespace raylane::test {

/// Also checks that every SIMD target agrees, and that a value does not depend on its neighbours.
std::vector<float> values_of(const std::string& source, const std::vector<Vec3f>& points);

inline float value_of(const std::string& source, const Vec3f& point) {
  return values_of(source, {point})[0];
}

std::vector<float> llvmpipe_values_of(const std::string& source, const std::vector<Vec3f>& points);

/// Seeded, within [−size, size] along each axis.
std::vector<Vec3f> random_points(int count, float size);

}  // namespace raylane::test
