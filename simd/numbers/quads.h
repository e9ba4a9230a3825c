// Moves four neighbouring floats for each lane between records and vectors.
#pragma once

#include "simd/numbers/gather.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct Quad {
  Float3 xyz;
  Float w;
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Quad gather4(const float* base, const int32_t* at) {
  return {{base[*at], base[*at + 1], base[*at + 2]}, base[*at + 3]};
}

HWY_INLINE void scatter4(const Quad& quad, float* base, const int32_t* at) {
  for (int axis = 0; axis < 3; ++axis) store(quad.xyz[axis], base + *at + axis);
  store(quad.w, base + *at + 3);
}

#else

/// Transposes each 4×4 block.
HWY_INLINE Quad transposed(const Quad& rows) {
  const FloatTag tag;
  const auto low_ac = hn::InterleaveLower(tag, rows.xyz.x.raw, rows.xyz.z.raw);
  const auto low_bd = hn::InterleaveLower(tag, rows.xyz.y.raw, rows.w.raw);
  const auto high_ac = hn::InterleaveUpper(tag, rows.xyz.x.raw, rows.xyz.z.raw);
  const auto high_bd = hn::InterleaveUpper(tag, rows.xyz.y.raw, rows.w.raw);
  return {{hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
           hn::InterleaveLower(tag, high_ac, high_bd)},
          hn::InterleaveUpper(tag, high_ac, high_bd)};
}

/// The reverse of load_blocks.
template <class Tag>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, float* base, const int32_t* at) {
  constexpr size_t kWidth = hn::MaxLanes(Tag{});
  if constexpr (kWidth == 4) {
    hn::StoreU(blocks, tag, base + *at);
  } else {
    const hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, blocks), base, at);
    store_blocks(half, hn::UpperHalf(half, blocks), base, at + kWidth / 2);
  }
}

/// `at` holds an offset for each lane.
HWY_INLINE Quad gather4(const float* base, const int32_t* at) {
  const FloatTag tag;
  return transposed(Quad{
      {load_blocks(tag, base, at), load_blocks(tag, base, at + 1), load_blocks(tag, base, at + 2)},
      load_blocks(tag, base, at + 3)});
}

HWY_INLINE void scatter4(const Quad& quad, float* base, const int32_t* at) {
  const Quad rows = transposed(quad);
  store_blocks(FloatTag{}, rows.xyz.x.raw, base, at);
  store_blocks(FloatTag{}, rows.xyz.y.raw, base, at + 1);
  store_blocks(FloatTag{}, rows.xyz.z.raw, base, at + 2);
  store_blocks(FloatTag{}, rows.w.raw, base, at + 3);
}

#endif

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
