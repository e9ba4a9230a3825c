// From rolls to directions. A density is a probability for each unit of solid angle.
#pragma once

#include "simd/numbers/functions.h"
#include "simd/sample/dice.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

constexpr float kHalfTurn = std::numbers::pi_v<float>;
/// Stands for the density of a direction that is certain: a mirror's, or a light's with no size.
constexpr float kCertain = 1e18F;

/// The weight of a sample of density `own`, where another strategy has the density `other`: the
/// power heuristic.
HWY_INLINE Float share_against(Float own, Float other) {
  const Float ratio = other / max(own, 1e-18F);
  return 1.0F / mul_add(ratio, ratio, 1.0F);
}

HWY_INLINE Float root(Float square) { return sqrt(max(square, 0.0F)); }

/// Like normalize, but the zero vector stays zero.
HWY_INLINE Float3 unit(const Float3& v) { return v * (1.0F / max(length(v), 1e-18F)); }

/// The point at the height z and the distance `radius` from the z axis, `turns` around it.
HWY_INLINE Float3 around_z(Float turns, Float radius, Float z) {
  const auto [sine, cosine] = sine_cosine_of_turns(turns);
  return {cosine * radius, sine * radius, z};
}

/// Unit vectors at right angles (Duff and others, Building an Orthonormal Basis, Revisited, 2017).
struct Basis {
  Float3 x, y, z;

  HWY_INLINE explicit Basis(const Float3& n) : z(n) {
    const Float sign = select(n.z < 0.0F, Float(-1.0F), Float(1.0F));
    const Float a = -1.0F / (sign + n.z);
    const Float b = n.x * n.y * a;
    x = {mul_add(sign * n.x, n.x * a, 1.0F), sign * b, -sign * n.x};
    y = {b, mul_add(n.y * n.y, a, sign), -n.y};
  }

  HWY_INLINE Float3 to_world(const Float3& v) const {
    return mul_add(x, v.x, mul_add(y, v.y, z * v.z));
  }
  HWY_INLINE Float3 to_local(const Float3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
};

/// Has the density z/π. Its x and y are uniform in the unit disc.
HWY_INLINE Float3 cosine_direction(const Roll& roll) {
  return around_z(roll.x, sqrt(roll.y), sqrt(1.0F - roll.y));
}

/// Uniform in the cone about z whose angle has the cosine 1 − versine.
HWY_INLINE Float3 cone_direction(const Roll& roll, Float versine) {
  const Float drop = roll.y * versine;
  return around_z(roll.x, root(drop * (2.0F - drop)), 1.0F - drop);
}

HWY_INLINE Float cone_density(Float versine) {
  return 1.0F / max(versine * (2 * kHalfTurn), 1 / kCertain);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
