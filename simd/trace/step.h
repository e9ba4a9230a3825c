// One step of sphere tracing. A distance d at a point proves that the next d of the ray are empty;
// the last two distances also give the field's slope along the ray, which allows longer steps.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// One packet's way through one cell.
struct Walk {
  Float t;                      ///< where the field is evaluated next
  Float last_t, last_distance;  ///< the last evaluation that was accepted
  Float assured;                ///< a hit before this point cannot be stepped over
  Float side;                   ///< 1 outside the solid, −1 inside
  Float exit;                   ///< where the ray leaves the cell
  Float stop;                   ///< beyond this no hit is of use
  Float tolerance;              ///< at t = 0
  Float found;                  ///< t of the hit, or infinity
  Mask walking;
};

enum class Stride : uint8_t {
  first,   ///< no slope is known yet
  convex,  ///< the field is convex
  general,
};

/// Takes `field`, the value at walk.t, and moves on.
template <Stride kStride> HWY_INLINE void step(Walk& walk, Float field, float spread, float noise) {
  if constexpr (kStride == Stride::first)
    walk.side = select(field < 0.0F, Float(-1.0F), Float(1.0F));
  const Float t = walk.t;
  const Float distance = field * walk.side;
  const Float tolerance = mul_add(t, spread, walk.tolerance);
  Mask hit = distance < tolerance;
  // Going one tolerance further is safe too: a surface that this crosses is found from behind.
  Float assured = t + distance + tolerance;
  Float next = assured;
  Float last_t = t;
  Float last_distance = distance;

  if constexpr (kStride == Stride::convex) {
    // A convex function stays above the line through two of its points, so the ray is free up to
    // that line's zero, and for ever if the line rises. From inside, the field is concave instead.
    const Float fall = max(walk.last_distance - distance + noise, 1e-18F);
    const Float secant_zero = mul_add(distance, (t - walk.last_t) / fall, t);
    next = assured = max(assured, secant_zero * walk.side);
  } else if constexpr (kStride == Stride::general) {
    // If the surface is flat, the next empty sphere just touches this one after a step of
    // 2d / (1 − slope). Try most of that, and go back if the two turn out not to overlap.
    constexpr float kBoldness = 0.9F;
    const Float run = t - walk.last_t;
    const Float gain = run / max(run + walk.last_distance - distance, run * 0.1F);
    const Mask gap = (t > walk.assured) & (mul_add(tolerance, 2.0F, t - distance) > walk.assured);
    next = select(gap, walk.assured, max(assured, mul_add(distance * (2 * kBoldness), gain, t)));
    assured = select(gap, walk.assured, assured);
    last_t = select(gap, walk.last_t, t);
    last_distance = select(gap, walk.last_distance, distance);
    hit = but_not(hit, gap);
  }

  walk.found = select(walk.walking & hit, t, walk.found);
  const Mask way_left = (last_t < walk.exit) & (mul_add(tolerance, -2.0F, assured) <= walk.stop);
  walk.walking = but_not(walk.walking, hit) & way_left;
  walk.t = min(next, walk.exit);
  walk.assured = assured;
  walk.last_t = last_t;
  walk.last_distance = last_distance;
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
