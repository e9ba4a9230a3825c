// Aims at glowing objects. A distance field has no list of surface points, so rays aim at the box
// around each, and tracing says what they meet.
#pragma once

#include "simd/light/lamps.h"
#include "simd/numbers/gather.h"
#include "simd/sample/choice.h"
#include "simd/trace/traverse.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// One emitter's box in each lane, seen from a point. A face is picked by its area times the
/// point's height above it, so the density of any direction is just its distance cubed over `bulk`.
class EmitterView {
 public:
  HWY_INLINE EmitterView(const Emitters& emitters, Int thing, const Float3& origin) {
    const auto* floats = reinterpret_cast<const float*>(emitters.boxes.data());
    const Offsets at = to_array(thing * int32_t{sizeof(Emitter) / sizeof(float)});
    axes_ = {gather3(floats + 3, at), gather3(floats + 6, at), gather3(floats + 9, at)};
    half_ = gather3(floats + 12, at);
    origin_ = to_box(origin - gather3(floats, at));
    faces_ = max(abs(origin_) - half_, 0.0F) *
             Float3{half_.y * half_.z, half_.x * half_.z, half_.x * half_.y};
    bulk_ = (faces_.x + faces_.y + faces_.z) * 4.0F;
  }

  /// From within the box, this is some direction whose density is 0.
  HWY_INLINE Float3 aim(const Roll& roll) const {
    const Float lot = roll.x * bulk_ * 0.25F;
    const Mask on_x = lot < faces_.x;
    const Mask on_z = lot >= faces_.x + faces_.y;
    const Float rest = select(on_x, lot, select(on_z, lot - faces_.x - faces_.y, lot - faces_.x)) /
                       max(select(on_x, faces_.x, select(on_z, faces_.z, faces_.y)), 1e-30F);
    const Float u = mul_add(min(rest, 1.0F), 2.0F, -1.0F);
    const Float v = mul_add(roll.y, 2.0F, -1.0F);
    const Float3 place = select(on_x, Float3{side(0), u, v},
                                select(on_z, Float3{u, v, side(2)}, Float3{u, side(1), v}));
    const Float3 local = unit(place * half_ - origin_);
    return mul_add(axes_.x, local.x, mul_add(axes_.y, local.y, axes_.z * local.z));
  }

  HWY_INLINE Float density(const Float3& direction) const {
    const Float3 inverse = Reciprocal{}(to_box(direction));
    const Float3 middle = -origin_ * inverse;
    const Float3 half = half_ * abs(inverse);
    const Float enter = largest(middle - half);
    const Mask meets = (enter <= smallest(middle + half)) & (enter > 0.0F) & (bulk_ > 1e-30F);
    return zero_unless(meets, min(enter * enter / max(bulk_, 1e-30F) * enter, kCertain));
  }

 private:
  HWY_INLINE Float3 to_box(const Float3& v) const {
    return {dot(v, axes_.x), dot(v, axes_.y), dot(v, axes_.z)};
  }
  HWY_INLINE Float side(int axis) const {
    return select(origin_[axis] < 0.0F, Float(-1.0F), Float(1.0F));
  }

  Vec3<Float3> axes_;
  Float3 half_, origin_, faces_;
  Float bulk_;
};

/// Picks an emitter, and a direction toward it. The strength is for a radiance of 1.
HWY_INLINE Arrival aim_at_emitter(const Emitters& emitters, const Float3& origin, const Roll& roll,
                                  Int& thing) {
  const Choice choice =
      choose(emitters.sums.data(), 0, static_cast<int>(emitters.sums.size()) - 1, roll.x);
  thing = choice.entry;
  const EmitterView box(emitters, thing, origin);
  const Float3 direction = box.aim({choice.rest, roll.y});
  const Float density = box.density(direction) * choice.chance;
  const Float strength = zero_unless(density > 1e-18F, (1 / kHalfTurn) / density);
  return {direction, kFar, {strength, strength, strength}, density};
}

/// The density with which aim_at_emitter would have found what this ray hit.
HWY_INLINE Float emitter_density(const Emitters& emitters, Int thing, const Float3& origin,
                                 const Float3& direction) {
  thing = select(thing < kNothing, thing, 0);
  return EmitterView(emitters, thing, origin).density(direction) *
         chance_of(emitters.sums.data(), thing);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
