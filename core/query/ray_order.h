#pragma once

#include <cstdint>
#include <vector>

#include "simd/numbers/vec3.h"

namespace raylane {

/// An order in which neighbours pass through the same part of `box`, so that packets stay full.
/// It changes no result. Rays that already come in such an order are left in theirs. With no
/// directions, it orders points.
std::vector<uint32_t> coherent_order(const float* origins, const float* directions, uint32_t count,
                                     const Bounds& box);

}  // namespace raylane
