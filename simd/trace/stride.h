// Steps through a field that is dear to evaluate and that may overestimate distance.
//
// A step goes as far as the slope so far suggests, and counts only if the empty balls at its two
// ends overlap. A step that ends inside the solid is refined back to the surface.
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A ray may leap this many tolerances to where the surface should be, if it does land there.
constexpr float kLeapTolerances = 32;
/// A shadow ray that is about to arrive leaves this many unchecked.
constexpr float kArrivalTolerances = 16;

/// One packet's way. It is made of Floats alone, so that lanes can move between packets.
struct Stride {
  Float t, radius;  ///< the last point that counted, and the empty ball around it
  Float slope;      ///< of the radius along the ray
  /// A point further on, or infinity: one behind the surface, or else one whose ball is out of
  /// reach.
  Float far_t, far_radius;
  Float side;       ///< 1 outside the solid, −1 inside, 0 once the ray is done
  Float exit;       ///< where the ray leaves the cell
  Float reach;      ///< beyond this no hit is of use
  Float tolerance;  ///< at t = 0
  Float found;      ///< t of the hit, or infinity

  HWY_INLINE Mask walking() const { return abs(side) > 0.0F; }
  HWY_INLINE Mask brackets() const { return far_radius < 0.0F; }
};

template <Goal kGoal> struct Strider {
  static constexpr bool kCone = kGoal == Goal::first_touch;

  float spread;
  float pace;  ///< the share of the field's value that is surely empty

  /// Takes `field`, the value at stride.t, where the ray starts.
  HWY_INLINE void begin(Stride& stride, Float field) const {
    stride.radius = radius_at(stride, stride.t, field * stride.side);
    stride.slope = -1.0F;
    stride.far_t = kInfinity;
    stride.far_radius = 1.0F;
    stride.found = kInfinity;
    settle(stride, stride.walking() & (stride.radius < closeness(stride, stride.t)), stride.t);
  }

  /// Where to evaluate next. `halve` bisects a bracket, which is what finds a jump.
  HWY_INLINE Float propose(const Stride& stride, bool halve) const {
    const Float radius = stride.radius;
    Float step = stretched(stride, radius, stride.slope);
    if constexpr (!kCone) {
      const Float to_zero = radius / max(-stride.slope, 1e-3F);
      Mask leaps = to_zero - radius < tolerance_at(stride, stride.t) * kLeapTolerances;
      if constexpr (kGoal == Goal::any_hit) leaps = leaps & (stride.t + to_zero < stride.exit);
      step = max(step, zero_unless(leaps, to_zero));
      if (const Mask behind = stride.walking() & stride.brackets(); any(behind)) {
        const Float share =
            halve ? 0.5F : clamp(radius / max(radius - stride.far_radius, 1e-30F), 0.02F, 0.98F);
        step = select(behind, (stride.far_t - stride.t) * share, step);
      }
    }
    return select(stride.walking(), min(stride.t + step, stride.exit), stride.t);
  }

  /// Where to evaluate after `t`, if the field goes on as it has.
  HWY_INLINE Float guess(const Stride& stride, Float t) const {
    const Float slope = clamp(stride.slope, -0.3F, 0.3F);
    const Float radius = max(mul_add(t - stride.t, slope, stride.radius), stride.radius * 0.2F);
    return select(stride.walking(), min(t + stretched(stride, radius, slope), stride.exit), t);
  }

  /// Takes `field`, the value at t.
  HWY_INLINE void absorb(Stride& stride, Float t, Float field) const {
    const Float distance = field * stride.side;
    const Float radius = radius_at(stride, t, distance);
    const Float close = closeness(stride, t);
    const Float step = t - stride.t;
    const Float unseen = step - stride.radius;
    const Mask touches = radius < close;
    Mask counts = (t <= safe_end(stride, stride.t, stride.radius)) | (unseen + close <= radius);
    if constexpr (!kCone) {
      counts = counts | stride.brackets() |
               (touches & (unseen < tolerance_at(stride, t) * (kLeapTolerances + 1)));
    }
    const Mask in_range =
        stride.walking() & (t >= stride.t) & ((t < stride.far_t) | !stride.brackets());
    counts = counts & in_range;

    const Mask moves = but_not(counts, touches);
    const Float slope = (radius - stride.radius) / max(step, 1e-30F);
    stride.slope = select(moves, slope, Float(-1.0F));
    if constexpr (kCone) {
      // The field was steeper than it seemed if the cone is inside, so the last ball is in doubt.
      settle(stride, counts & touches, select(distance > 0.0F, t + radius, stride.t));
    } else {
      const Mask behind = counts & (radius <= -close);
      // A hit is reported just short of the surface, so that its normal is taken from one side of
      // a sheet that has no inside.
      const Float back = zero_unless(abs(radius) < close * 0.4F, mul_add(close, 0.8F, -radius)) /
                         max(-slope, 0.6F);
      settle(stride, but_not(counts & touches, behind), max(t - back, stride.t));
      stride.far_t = select(behind, t, stride.far_t);
      stride.far_radius = select(behind, radius, stride.far_radius);
    }
    stride.t = select(moves, t, stride.t);
    stride.radius = select(moves, radius, stride.radius);
    const Mask remembered = but_not(in_range, counts | touches) & (t < stride.far_t);
    stride.far_t = select(remembered, t, stride.far_t);
    stride.far_radius = select(remembered, radius, stride.far_radius);
    join_far_ball(stride, close);
    finish(stride);
  }

  /// Ends the rays that have nothing more to find out.
  HWY_INLINE void finish(Stride& stride) const {
    const Float tolerance = tolerance_at(stride, stride.t);
    const Float left = stride.exit - stride.t;
    Mask clear = (left <= 0.0F) | (stride.t > stride.reach);
    if constexpr (kGoal == Goal::nearest_hit) {
      settle(stride,
             stride.walking() & stride.brackets() & (stride.far_t - stride.t < tolerance * 0.5F),
             (stride.t + stride.far_t) * 0.5F);
    } else {
      if constexpr (!kCone) settle(stride, stride.walking() & stride.brackets(), stride.t);
      const Mask arrives = (left - stride.radius < tolerance * kArrivalTolerances) &
                           (mul_add(left, stride.slope, stride.radius) > 0.0F);
      clear = clear | (left < stride.radius) | (kCone ? clear : arrives);
    }
    stride.side = zero_unless(!clear, stride.side);
  }

  HWY_INLINE Float tolerance_at(const Stride& stride, Float t) const {
    return mul_add(t, spread, stride.tolerance);
  }

  static HWY_INLINE void settle(Stride& stride, Mask lanes, Float t) {
    stride.found = select(lanes, t, stride.found);
    stride.side = zero_unless(!lanes, stride.side);
  }

 private:
  /// A step that did not count was not in vain: the ray moves there once it has closed the gap.
  static HWY_INLINE void join_far_ball(Stride& stride, Float close) {
    const Float gap = stride.far_t - stride.t;
    const Mask joins = but_not(gap + close <= stride.radius + stride.far_radius, stride.brackets());
    if (!any(joins)) return;
    const Mask gains = joins & (gap > 0.0F) & (gap + stride.far_radius > stride.radius);
    stride.slope =
        select(gains, (stride.far_radius - stride.radius) / max(gap, 1e-30F), stride.slope);
    stride.t = select(gains, stride.far_t, stride.t);
    stride.radius = select(gains, stride.far_radius, stride.radius);
    stride.far_t = select(joins, Float(kInfinity), stride.far_t);
  }

  /// A smaller radius is a hit. It is a little under the tolerance, as the Newton step that follows
  /// makes up for less in a rough field.
  HWY_INLINE Float closeness(const Stride& stride, Float t) const {
    return tolerance_at(stride, t) * (kCone ? 0.75F : 0.7F * pace);
  }

  /// For a cone, how far along it the ball holds its whole width.
  HWY_INLINE Float radius_at(const Stride& stride, Float t, Float distance) const {
    const Float ball = distance * pace;
    if constexpr (!kCone) return ball;
    const Float width = tolerance_at(stride, t + abs(ball)) * (kConeTolerances + 0.5F);
    return sqrt(max(ball - width, 0.0F)) * sqrt(max(ball + width, 0.0F));
  }

  /// A ray may go a little past its ball: a surface that it crosses is then close behind it.
  HWY_INLINE Float safe_end(const Stride& stride, Float t, Float radius) const {
    return t + (kCone ? radius : radius + closeness(stride, t));
  }

  /// On a constant slope, the next ball would still reach back to this one with room to spare.
  HWY_INLINE Float stretched(const Stride& stride, Float radius, Float slope) const {
    slope = clamp(slope, -1.0F, 0.5F);
    const Float close = closeness(stride, stride.t);
    const Float spare = mul_add(radius * 0.8F, 1.0F + slope, -close) / (1.0F - slope);
    return radius + max(spare, kCone ? 0.0F : close);
  }
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
