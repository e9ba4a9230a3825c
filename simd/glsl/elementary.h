// Elementary functions over all floats, with infinities and NaN as IEEE 754 has them.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "simd/numbers/functions.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE::whole_domain {

constexpr float kInfinite = std::numeric_limits<float>::infinity();
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

HWY_INLINE Mask is_number(Float x) { return equal(x, x); }

/// x − turns·π. The parts of π are short, so that their products are exact.
HWY_INLINE Float less_half_turns(Float x, Float turns) {
  return mul_add(turns, -1.509957990978376432e-7F,
                 mul_add(turns, -9.67502593994140625e-4F, mul_add(turns, -3.140625F, x)));
}

/// Negates x where the given bit of `count` is set.
template <int kBit> HWY_INLINE Float negated_by(Int count, Float x) {
  return hn::Xor(
      x.raw, hn::And(from_bits(hn::ShiftLeft<31 - kBit>(count.raw)).raw, hn::SignBit(FloatTag{})));
}

/// The finite angles that are too large for the functions below.
HWY_INLINE Mask is_huge(Float x, bool for_hash) {
  return abs(x) + (x - x) > (HWY_NATIVE_FMA ? (for_hash ? 4e6F : 1e5F) : 8192);
}

/// Within [−1, 1], but NaN for an angle that is not finite.
HWY_INLINE Float finish_wave(Float x, Float wave) { return clamp(wave, -1.0F, 1.0F) + (x - x); }

/// The sine or cosine within 2e-7, from one polynomial over half a turn.
template <bool kCosine> HWY_INLINE Float wave(Float x) {
  constexpr float kRounder = 0x1.8p23F;
  constexpr float kPerTurn = std::numbers::inv_pi_v<float>;
  const Float shifted =
      kCosine ? mul_add(x, kPerTurn, 0.5F) + kRounder : mul_add(x, kPerTurn, kRounder);
  const Float turns = shifted - kRounder;
  const Float rest = less_half_turns(x, kCosine ? turns - 0.5F : turns);
  const Float square = rest * rest;
  const Float tail =
      polynomial(square, -0.166666571F, 8.33301729e-3F, -1.98066152e-4F, 2.60005477e-6F);
  return finish_wave(x, negated_by<0>(to_bits(shifted), mul_add(tail * square, rest, rest)));
}

/// The same by the method and coefficients of the Cephes library. Software rasterizers use it too,
/// so a hash such as fract(sin(x)·43758.5) gives the numbers that it gives there.
template <bool kCosine> HWY_INLINE Float hash_wave(Float x) {
  constexpr float kLimit = 0x1p22F;
  const Float size = select(abs(x) < kLimit, abs(x), Float(kLimit));
  const Float quarters = floor(mul_add(floor(size * 1.27323954F), 0.5F, 0.5F));
  const Float rest = less_half_turns(size, quarters * 0.5F);
  const Float square = rest * rest;
  const Float even_tail =
      polynomial(square, 4.166664568298827e-2F, -1.388731625493765e-3F, 2.443315711809948e-5F);
  const Float even = even_tail * square * square - square * 0.5F + 1.0F;
  const Float odd =
      mul_add(polynomial(square, -1.6666654611e-1F, 8.3321608736e-3F, -1.9515295891e-4F) * square,
              rest, rest);
  const Int quadrant = to_int(quarters) + (kCosine ? 1 : 0);
  const Float result =
      negated_by<1>(quadrant, select(Int(hn::ShiftLeft<31>(quadrant.raw)) < Int(0), even, odd));
  return finish_wave(x, kCosine ? result : negated_by<31>(to_bits(x), result));
}

/// The sine or cosine in the lanes where the angle is huge. Whole turns can be taken off it first,
/// up to a point; beyond that the C library does each lane.
template <bool kCosine>
HWY_NOINLINE void redo_huge(Float& result, const Float& x, const Mask& huge) {
  const Float turns = round(x * (0.5F * std::numbers::inv_pi_v<float>));
  result = select(huge, wave<kCosine>(less_half_turns(x, turns * 2.0F)), result);
  auto lanes = to_array(result);
  const auto angles = to_array(x);
  const Mask beyond = huge & (abs(x) > (HWY_NATIVE_FMA ? 8e6F : 0.0F));
  for (unsigned left = to_bits(beyond); left != 0; left &= left - 1) {
    const double angle = angles[std::countr_zero(left)];
    lanes[std::countr_zero(left)] = static_cast<float>(kCosine ? std::cos(angle) : std::sin(angle));
  }
  result = load(lanes.data());
}

/// Results below 2^-126 are 0.
HWY_INLINE Float exp2(Float x) {
  const Float beyond = zero_unless(x > 127.0F, 1.0F);
  return select(x >= -126.0F, exponential2(x - beyond) * (beyond + 1.0F),
                zero_unless(!is_number(x), x));
}

HWY_INLINE Float log2(Float x) {
  const Mask small = x < std::numeric_limits<float>::min();
  const Float result = logarithm2(select(small, x * 0x1p32F, x)) - zero_unless(small, 32.0F);
  return select(x > 0.0F, select(x < kInfinite, result, x),
                select(equal(x, 0.0F), Float(-kInfinite), Float(kNotANumber)));
}

HWY_INLINE Float atan2(Float y, Float x) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  return select(is_number(x) & is_number(y), arctangent(clamp(y, -kLargest, kLargest), x),
                Float(kNotANumber));
}

}  // namespace raylane::HWY_NAMESPACE::whole_domain
HWY_AFTER_NAMESPACE();
