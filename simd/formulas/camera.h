// From a position in the picture to the direction of its ray.
#pragma once

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

enum class Projection : uint8_t { perspective, orthographic, equirectangular };

/// How a camera differs from a pinhole. An orthographic one takes the pinhole's steps as lengths.
struct Lens {
  Projection projection = Projection::perspective;
  Vec3f right{}, up{};  ///< unit vectors
  float pixel = 0;      ///< its height: an angle, or an orthographic length
  float radius = 0;     ///< of the aperture
  float focus = 1;      ///< the distance of the sharp plane
  float tolerance = 0;  ///< of a hit, at the origin of a ray

  HWY_INLINE bool has_one_origin() const {
    return projection != Projection::orthographic && radius == 0;
  }
};

struct Pinhole {
  Vec3f forward;
  Vec3f right, down;  ///< one pixel's step across the plane at distance 1
  float center_x, center_y;

  /// (x, y) is in pixels from the top left corner of the picture.
  template <class T> HWY_INLINE Vec3<T> direction(const T& x, const T& y) const {
    const T u = x - center_x;
    const T v = y - center_y;
    return normalize(Vec3<T>{mul_add(u, right.x, mul_add(v, down.x, forward.x)),
                             mul_add(u, right.y, mul_add(v, down.y, forward.y)),
                             mul_add(u, right.z, mul_add(v, down.z, forward.z))});
  }
};

}  // namespace raylane
HWY_AFTER_NAMESPACE();
