// A number that carries its gradient, so that one run of a distance formula also gives the normal.
#pragma once

#include "simd/numbers/functions.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct Dual {
  Float value;
  Float3 slope;
};

/// The point p as the variable to differentiate by.
HWY_INLINE Vec3<Dual> variable(const Float3& p) {
  return {{p.x, {1.0F, 0.0F, 0.0F}}, {p.y, {0.0F, 1.0F, 0.0F}}, {p.z, {0.0F, 0.0F, 1.0F}}};
}

HWY_INLINE Dual constant(Float value) { return {value, {0.0F, 0.0F, 0.0F}}; }
HWY_INLINE Float plain(const Dual& a) { return a.value; }

HWY_INLINE Dual operator+(const Dual& a, const Dual& b) {
  return {a.value + b.value, a.slope + b.slope};
}
HWY_INLINE Dual operator-(const Dual& a, const Dual& b) {
  return {a.value - b.value, a.slope - b.slope};
}
HWY_INLINE Dual operator-(const Dual& a) { return {-a.value, -a.slope}; }
HWY_INLINE Dual operator+(const Dual& a, float b) { return {a.value + b, a.slope}; }
HWY_INLINE Dual operator-(const Dual& a, Float b) { return {a.value - b, a.slope}; }
HWY_INLINE Dual operator-(float a, const Dual& b) { return {a - b.value, -b.slope}; }
HWY_INLINE Dual operator*(const Dual& a, Float b) { return {a.value * b, a.slope * b}; }
HWY_INLINE Dual operator*(const Dual& a, const Dual& b) {
  return {a.value * b.value, mul_add(a.slope, b.value, b.slope * a.value)};
}
HWY_INLINE Dual operator/(const Dual& a, const Dual& b) {
  const Float quotient = a.value / b.value;
  return {quotient, mul_add(b.slope, -quotient, a.slope) * (1.0F / b.value)};
}

HWY_INLINE Dual mul_add(const Dual& a, float b, float c) {
  return {mul_add(a.value, b, c), a.slope * b};
}
HWY_INLINE Dual mul_add(const Dual& a, Float b, const Dual& c) {
  return {mul_add(a.value, b, c.value), mul_add(a.slope, b, c.slope)};
}
HWY_INLINE Dual mul_add(const Dual& a, const Dual& b, const Dual& c) {
  return {mul_add(a.value, b.value, c.value),
          mul_add(a.slope, b.value, mul_add(b.slope, a.value, c.slope))};
}

// At a tie min takes a's slope, max takes b's, and abs acts as if its argument were negative.
// The three agree that a < b there, which keeps the slope of a blend continuous.
HWY_INLINE Dual min(const Dual& a, const Dual& b) {
  return {min(a.value, b.value), select(a.value <= b.value, a.slope, b.slope)};
}
HWY_INLINE Dual max(const Dual& a, const Dual& b) {
  return {max(a.value, b.value), select(a.value <= b.value, b.slope, a.slope)};
}
HWY_INLINE Dual abs(const Dual& a) {
  return {abs(a.value), a.slope * select(a.value <= 0.0F, Float(-1.0F), Float(1.0F))};
}
HWY_INLINE Dual min(const Dual& a, float b) { return min(a, constant(b)); }
HWY_INLINE Dual max(const Dual& a, float b) { return max(a, constant(b)); }
HWY_INLINE Dual round(const Dual& a) { return constant(round(a.value)); }

/// The slope of a length is zero, not NaN, where the length is: on every face of a box.
HWY_INLINE Dual length_with_slope(Float length, const Float3& half_slope_of_square) {
  return {length, half_slope_of_square * (1.0F / max(length, 1e-30F))};
}
HWY_INLINE Dual hypot(const Dual& x, const Dual& y) {
  return length_with_slope(hypot(x.value, y.value), mul_add(x.slope, x.value, y.slope * y.value));
}
HWY_INLINE Dual hypot(const Dual& x, const Dual& y, const Dual& z) {
  return length_with_slope(hypot(x.value, y.value, z.value),
                           mul_add(x.slope, x.value, mul_add(y.slope, y.value, z.slope * z.value)));
}
HWY_INLINE Dual sqrt(const Dual& a) { return length_with_slope(sqrt(a.value), a.slope * 0.5F); }

HWY_INLINE Dual arctangent(const Dual& y, const Dual& x) {
  const Float square = max(mul_add(x.value, x.value, y.value * y.value), 1e-30F);
  return {arctangent(y.value, x.value),
          mul_add(y.slope, x.value, x.slope * -y.value) * (1.0F / square)};
}
HWY_INLINE SineCosine<Dual> sine_cosine_of_turns(const Dual& turns) {
  const auto [sine, cosine] = sine_cosine_of_turns(turns.value);
  const Float3 rate = turns.slope * (2 * std::numbers::pi_v<float>);
  return {{sine, rate * cosine}, {cosine, rate * -sine}};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
