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

/// Factors for the u and v of a planar map that make lettering read correctly. `side` is 1 where
/// the surface faces along the axis and −1 where it faces against it. The flip between the two
/// lies where a tri-planar map gives the projection no weight, so it leaves no seam.
template <class T> HWY_INLINE Uv<T> unmirroring(int along, const T& side) {
  return {along == 0 ? -side : along == 2 ? side : T(1.0F), along == 1 ? -side : T(1.0F)};
}

/// u goes once around the y axis; v is the height.
template <class T> HWY_INLINE Uv<T> polar_map(const Vec3<T>& p) {
  return {mul_add(arctangent(p.z, p.x), 0.5F * std::numbers::inv_pi_v<float>, 0.5F), p.y};
}

/// Longitude and latitude, as on a globe seen from outside: v is 0 and 1 at the poles.
template <class T> HWY_INLINE Uv<T> spherical_map(const Vec3<T>& p) {
  return {polar_map(Vec3<T>{p.x, p.y, -p.z}).u,
          mul_add(arctangent(p.y, hypot(p.x, p.z)), std::numbers::inv_pi_v<float>, 0.5F)};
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
