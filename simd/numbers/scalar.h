// The vocabulary of the formulas, for plain floats. Every number type offers the same names.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>

#include "simd/numbers/target.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Templates, so that nothing converts to a float by accident.
template <class T>
concept Real = std::same_as<T, float>;

template <Real T> HWY_INLINE T min(T a, T b) { return a < b ? a : b; }
template <Real T> HWY_INLINE T max(T a, T b) { return a > b ? a : b; }
template <Real T> HWY_INLINE T abs(T a) { return std::fabs(a); }
template <Real T> HWY_INLINE T sqrt(T a) { return std::sqrt(a); }
template <Real T> HWY_INLINE T floor(T a) { return std::floor(a); }
template <Real T> HWY_INLINE T round(T a) { return std::rint(a); }
template <Real T> HWY_INLINE T mul_add(T a, T b, T c) { return a * b + c; }
template <Real T> HWY_INLINE T hypot(T x, T y) { return sqrt(x * x + y * y); }
template <Real T> HWY_INLINE T hypot(T x, T y, T z) { return sqrt(x * x + y * y + z * z); }

template <Real T> HWY_INLINE T arctangent(T y, T x) { return std::atan2(y, x); }
/// 1 where a < b, and 0 elsewhere.
template <Real T> HWY_INLINE T is_less(T a, T b) { return a < b ? 1 : 0; }

template <class T> struct SineCosine { T sine, cosine; };

template <Real T> HWY_INLINE SineCosine<T> sine_cosine_of_turns(T turns) {
  const T angle = 2 * std::numbers::pi_v<T> * (turns - round(turns));
  return {std::sin(angle), std::cos(angle)};
}

/// A number without whatever it carries, such as a gradient.
template <class T> HWY_INLINE T plain(const T& x) { return x; }

template <class T> HWY_INLINE T clamp(const T& x, float low, float high) {
  return min(max(x, low), high);
}

}  // namespace raylane
HWY_AFTER_NAMESPACE();
