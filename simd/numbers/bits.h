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

/// The word as a binary fraction in [0, 1).
HWY_INLINE Float to_fraction(Bits a) {
  return to_float(hn::BitCast(IntTag{}, shift_down<8>(a).raw)) * 0x1p-24F;
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
