// Fetches three neighbouring floats for each lane. One 16-byte load a lane and a transposition are
// several times faster than three gather instructions.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

using Offsets = std::array<int32_t, kLanes>;

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Float3 gather3(const float* base, const Offsets& at) {
  return {base[at[0]], base[at[0] + 1], base[at[0] + 2]};
}

#else

/// A vector whose 16-byte block b is read from base + at[4·b].
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const float* base, const int32_t* at) {
  constexpr size_t kWidth = hn::MaxLanes(Tag{});
  if constexpr (kWidth == 4) {
    return hn::LoadU(tag, base + *at);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, base, at + kWidth / 2), load_blocks(half, base, at));
  }
}

/// Reads one float past each triple, so the array needs one to spare.
HWY_INLINE Float3 gather3(const float* base, const Offsets& at) {
  const FloatTag tag;
  const auto a = load_blocks(tag, base, at.data());
  const auto b = load_blocks(tag, base, at.data() + 1);
  const auto c = load_blocks(tag, base, at.data() + 2);
  const auto d = load_blocks(tag, base, at.data() + 3);
  const auto xy_ac = hn::InterleaveLower(tag, a, c);
  const auto xy_bd = hn::InterleaveLower(tag, b, d);
  return {hn::InterleaveLower(tag, xy_ac, xy_bd), hn::InterleaveUpper(tag, xy_ac, xy_bd),
          hn::InterleaveLower(tag, hn::InterleaveUpper(tag, a, c), hn::InterleaveUpper(tag, b, d))};
}

#endif

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
