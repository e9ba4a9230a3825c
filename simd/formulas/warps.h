// Maps of space that no matrix can make. Each takes a point to the place where its child is asked
// for a value, and `turn` takes a direction at that point along, without stretching it.
#pragma once

#include <numbers>
#include <variant>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

/// Radians in a whole turn.
constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// Takes (cosine, y, sine) to (1, y, 0).
template <class T, class U>
HWY_INLINE Vec3<T> turn_back(const Vec3<T>& p, const SineCosine<U>& by) {
  return {mul_add(p.x, by.cosine, p.z * by.sine), p.y, mul_add(p.x, -by.sine, p.z * by.cosine)};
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
  static constexpr int kCost = 12;
  Vec3<Row> rows;

  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const {
    return {rows.x(p.x), rows.y(p.y), rows.z(p.z)};
  }
};

/// Turns each of `count` sectors around the y axis onto the one whose middle is the x axis.
struct Sectors {
  static constexpr int kCost = 50;
  float count;

  template <class T> HWY_INLINE SineCosine<T> middle(const T& x, const T& z) const {
    return sine_cosine_of_turns(round(arctangent(z, x) * (count / kTurn)) * (1 / count));
  }
  template <class T> HWY_INLINE Vec3<T> turn(const Vec3<T>& p, const Vec3<T>& v) const {
    return turn_back(v, middle(plain(p.x), plain(p.z)));
  }
  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const { return turn(p, p); }
};

struct Mirror {
  static constexpr int kCost = 3;
  Vec3<bool> axes;

  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const {
    return {axes.x ? abs(p.x) : p.x, axes.y ? abs(p.y) : p.y, axes.z ? abs(p.z) : p.z};
  }
  template <class T> HWY_INLINE Vec3<T> turn(const Vec3<T>& p, Vec3<T> v) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (axes[axis]) v[axis] = v[axis] * mul_add(is_less(p[axis], T(0.0F)), -2.0F, 1.0F);
    }
    return v;
  }
};

/// Takes a slab out of the middle of each axis.
struct Elongation {
  static constexpr int kCost = 9;
  Vec3f half_length;

  template <class T> static HWY_INLINE T shorten(const T& x, float half) {
    return half > 0 ? x - clamp(x, -half, half) : x;
  }
  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const {
    return {shorten(p.x, half_length.x), shorten(p.y, half_length.y), shorten(p.z, half_length.z)};
  }
};

/// Turns the plane at each height anticlockwise, as seen from above.
struct Twist {
  static constexpr int kCost = 26;
  float turns;  ///< for each unit of height
  float reach;  ///< from the axis, up to which the Lipschitz bound holds

  template <class T> HWY_INLINE Vec3<T> turn(const Vec3<T>& p, const Vec3<T>& v) const {
    return turn_back(v, sine_cosine_of_turns(p.y * -turns));
  }
  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const { return turn(p, p); }
};

/// Lays the x axis along the circle around (0, 1 / curvature) that touches it.
struct Bend {
  static constexpr int kCost = 45;
  float curvature;
  float innermost;  ///< share of that circle's radius, down to which the Lipschitz bound holds

  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const {
    const T along = p.x * curvature;
    const T inward = mul_add(p.y, -curvature, 1.0F);
    // (1 − radius) / curvature, in a form that stays precise as the bend vanishes.
    const T height = (p.y * (inward + 1.0F) - p.x * along) / (hypot(along, inward) + 1.0F);
    return {arctangent(along, inward) * (1 / curvature), height, p.z};
  }
  template <class T> HWY_INLINE Vec3<T> turn(const Vec3<T>& p, const Vec3<T>& v) const {
    const T angle = arctangent(p.x * curvature, mul_add(p.y, -curvature, 1.0F));
    const Vec3<T> swapped =
        turn_back(Vec3<T>{v.x, v.z, v.y}, sine_cosine_of_turns(angle * (1 / kTurn)));
    return {swapped.x, swapped.z, swapped.y};
  }
};

using SpaceMap = std::variant<Fold, Sectors, Mirror, Elongation, Twist, Bend>;

/// std::visit, but inlined, so that it runs in the caller's instruction set.
template <size_t kIndex = 0, class Work>
HWY_INLINE auto with_map(const SpaceMap& map, const Work& work) {
  if constexpr (kIndex + 1 < std::variant_size_v<SpaceMap>) {
    if (map.index() != kIndex) return with_map<kIndex + 1>(map, work);
  }
  return work(*std::get_if<kIndex>(&map));
}

}  // namespace raylane
HWY_AFTER_NAMESPACE();
