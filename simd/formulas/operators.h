// How two distances combine, and how space folds. A difference is an intersection with a negated
// operand, so minimum and maximum are all there is.
#pragma once

#include <cstdint>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

enum class Combine : uint8_t { replace, min, max, smooth_min, smooth_max };
constexpr int kCombineCount = 5;

/// Operands blend where they differ by less than `width`.
struct Blend {
  float width = 0;
  float curvature = 0;  ///< 1 / (4·width)
};

template <Combine kHow, class T> HWY_INLINE T combine(const T& a, const T& b, Blend blend) {
  if constexpr (kHow == Combine::replace) {
    return b;
  } else if constexpr (kHow == Combine::min) {
    return min(a, b);
  } else if constexpr (kHow == Combine::max) {
    return max(a, b);
  } else {
    const T overlap = max(blend.width - abs(a - b), 0.0F);
    return kHow == Combine::smooth_min ? mul_add(overlap * -blend.curvature, overlap, min(a, b))
                                       : mul_add(overlap * blend.curvature, overlap, max(a, b));
  }
}

template <class T> HWY_INLINE T combine(Combine how, const T& a, const T& b, Blend blend) {
  switch (how) {
    case Combine::min: return combine<Combine::min>(a, b, blend);
    case Combine::max: return combine<Combine::max>(a, b, blend);
    case Combine::smooth_min: return combine<Combine::smooth_min>(a, b, blend);
    case Combine::smooth_max: return combine<Combine::smooth_max>(a, b, blend);
    case Combine::replace: break;
  }
  return b;
}

/// Copies along one axis, at spacing·first, ..., spacing·last.
struct Row {
  float spacing, inverse_spacing, first, last;

  template <class T> HWY_INLINE T nearest_copy(const T& x) const {
    return clamp(round(x * inverse_spacing), first, last);
  }
  template <class T> HWY_INLINE T operator()(const T& x) const {
    return mul_add(nearest_copy(x), -spacing, x);
  }
};

/// Takes a point to its position relative to the nearest copy of a grid.
struct Fold {
  Vec3<Row> rows;

  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const {
    return {rows.x(p.x), rows.y(p.y), rows.z(p.z)};
  }
};

}  // namespace raylane
HWY_AFTER_NAMESPACE();
