// A 32-bit word in each lane, for hashes and low-discrepancy sequences.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

using BitsTag = hn::RebindToUnsigned<FloatTag>;

struct Bits {
  hn::Vec<BitsTag> raw;

  Bits() = default;
  HWY_INLINE Bits(hn::Vec<BitsTag> vector) : raw(vector) {}
  HWY_INLINE Bits(uint32_t value) : raw(hn::Set(BitsTag{}, value)) {}
  HWY_INLINE explicit Bits(Int whole) : raw(hn::BitCast(BitsTag{}, whole.raw)) {}
};

HWY_INLINE Bits operator+(Bits a, Bits b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Bits operator*(Bits a, Bits b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Bits operator^(Bits a, Bits b) { return hn::Xor(a.raw, b.raw); }
HWY_INLINE Bits operator&(Bits a, Bits b) { return hn::And(a.raw, b.raw); }
HWY_INLINE Bits operator|(Bits a, Bits b) { return hn::Or(a.raw, b.raw); }
template <int kBy> HWY_INLINE Bits shift_up(Bits a) { return hn::ShiftLeft<kBy>(a.raw); }
template <int kBy> HWY_INLINE Bits shift_down(Bits a) { return hn::ShiftRight<kBy>(a.raw); }

/// The lower half of every group of 2·kWidth bits.
template <int kWidth> constexpr uint32_t kLowerHalves = 0xffffffffU / ((1U << kWidth) + 1);

/// Reverses the order of the bits.
#if HWY_TARGET == HWY_SCALAR
template <int kWidth = 16> HWY_INLINE Bits mirrored(Bits x) {
  if constexpr (kWidth > 1) x = mirrored<kWidth / 2>(x);
  return shift_up<kWidth>(x & kLowerHalves<kWidth>) |
         (shift_down<kWidth>(x) & kLowerHalves<kWidth>);
}
#else
HWY_INLINE Bits mirrored(Bits x) {
  alignas(16) static constexpr std::array<uint8_t, 16> kNibbles{0, 8, 4, 12, 2, 10, 6, 14,
                                                                1, 9, 5, 13, 3, 11, 7, 15};
  alignas(16) static constexpr std::array<uint8_t, 16> kBytes{3,  2,  1, 0, 7,  6,  5,  4,
                                                              11, 10, 9, 8, 15, 14, 13, 12};
  const hn::Repartition<uint8_t, BitsTag> tag;
  const Bits nibbles = hn::BitCast(BitsTag{}, hn::LoadDup128(tag, kNibbles.data()));
  const Bits low = hn::TableLookupBytes(nibbles.raw, (shift_down<4>(x) & kLowerHalves<4>).raw);
  const Bits high = hn::TableLookupBytes(shift_up<4>(nibbles).raw, (x & kLowerHalves<4>).raw);
  return hn::TableLookupBytes((low | high).raw,
                              hn::BitCast(BitsTag{}, hn::LoadDup128(tag, kBytes.data())));
}
#endif

/// The word as a binary fraction in [0, 1).
HWY_INLINE Float to_fraction(Bits a) {
  return to_float(hn::BitCast(IntTag{}, shift_down<8>(a).raw)) * 0x1p-24F;
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
