// From a point and normal on a surface to places in a texture.
#pragma once

#include <numbers>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

template <class T> struct Uv { T u, v; };

/// Looks along an axis: 0 for x, 1 for y, 2 for z.
template <class T> HWY_INLINE Uv<T> planar_map(const Vec3<T>& p, int along) {
  return {along == 0 ? p.z : p.x, along == 1 ? p.z : p.y};
}

/// u goes once around the y axis; v is the height.
template <class T> HWY_INLINE Uv<T> polar_map(const Vec3<T>& p) {
  return {mul_add(arctangent(p.z, p.x), 0.5F * std::numbers::inv_pi_v<float>, 0.5F), p.y};
}

/// A tri-planar map is the sum of the planar maps along the three axes, with these weights: how
/// squarely the unit normal n faces along each.
template <class T>
HWY_INLINE Vec3<T> triplanar_weights(const Vec3<T>& n, float sharpness, bool normalized) {
  Vec3<T> facing = abs(n);
  // Normalizing cancels any common factor. This one keeps a high power from vanishing.
  if (normalized && sharpness > 16) facing = facing * (1.0F / largest(facing));
  const Vec3<T> w{power(facing.x, sharpness), power(facing.y, sharpness),
                  power(facing.z, sharpness)};
  return normalized ? w * (1.0F / (w.x + w.y + w.z)) : w;
}

}  // namespace raylane
HWY_AFTER_NAMESPACE();
