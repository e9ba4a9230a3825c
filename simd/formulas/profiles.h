// Signed distances in the plane, and the two ways to make solids of them.
#pragma once

#include <span>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

/// The distance to what lies behind two faces at right angles, from the distances to each.
template <class T> HWY_INLINE T behind_both(const T& a, const T& b) {
  return hypot(max(a, 0.0F), max(b, 0.0F)) + min(max(a, b), 0.0F);
}

/// The points within `rounding` of a sharp rectangle. With no size, that is a circle.
struct Rectangle {
  float center_x, half_width, half_height, rounding;

  static int cost() { return 14; }
  template <class T> HWY_INLINE T operator()(const T& x, const T& y) const {
    return behind_both(abs(x - center_x) - half_width, abs(y) - half_height) - rounding;
  }
};

/// A side of a polygon.
struct Edge {
  float x, y;       ///< of its middle
  float run, rise;  ///< a unit vector along it: upward, or else to the left
  float half_length;
  float bottom, top;  ///< the heights of its ends
};

/// Inside is where a ray to the right crosses an odd number of edges.
struct Polygon {
  std::span<const Edge> edges;

  int cost() const { return 4 + 18 * static_cast<int>(edges.size()); }
  template <class T> HWY_INLINE T operator()(const T& x, const T& y) const {
    using Plain = decltype(plain(x));
    T nearest{};  // squared
    Plain inside = 0.0F;
    for (const Edge& edge : edges) {
      const T dx = x - edge.x;
      const T dy = y - edge.y;
      const T beyond = max(abs(mul_add(dx, edge.run, dy * edge.rise)) - edge.half_length, 0.0F);
      // Never exactly zero, where a distance would have no gradient.
      const T right = mul_add(dx, edge.rise, dy * -edge.run) + 1e-15F;
      const T square = mul_add(beyond, beyond, right * right);
      nearest = &edge == edges.data() ? square : min(nearest, square);
      const Plain level =
          is_less(plain(y), Plain(edge.top)) - is_less(plain(y), Plain(edge.bottom));
      inside = abs(inside - level * is_less(plain(right), Plain(0.0F)));
    }
    return sqrt(nearest) * mul_add(inside, -2.0F, 1.0F);
  }
};

/// A profile in x and y, drawn out along z.
template <class Profile> struct Extruded {
  static constexpr bool kConvex = false;
  Profile profile;
  Vec3f half_size;

  int cost() const { return profile.cost() + 12; }
  HWY_INLINE Outline outline() const { return {half_size}; }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return behind_both(profile(p.x, p.y), abs(p.z) - half_size.z);
  }
};

/// A profile in x ≥ 0 and y, swept around the y axis.
template <class Profile> struct Revolved {
  static constexpr bool kConvex = false;
  Profile profile;
  Vec3f half_size;

  int cost() const { return profile.cost() + 6; }
  HWY_INLINE Outline outline() const { return {half_size}; }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return profile(hypot(p.x, p.z), p.y);
  }
};

}  // namespace raylane
HWY_AFTER_NAMESPACE();
