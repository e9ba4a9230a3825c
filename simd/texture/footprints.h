// How much of a surface one ray stands for.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Each ray is a cone whose diameter, in world units, is width + slope·lengths[packet] where it
/// meets the surface along directions[packet].
struct Footprints {
  const Float3* directions;
  const Float* lengths;
  float width, slope;
  /// A pixel off a lens's axis is narrower. The slope is multiplied by direction·axis + evenness.
  Vec3f axis{};
  float evenness = 1;
};

/// The share of a pixel's width that each of its samples stands for.
HWY_INLINE float sample_width(int samples) { return 1 / std::sqrt(static_cast<float>(samples)); }

/// The cones of one packet, where they meet their surface.
class Footprint {
 public:
  HWY_INLINE Footprint(const Footprints& rays, int packet, const Float3& normal)
      : normal_(normal),
        direction_(rays.directions[packet]),
        diameter_(mul_add(rays.lengths[packet],
                          dot_add(direction_, rays.axis, rays.evenness) * rays.slope, rays.width)),
        cosine_(max(abs(dot(normal, direction_)), 1e-6F)) {}

  /// Of the ellipse on the surface.
  HWY_INLINE Float length() const { return diameter_ / cosine_; }
  /// Whether that length times `factor` may be over 1.
  HWY_INLINE Mask may_exceed(float factor) const { return diameter_ * (1.01F * factor) > cosine_; }

  /// For a coordinate with this gradient, a vector across the ray. Times length(), it is the
  /// coordinate's change over one diameter, by the way across the ray that the diameter runs. Such
  /// a step slides along the ray to stay on the surface, which adds the term along the normal.
  HWY_INLINE Float3 change_of(const Float3& gradient) const {
    return mul_add(normal_, dot(gradient, direction_), gradient * cosine_);
  }

 private:
  Float3 normal_, direction_;
  Float diameter_, cosine_;
};

/// The part of a vector that lies in the surface with this unit normal.
HWY_INLINE Float3 along_surface(const Float3& vector, const Float3& normal) {
  return mul_add(normal, -dot(vector, normal), vector);
}

/// Like normalize, but 0 stays 0.
HWY_INLINE Float3 direction_of(const Float3& vector) {
  return vector * (1.0F / max(length(vector), 1e-30F));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
