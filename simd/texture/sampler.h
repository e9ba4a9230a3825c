// Looks up a picture at a different place in each lane.
#pragma once

#include "simd/data/texture.h"
#include "simd/formulas/mappings.h"
#include "simd/numbers/gather.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// x − floor(x). A NaN or an infinity gives 0, so that no lane reads outside a picture.
HWY_INLINE Float fraction_of(Float x) {
  const Float fraction = x - floor(x);
  return zero_unless(fraction >= 0.0F, fraction);
}

/// Where a lookup reads.
struct Tap {
  alignas(Int) Offsets at;  ///< of the texel below and to the left
  Float across, up;         ///< toward the next texels
};

/// One mip-map for each lane.
struct MipLevel {
  Float width, height;
  Int origin;
};

/// A lookup has two halves, so that a loop can locate many packets before it fetches any: the
/// processor then overlaps their waits for memory.
class Sampler {
 public:
  HWY_INLINE explicit Sampler(const TexelView& view)
      : view_(view),
        row_(3 * (view.width + 2)),
        to_center_(view.filter == Filter::nearest ? 1.0F : 0.5F) {}

  HWY_INLINE MipLevel finest() const {
    return {static_cast<float>(view_.width), static_cast<float>(view_.height), 0};
  }
  /// `number` is whole, and below the view's count of levels.
  HWY_INLINE MipLevel level(Float number) const {
    const Float3 row =
        gather3(view_.levels, to_array(to_int(number * static_cast<float>(kLevelFloats))));
    return {row.x, row.y, to_bits(row.z)};
  }

  HWY_INLINE Tap locate(const Uv<Float>& uv, const MipLevel& level) const {
    const Float x = position(uv.u, level.width, view_.wrap[0]);
    const Float y = position(uv.v, level.height, view_.wrap[1]);
    const Float column = floor(x);
    const Float row = floor(y);
    return {to_array(to_int(row) * row_ + to_int(column * 3.0F) + level.origin), x - column,
            y - row};
  }
  HWY_INLINE Tap locate(const Uv<Float>& uv) const { return locate(uv, finest()); }

  HWY_INLINE Float3 fetch(const Tap& tap) const {
    if (view_.filter == Filter::nearest) return gather3(view_.texels, tap.at);
    return gather_between(view_.texels, view_.texels + row_, tap.at, tap.across, tap.up);
  }

 private:
  /// Texel i, border included, has its centre at i. Only a repeating picture reads its border.
  HWY_INLINE Float position(Float coordinate, Float size, Wrap wrap) const {
    if (wrap == Wrap::repeat) return mul_add(fraction_of(coordinate), size, to_center_);
    const Float inside = wrap == Wrap::mirror
                             ? 1.0F - abs(mul_add(fraction_of(coordinate * 0.5F), 2.0F, -1.0F))
                             : zero_unless(coordinate > 0.0F, coordinate);
    return min(max(mul_add(inside, size, to_center_), 1.0F), size);
  }

  TexelView view_;
  int32_t row_;
  float to_center_;
};

/// The picture at (u, v), with no footprint: bilinear, unless its filter is `nearest`.
HWY_INLINE Float3 look_up(const TexelView& view, const Uv<Float>& uv) {
  const Sampler sampler(view);
  return sampler.fetch(sampler.locate(uv));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
