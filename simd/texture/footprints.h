// How much of a surface one ray stands for.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Each ray is a cone whose diameter, in world units, is width + slope·lengths[packet] where it
/// meets the surface along directions[packet].
struct Footprints {
  const Float3* directions;
  const Float* lengths;
  float width, slope;
};

/// The share of a pixel's width that each of its samples stands for.
HWY_INLINE float sample_width(int samples) { return 1 / std::sqrt(static_cast<float>(samples)); }

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
