// One step of sphere tracing. A distance d at a point proves that the next d of the ray are empty.
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Where rays are on their way through one cell.
struct Course {
  Float t;                      ///< where the field is evaluated next
  Float side;                   ///< 1 outside the solid, −1 inside
  Float exit;                   ///< where the ray leaves the cell
  Float stop;                   ///< beyond this no hit is of use
  Float tolerance;              ///< at t = 0
  Float last_t, last_distance;  ///< the evaluation before, kept for a convex field
};

/// One packet's way through one cell.
struct Walk : Course {
  Float found;  ///< t of the hit, or infinity
  Mask walking;
};

/// Takes `field`, the value at walk.t, and moves on. Returns the lanes that are still walking.
/// `pace` is the cell's.
template <Goal kGoal, bool kConvex, bool kFirst>
HWY_INLINE Mask step(Walk& walk, Float field, float spread, float noise, float pace) {
  if constexpr (kFirst) walk.side = select(field < 0.0F, Float(-1.0F), Float(1.0F));
  const Float t = walk.t;
  const Float tolerance = mul_add(t, spread, walk.tolerance);
  Float distance = field * walk.side;
  // A cone sees every surface thicker by its radius, and by the tolerance that a step adds.
  if constexpr (kGoal == Goal::first_touch) {
    distance = mul_add(tolerance, -kConeTolerances - 1, distance * pace);
    pace = 1;
  }
  // Going one tolerance further is safe too: a surface that this crosses is found from behind.
  Float next = mul_add(distance, pace, mul_add(tolerance, pace, t));

  if constexpr (kConvex && !kFirst) {
    // A convex function stays above the line through two of its points, so the ray is free up to
    // that line's zero, and for ever if the line rises. From inside, the field is concave instead.
    const Float fall = max(walk.last_distance + mul_add(t, 2e-7F, noise) - distance, 1e-18F);
    next = max(next, mul_add(distance, (t - walk.last_t) / fall, t) * walk.side);
  }
  if constexpr (kConvex) {
    walk.last_t = t;
    walk.last_distance = distance;
  }

  const Mask hit = distance < tolerance;
  const Mask walking =
      but_not(walk.walking, hit) & (next < mul_add(tolerance, 1.5F * pace, walk.stop));
  walk.found = select(walk.walking & hit, t, walk.found);
  walk.walking = walking;
  walk.t = min(next, walk.exit);
  return walking;
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
