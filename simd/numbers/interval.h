// A range of numbers in each lane. A formula run on ranges encloses every value that it takes over
// a box. Rounding is to nearest, not outward: callers pad their boxes instead.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct Interval {
  Float low, high;
};

HWY_INLINE Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }
HWY_INLINE Interval operator+(Interval a, float b) { return {a.low + b, a.high + b}; }
HWY_INLINE Interval operator-(Interval a) { return {-a.high, -a.low}; }
HWY_INLINE Interval operator-(Interval a, Interval b) { return {a.low - b.high, a.high - b.low}; }
HWY_INLINE Interval operator-(Interval a, float b) { return a + -b; }
HWY_INLINE Interval operator*(Interval a, Float b) {
  return {min(a.low * b, a.high * b), max(a.low * b, a.high * b)};
}

template <class T> HWY_INLINE Interval mul_add(Interval a, Float b, T c) { return a * b + c; }

HWY_INLINE Interval min(Interval a, Interval b) { return {min(a.low, b.low), min(a.high, b.high)}; }
HWY_INLINE Interval max(Interval a, Interval b) { return {max(a.low, b.low), max(a.high, b.high)}; }
HWY_INLINE Interval min(Interval a, float b) { return min(a, Interval{b, b}); }
HWY_INLINE Interval max(Interval a, float b) { return max(a, Interval{b, b}); }
HWY_INLINE Interval abs(Interval a) {
  return {max(max(a.low, -a.high), 0.0F), max(-a.low, a.high)};
}

HWY_INLINE Interval hypot(Interval x, Interval y) {
  return {hypot(abs(x).low, abs(y).low), hypot(abs(x).high, abs(y).high)};
}
HWY_INLINE Interval hypot(Interval x, Interval y, Interval z) {
  return {hypot(abs(x).low, abs(y).low, abs(z).low), hypot(abs(x).high, abs(y).high, abs(z).high)};
}

HWY_INLINE Float middle(Interval a) { return (a.low + a.high) * 0.5F; }
/// Errs upward: in a huge range, a distance from the middle and this nearly cancel.
HWY_INLINE Float half_width(Interval a) { return (a.high - a.low) * 0.50001F; }
HWY_INLINE Interval select(Mask mask, Interval yes, Interval no) {
  return {select(mask, yes.low, no.low), select(mask, yes.high, no.high)};
}

/// What two enclosures of one quantity have in common.
HWY_INLINE Interval tighter(Interval a, Interval b) {
  return {max(a.low, b.low), min(a.high, b.high)};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
