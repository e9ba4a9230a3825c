// Elementary functions per lane, built from correctly rounded operations so that targets agree.
#pragma once

#include <numbers>

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// c0 + c1·x + c2·x² + ...
template <class... Rest> HWY_INLINE Float polynomial(Float x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return c0;
  } else {
    return mul_add(polynomial(x, rest...), x, c0);
  }
}

/// atan2(y, x) for finite arguments, within 5e-7; 0 at the origin.
HWY_INLINE Float arctangent(Float y, Float x) {
  constexpr float kPi = std::numbers::pi_v<float>;
  // Fold the plane into the first octant, where the tangent lies in [0, 1].
  const Float tangent = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-37F);
  // A minimax fit to atan there.
  Float angle = tangent * polynomial(tangent * tangent, 0.999999336F, -0.333298608F, 0.199465655F,
                                     -0.139086288F, 0.0964219526F, -0.0559122964F, 0.0218629355F,
                                     -0.0040545607F);
  angle = select(abs(y) > abs(x), kPi / 2 - angle, angle);
  angle = select(x < 0.0F, kPi - angle, angle);
  return select(y < 0.0F, -angle, angle);
}

/// Of an angle in whole turns, within 3e-7.
HWY_INLINE SineCosine<Float> sine_cosine_of_turns(Float turns) {
  const Float halves = round(turns * 2.0F);
  const Float x = mul_add(halves, -0.5F, turns) * (2 * std::numbers::pi_v<float>);
  const Float sign = mul_add(abs(mul_add(round(halves * 0.5F), -2.0F, halves)), -2.0F, 1.0F);
  return {x * sign *
              polynomial(x * x, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880,
                         -1.0F / 39916800),
          sign * polynomial(x * x, 1.0F, -0.5F, 1.0F / 24, -1.0F / 720, 1.0F / 40320,
                            -1.0F / 3628800, 1.0F / 479001600)};
}

/// log2(x) for normal x > 0, within 2e-7 plus rounding; -127 at 0.
HWY_INLINE Float logarithm2(Float x) {
  constexpr int32_t kBitsOfRootHalf = 0x3f3504f3;
  const Int exponent = hn::ShiftRight<23>((to_bits(x) + -kBitsOfRootHalf).raw);
  const Float mantissa = from_bits(hn::Sub(to_bits(x).raw, hn::ShiftLeft<23>(exponent.raw)));
  // ln m = 2·atanh(s), whose series converges fast for m in [√½, √2].
  const Float s = (mantissa - 1.0F) / (mantissa + 1.0F);
  const Float series = polynomial(s * s, 1.0F, 1.0F / 3, 1.0F / 5, 1.0F / 7);
  return mul_add(s * series, 2 * std::numbers::log2e_v<float>, to_float(exponent));
}

/// 2^x within 3e-7 of its value, with x clamped to [-126, 127].
HWY_INLINE Float exponential2(Float x) {
  x = clamp(x, -126.0F, 127.0F);
  const Float whole = round(x);
  const Float series = polynomial((x - whole) * std::numbers::ln2_v<float>, 1.0F, 1.0F, 1.0F / 2,
                                  1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720);
  return series * from_bits(hn::ShiftLeft<23>((to_int(whole) + 127).raw));
}

/// base^exponent for base ≥ 0 and exponent > 0. Small whole exponents only multiply.
HWY_INLINE Float power(Float base, float exponent) {
  const int whole = static_cast<int>(min(exponent, 16.0F));
  if (static_cast<float>(whole) != exponent) {
    return zero_unless(base > 0.0F, exponential2(logarithm2(base) * exponent));
  }
  Float product = base;
  for (int i = 1; i < whole; ++i) product = product * base;
  return product;
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
