// How two fields combine. A difference is an intersection with a negated operand, so it needs no
// operator of its own.
#pragma once

#include <cstdint>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

enum class Combine : uint8_t {
  replace,
  min,
  max,
  smooth_min,
  smooth_max,
  chamfer_min,
  chamfer_max,
  mix,       ///< a morph from a to b
  displace,  ///< a + b, where b is a pattern
  shell,     ///< ±|a| + b, where b is a constant
};
constexpr int kCombineCount = 10;

constexpr bool is_minimum(Combine how) {
  return how == Combine::min || how == Combine::smooth_min || how == Combine::chamfer_min;
}
constexpr bool is_maximum(Combine how) {
  return how == Combine::max || how == Combine::smooth_max || how == Combine::chamfer_max;
}
constexpr bool is_chamfer(Combine how) {
  return how == Combine::chamfer_min || how == Combine::chamfer_max;
}
/// The second operand is one primitive that only reshapes the first, and has no colour or id.
constexpr bool only_reshapes(Combine how) {
  return how == Combine::displace || how == Combine::shell;
}

struct Blend {
  float width = 0;   ///< operands blend where they differ by less than this
  float factor = 0;  ///< 1 / (4·width) if smooth; b's share of a mix; the sign of a shell's |a|
};

template <Combine kHow, class T> HWY_INLINE T combine(const T& a, const T& b, Blend blend) {
  if constexpr (kHow == Combine::replace) {
    return b;
  } else if constexpr (kHow == Combine::min) {
    return min(a, b);
  } else if constexpr (kHow == Combine::max) {
    return max(a, b);
  } else if constexpr (kHow == Combine::mix) {
    return mul_add(a, 1 - blend.factor, b * blend.factor);
  } else if constexpr (kHow == Combine::displace) {
    return a + b;
  } else if constexpr (kHow == Combine::shell) {
    return mul_add(abs(a), blend.factor, b);
  } else {
    constexpr float kAway = is_minimum(kHow) ? -1 : 1;
    const T sharp = is_minimum(kHow) ? min(a, b) : max(a, b);
    const T overlap = max(blend.width - abs(a - b), 0.0F);
    if constexpr (is_chamfer(kHow)) return mul_add(overlap, kAway / 2, sharp);
    return mul_add(overlap * (kAway * blend.factor), overlap, sharp);
  }
}

template <class T, int kHow = 0>
HWY_INLINE T combine(Combine how, const T& a, const T& b, Blend blend) {
  if constexpr (kHow + 1 < kCombineCount) {
    if (static_cast<int>(how) != kHow) return combine<T, kHow + 1>(how, a, b, blend);
  }
  return combine<static_cast<Combine>(kHow)>(a, b, blend);
}

/// The share, from 0 to 1, that b has in the colour of combine(a, b): for a minimum or maximum, the
/// derivative by b.
template <class T> HWY_INLINE T share_of_second(Combine how, const T& a, const T& b, Blend blend) {
  if (how == Combine::replace) return 1.0F;
  if (how == Combine::mix) return blend.factor;
  if (only_reshapes(how)) return 0.0F;
  const T& lower = is_minimum(how) ? b : a;
  const T& upper = is_minimum(how) ? a : b;
  if (blend.width == 0) return is_less(lower, upper);
  if (is_chamfer(how))
    return (is_less(lower - upper, T(blend.width)) + is_less(T(blend.width), upper - lower)) * 0.5F;
  return clamp(mul_add(upper - lower, 2 * blend.factor, 0.5F), 0, 1);
}

}  // namespace raylane
HWY_AFTER_NAMESPACE();
