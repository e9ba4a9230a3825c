// Fetches three neighbouring floats for each lane. One 16-byte load a lane and a transposition are
// several times faster than three gather instructions.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

using Offsets = std::array<int32_t, kLanes>;

HWY_INLINE Float3 lerp(const Float3& a, const Float3& b, Float share) {
  return mul_add(b - a, share, a);
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Float3 gather3(const float* base, const Offsets& at) {
  return {base[at[0]], base[at[0] + 1], base[at[0] + 2]};
}

HWY_INLINE Float3 gather_between(const float* below, const float* above, const Offsets& at,
                                 Float across, Float up) {
  return lerp(lerp(gather3(below, at), gather3(below + 3, at), across),
              lerp(gather3(above, at), gather3(above + 3, at), across), up);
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

/// Block b of a, b, c and d holds the triples of the lanes from 4·b on.
HWY_INLINE Float3 transpose_blocks(Float a, Float b, Float c, Float d) {
  const FloatTag tag;
  const auto xy_ac = hn::InterleaveLower(tag, a.raw, c.raw);
  const auto xy_bd = hn::InterleaveLower(tag, b.raw, d.raw);
  return {hn::InterleaveLower(tag, xy_ac, xy_bd), hn::InterleaveUpper(tag, xy_ac, xy_bd),
          hn::InterleaveLower(tag, hn::InterleaveUpper(tag, a.raw, c.raw),
                              hn::InterleaveUpper(tag, b.raw, d.raw))};
}

/// The triple of lane kLane of each block.
template <int kLane> HWY_INLINE Float load_triples(const float* base, const Offsets& at) {
  return load_blocks(FloatTag{}, base, at.data() + kLane);
}

/// Reads one float past each triple, so the array needs one to spare.
HWY_INLINE Float3 gather3(const float* base, const Offsets& at) {
  return transpose_blocks(load_triples<0>(base, at), load_triples<1>(base, at),
                          load_triples<2>(base, at), load_triples<3>(base, at));
}

template <int kLane>
HWY_INLINE Float mix_triples(const float* below, const float* above, const Offsets& at,
                             Float across, Float up) {
  const Float share = hn::Broadcast<kLane>(across.raw);
  return lerp(lerp(load_triples<kLane>(below, at), load_triples<kLane>(below + 3, at), share),
              lerp(load_triples<kLane>(above, at), load_triples<kLane>(above + 3, at), share),
              hn::Broadcast<kLane>(up.raw));
}

/// Interpolates among two neighbouring triples in each of two rows. Mixing them as they are loaded
/// leaves one transposition of four.
HWY_INLINE Float3 gather_between(const float* below, const float* above, const Offsets& at,
                                 Float across, Float up) {
  return transpose_blocks(
      mix_triples<0>(below, above, at, across, up), mix_triples<1>(below, above, at, across, up),
      mix_triples<2>(below, above, at, across, up), mix_triples<3>(below, above, at, across, up));
}

#endif

/// Three neighbouring numbers of a row, at whole coordinates.
HWY_INLINE Float3 three_at(const float* rows, int stride, Float row, Float column) {
  const Mask valid = row + column >= 0.0F;  // not NaN
  return gather3(rows, to_array(select(valid, to_int(row) * stride + to_int(column), Int(0))));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
