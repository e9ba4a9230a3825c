// The signed distance to each primitive, in its own frame. T is any number type: SIMD lanes, dual
// numbers for normals, intervals for pruning, or shader text for export.
//
// kConvex promises that the distance is a convex function, which lets the march take longer steps.
// kCost is a rough count of operations, by which the acceleration weighs programs.
#pragma once

#include <variant>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

struct Sphere {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 10;
  float radius;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const { return length(p) - radius; }
};

/// The points within `rounding` of a sharp box.
struct Box {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 18;
  Vec3f half_size;
  float rounding;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    const Vec3<T> beyond = abs(p) - half_size;
    return length(max(beyond, 0.0F)) + min(largest(beyond), 0.0F) - rounding;
  }
};

struct Cylinder {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 22;
  float radius, half_height;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    const T side = hypot(p.x, p.z) - radius;
    const T cap = abs(p.y) - half_height;
    return hypot(max(side, 0.0F), max(cap, 0.0F)) + min(max(side, cap), 0.0F);
  }
};

struct Torus {
  static constexpr bool kConvex = false;
  static constexpr int kCost = 18;
  float major_radius, minor_radius;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return hypot(hypot(p.x, p.z) - major_radius, p.y) - minor_radius;
  }
};

/// The points within `radius` of a segment of the y axis.
struct Capsule {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 12;
  float half_length, radius;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return hypot(p.x, max(abs(p.y) - half_length, 0.0F), p.z) - radius;
  }
};

/// With a zero normal, the constant `offset`.
struct HalfSpace {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 3;
  Vec3f normal;
  float offset;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return dot_add(p, normal, offset);
  }
};

using Shape = std::variant<Sphere, Box, Cylinder, Torus, Capsule, HalfSpace>;

}  // namespace raylane
HWY_AFTER_NAMESPACE();
