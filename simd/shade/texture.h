// Looks up a texture at a different place in each lane.
#pragma once

#include "simd/data/frame.h"
#include "simd/numbers/gather.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Float3 lerp(const Float3& a, const Float3& b, Float share) {
  return mul_add(b - a, share, a);
}

/// A material's texture, with its scale and offset.
class Sampler {
 public:
  HWY_INLINE explicit Sampler(const Material& material)
      : view_(material.texture),
        scale_(material.scale),
        offset_(material.offset),
        row_(3 * (view_.width + 2)) {}

  HWY_INLINE Float3 operator()(Float u, Float v) const {
    // Texel i, border included, has its centre at i.
    const bool nearest = view_.filter == Filter::nearest;
    const float to_center = nearest ? 1.0F : 0.5F;
    const Float x = mul_add(wrap(mul_add(u, scale_[0], offset_[0])),
                            static_cast<float>(view_.width), to_center);
    const Float y = mul_add(wrap(mul_add(v, scale_[1], offset_[1])),
                            static_cast<float>(view_.height), to_center);
    const Int column = truncate(x);
    const Int row = truncate(y);
    const Offsets at = to_array(row * row_ + column + column + column);
    if (nearest) return gather3(view_.texels, at);

    const Float across = x - to_float(column);
    const float* below = view_.texels;
    const float* above = below + row_;
    return lerp(lerp(gather3(below, at), gather3(below + 3, at), across),
                lerp(gather3(above, at), gather3(above + 3, at), across), y - to_float(row));
  }

  /// sum + weight·texture(u, v). Flat faces have no weight in two of three projections.
  HWY_INLINE Float3 add(const Float3& sum, Float weight, Float u, Float v) const {
    return any(weight > 0.0F) ? mul_add((*this)(u, v), weight, sum) : sum;
  }

 private:
  /// The fraction of x. A NaN or an infinity gives 0, so that no lane reads outside the texture.
  static HWY_INLINE Float wrap(Float x) {
    const Float fraction = x - floor(x);
    return zero_unless(fraction >= 0.0F, fraction);
  }

  TexelView view_;
  std::array<float, 2> scale_, offset_;
  int32_t row_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
