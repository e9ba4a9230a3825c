// From a point and normal on a surface to a colour. `texture(u, v)` gives the colour at (u, v).
#pragma once

#include <numbers>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

template <class T, class Sampler>
HWY_INLINE Vec3<T> planar_map(const Sampler& texture, const Vec3<T>& p) {
  return texture(p.x, p.y);
}

/// u goes once around the y axis; v is the height.
template <class T, class Sampler>
HWY_INLINE Vec3<T> polar_map(const Sampler& texture, const Vec3<T>& p) {
  return texture(mul_add(arctangent(p.z, p.x), 0.5F * std::numbers::inv_pi_v<float>, 0.5F), p.y);
}

/// How squarely the unit normal n faces along each axis.
template <class T>
HWY_INLINE Vec3<T> triplanar_weights(const Vec3<T>& n, float sharpness, bool normalized) {
  Vec3<T> facing = abs(n);
  // Normalizing cancels any common factor. This one keeps a high power from vanishing.
  if (normalized && sharpness > 16) facing = facing * (1.0F / largest(facing));
  const Vec3<T> w{power(facing.x, sharpness), power(facing.y, sharpness),
                  power(facing.z, sharpness)};
  return normalized ? w * (1.0F / (w.x + w.y + w.z)) : w;
}

/// Three planar maps, one along each axis. `texture.add(sum, weight, u, v)` may skip a zero weight.
template <class T, class Sampler>
HWY_INLINE Vec3<T> triplanar_map(const Sampler& texture, const Vec3<T>& p, const Vec3<T>& weights) {
  Vec3<T> sum{0.0F, 0.0F, 0.0F};
  sum = texture.add(sum, weights.x, p.z, p.y);
  sum = texture.add(sum, weights.y, p.x, p.z);
  return texture.add(sum, weights.z, p.x, p.y);
}

}  // namespace raylane
HWY_AFTER_NAMESPACE();
