// Directional, point and spot lights, as a point sees them: each fills a cone of directions.
#pragma once

#include "simd/data/lighting.h"
#include "simd/sample/directions.h"
#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Light that may arrive at a point, unless something is in the way.
struct Arrival {
  Float3 direction;  ///< toward its source
  Float distance;
  Float3 strength;  ///< the radiance over π and the density: what a white surface facing it shows
  Float density;
};

class Lamp {
 public:
  /// `unit` is the world's.
  HWY_INLINE Lamp(const Light& light, float unit, const Float3& origin) : light_(light) {
    Float sine = light.radius;
    Float falloff = 1.0F;
    if (light.distant) {
      axis_ = broadcast(light.toward);
    } else {
      const Float3 offset = broadcast(light.position) - origin;
      range_ = max(length(offset), 1e-15F);
      axis_ = offset * (1.0F / range_);
      sine = min(light.radius / range_, 1.0F);
      const Float fade =
          clamp(mul_add(dot(axis_, light.toward), light.fade_slope, light.fade_offset), 0.0F, 1.0F);
      const Float nearness = min(1.0F / (max(range_, light.radius) * unit), 1e9F);
      falloff = nearness * nearness * (fade * fade * mul_add(fade, -2.0F, 3.0F));
    }
    const Float flatness = 1.0F / (1.0F + root(1.0F - sine * sine));
    versine_ = sine * sine * flatness;
    strength_ = falloff * flatness * 2.0F;
  }

  /// From the middle of a light, which is all there is of one with no size.
  HWY_INLINE Arrival from_middle() const { return along(axis_); }
  HWY_INLINE Arrival from_anywhere(const Roll& roll) const {
    return along(Basis(axis_).to_world(cone_direction(roll, versine_)));
  }

  HWY_INLINE Mask covers(const Float3& direction) const {
    const Float3 aside = direction - axis_;
    return dot(aside, aside) < versine_ * 2.0F;
  }

  /// For a direction that the light covers.
  HWY_INLINE Arrival along(const Float3& direction) const {
    Float distance = kFar;
    if (!light_.distant) {
      const Float3 aside = mul_add(direction, -dot(direction, axis_), axis_) * range_;
      distance = max(mul_add(dot(direction, axis_), range_,
                             -root(light_.radius * light_.radius - dot(aside, aside))),
                     0.0F);
    }
    return {direction, distance, broadcast(light_.color) * strength_, cone_density(versine_)};
  }

 private:
  const Light& light_;
  Float3 axis_;
  Float range_ = kFar, versine_, strength_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
