// What each operation does, in every lane. The compiler folds constants with the same code.
#pragma once

#include <bit>

#include "simd/glsl/elementary.h"
#include "simd/glsl/operation.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

using UintTag = hn::RebindToUnsigned<FloatTag>;

HWY_INLINE hn::Vec<UintTag> as_uint(Float a) { return hn::BitCast(UintTag{}, a.raw); }
HWY_INLINE Float from_uint(hn::Vec<UintTag> a) { return hn::BitCast(FloatTag{}, a); }
HWY_INLINE Float as_condition(Mask a) { return hn::VecFromMask(FloatTag{}, a.raw); }
HWY_INLINE Mask as_mask(Float condition) { return {hn::MaskFromVec(condition.raw)}; }
HWY_INLINE Float splat_bits(uint32_t bits) { return from_uint(hn::Set(UintTag{}, bits)); }

/// Division by zero sets all bits. `Whole` is int32_t or uint32_t.
template <class Whole> HWY_INLINE Float divide_lanes(Float a, Float b) {
  auto lanes = to_array(to_bits(a));
  const auto divisors = to_array(to_bits(b));
  for (int i = 0; i < kLanes; ++i) {
    const int64_t dividend = static_cast<Whole>(lanes[i]);
    lanes[i] =
        divisors[i] == 0 ? -1 : static_cast<int32_t>(dividend / static_cast<Whole>(divisors[i]));
  }
  return from_bits(hn::LoadU(IntTag{}, lanes.data()));
}

template <glsl::Op kOp> HWY_INLINE Float apply_to_bits(Float a, Float b) {
  using enum glsl::Op;
  const auto places = hn::And(as_uint(b), hn::Set(UintTag{}, 31));
  if constexpr (kOp == bit_and) return hn::And(a.raw, b.raw);
  if constexpr (kOp == bit_or) return hn::Or(a.raw, b.raw);
  if constexpr (kOp == bit_xor) return hn::Xor(a.raw, b.raw);
  if constexpr (kOp == int_add) return from_uint(hn::Add(as_uint(a), as_uint(b)));
  if constexpr (kOp == int_subtract) return from_uint(hn::Sub(as_uint(a), as_uint(b)));
  if constexpr (kOp == int_multiply) return from_uint(hn::Mul(as_uint(a), as_uint(b)));
  if constexpr (kOp == int_divide) return divide_lanes<int32_t>(a, b);
  if constexpr (kOp == uint_divide) return divide_lanes<uint32_t>(a, b);
  if constexpr (kOp == int_equal) return as_condition(HWY_NAMESPACE::equal(to_bits(a), to_bits(b)));
  if constexpr (kOp == int_less) return as_condition(to_bits(a) < to_bits(b));
  if constexpr (kOp == shift_left) return from_uint(hn::Shl(as_uint(a), places));
  if constexpr (kOp == shift_right) return from_uint(hn::Shr(as_uint(a), places));
  if constexpr (kOp == shift_right_signed)
    return from_bits(hn::Shr(to_bits(a).raw, hn::BitCast(IntTag{}, places)));
  return a;
}

/// Operands beyond those that the operation has are ignored, and so are huge angles. No
/// multiplication is fused with an addition: hashes would change, and an instruction of the machine
/// would be no faster.
template <glsl::Op kOp> HWY_INLINE Float apply(Float a, Float b, Float c) {
  using glsl::Op;
  using whole_domain::kInfinite;
  if constexpr (kOp == Op::add) return a + b;
  if constexpr (kOp == Op::subtract) return a - b;
  if constexpr (kOp == Op::multiply) return a * b;
  if constexpr (kOp == Op::divide) return a / b;
  // As on a GPU, a number wins over a NaN. Targets agree on that if the NaN comes first.
  if constexpr (kOp == Op::min) return min(a, min(b, kInfinite));
  if constexpr (kOp == Op::max) return max(a, max(b, -kInfinite));
  if constexpr (kOp == Op::abs) return abs(a);
  if constexpr (kOp == Op::negate) return -a;
  if constexpr (kOp == Op::floor) return floor(a);
  if constexpr (kOp == Op::round) return round(a);
  if constexpr (kOp == Op::sqrt) return sqrt(a);
  if constexpr (kOp == Op::less) return as_condition(a < b);
  if constexpr (kOp == Op::less_equal) return as_condition(a <= b);
  if constexpr (kOp == Op::equal) return as_condition(equal(a, b));
  if constexpr (kOp == Op::select) return select(as_mask(a), b, c);
  if constexpr (kOp == Op::from_int) return to_float(to_bits(a));
  if constexpr (kOp == Op::to_int)
    return from_bits(hn::ConvertTo(IntTag{}, zero_unless(equal(a, a), a).raw));
  if constexpr (kOp == Op::sin || kOp == Op::cos) return whole_domain::wave<kOp == Op::cos>(a);
  if constexpr (kOp == Op::hash_sin || kOp == Op::hash_cos)
    return whole_domain::hash_wave<kOp == Op::hash_cos>(a);
  if constexpr (kOp == Op::exp2) return whole_domain::exp2(a);
  if constexpr (kOp == Op::log2) return whole_domain::log2(a);
  if constexpr (kOp == Op::atan2) return whole_domain::atan2(a, b);
  return apply_to_bits<kOp>(a, b);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
