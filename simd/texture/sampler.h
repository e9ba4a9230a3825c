// Looks up a texture at a different place in each lane.
#pragma once

#include "simd/data/material.h"
#include "simd/formulas/mappings.h"
#include "simd/numbers/gather.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Float3 lerp(const Float3& a, const Float3& b, Float share) {
  return mul_add(b - a, share, a);
}

/// Where a lookup reads.
struct Tap {
  alignas(Int) Offsets at;  ///< of the texel below and to the left
  Float across, up;         ///< toward the next texels
};

/// A material's texture, with its scale and offset. A lookup has two halves, so that a loop can
/// locate many packets before it fetches any: the processor then overlaps their waits for memory.
class Sampler {
 public:
  HWY_INLINE explicit Sampler(const TexelView& view, std::array<float, 2> scale = {1, 1},
                              std::array<float, 2> offset = {0, 0})
      : view_(view), scale_(scale), offset_(offset), row_(3 * (view_.width + 2)) {}
  HWY_INLINE explicit Sampler(const Material& material)
      : Sampler(material.texture, material.scale, material.offset) {}

  HWY_INLINE Tap locate(const Uv<Float>& uv) const {
    // Texel i, border included, has its centre at i.
    const float to_center = view_.filter == Filter::nearest ? 1.0F : 0.5F;
    const Float x = mul_add(wrap(mul_add(uv.u, scale_[0], offset_[0])),
                            static_cast<float>(view_.width), to_center);
    const Float y = mul_add(wrap(mul_add(uv.v, scale_[1], offset_[1])),
                            static_cast<float>(view_.height), to_center);
    const Float column = floor(x);
    const Float row = floor(y);
    return {to_array(to_int(row) * row_ + to_int(column * 3.0F)), x - column, y - row};
  }

  HWY_INLINE Float3 fetch(const Tap& tap) const {
    const float* below = view_.texels;
    if (view_.filter == Filter::nearest) return gather3(below, tap.at);
    const float* above = below + row_;
    return lerp(lerp(gather3(below, tap.at), gather3(below + 3, tap.at), tap.across),
                lerp(gather3(above, tap.at), gather3(above + 3, tap.at), tap.across), tap.up);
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

/// The texture at (u, v), with no footprint: bilinear, unless its filter is `nearest`.
HWY_INLINE Float3 look_up(const TexelView& view, const Uv<Float>& uv) {
  const Sampler sampler(view);
  return sampler.fetch(sampler.locate(uv));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
