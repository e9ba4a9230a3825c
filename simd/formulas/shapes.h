// The signed distance to each primitive, in its own frame. T is any number type: SIMD lanes, dual
// numbers for normals, intervals for pruning, or shader text for export.
//
// kConvex promises that the distance is a convex function, which lets the march take longer steps.
// kCost, or cost(), is a rough count of operations, by which the acceleration weighs programs.
// A formula that intervals cannot run, or would bound loosely, has an outline() instead.
#pragma once

#include <variant>

#include "simd/formulas/profiles.h"
#include "simd/formulas/reliefs.h"
#include "simd/glsl/scripted.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

struct Sphere {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 10;
  float radius;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const { return length(p) - radius; }
};

/// A sphere seen from a point of its surface, near which it stays precise however large it is.
struct Globe {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 28;
  Vec3f normal;
  float radius;

  HWY_INLINE Outline outline() const { return {{2 * radius, 2 * radius, 2 * radius}}; }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    // |q| − r = (q² − r²) / (|q| + r), and the r² cancels on paper.
    const Vec3<T> q = p + normal * radius;
    return dot(p, q + normal * radius) / (length(q) + radius);
  }
};

/// The distance to what lies behind three faces at right angles, from the distances to each.
template <class T> HWY_INLINE T behind_all(const Vec3<T>& beyond) {
  return length(max(beyond, 0.0F)) + min(largest(beyond), 0.0F);
}

/// The points within `rounding` of a sharp box.
struct Box {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 18;
  Vec3f half_size;
  float rounding;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return behind_all(abs(p) - half_size) - rounding;
  }
};

struct Cylinder {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 22;
  float radius, half_height;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return behind_both(hypot(p.x, p.z) - radius, abs(p.y) - half_height);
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

struct Cone : Revolved<Polygon> {
  static constexpr bool kConvex = true;
};

/// The hull of two balls on the y axis, which is all the balls between them.
struct RoundedCone {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 24;
  float half_length, middle_radius;
  float growth;  ///< of the radius along y; between −1 and 1
  float lean;    ///< growth / √(1 − growth²)

  HWY_INLINE Outline outline() const {
    const float widest = middle_radius + abs(growth) * half_length;
    return {{widest, half_length + widest, widest}};
  }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    const T radius = hypot(p.x, p.z);
    const T nearest_ball = clamp(mul_add(radius, lean, p.y), -half_length, half_length);
    return hypot(radius, p.y - nearest_ball) - mul_add(nearest_ball, growth, middle_radius);
  }
};

/// A bar along each edge of a box.
struct BoxFrame {
  static constexpr bool kConvex = false;
  static constexpr int kCost = 50;
  Vec3f half_size;
  float half_thickness;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    const Vec3<T> end = abs(p) - half_size;
    const Vec3f half{half_thickness, half_thickness, half_thickness};
    const Vec3<T> side = abs(end + half) - half;
    return min(behind_all(Vec3<T>{end.x, side.y, side.z}),
               min(behind_all(Vec3<T>{side.x, end.y, side.z}),
                   behind_all(Vec3<T>{side.x, side.y, end.z})));
  }
};

/// A regular polygon drawn out along y, with a side that faces along x.
struct Prism {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 75;
  Sectors sides;
  float inner_radius, half_side, half_height;

  HWY_INLINE Outline outline() const {
    const float radius = hypot(inner_radius, half_side);
    return {{radius, half_height, radius}};
  }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    const Vec3<T> q = sides(p);
    const T face = q.x - inner_radius;
    const T cap = abs(q.y) - half_height;
    return hypot(max(face, 0.0F), max(cap, 0.0F), max(abs(q.z) - half_side, 0.0F)) +
           min(max(face, cap), 0.0F);
  }
};

/// |x| + |y| + |z| ≤ radius.
struct Octahedron {
  static constexpr bool kConvex = true;
  static constexpr int kCost = 32;
  float radius;

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    // The nearest point lowers all coordinates by one amount, but none below zero. That amount is
    // the largest that a corner, an edge or the face asks for.
    const Vec3<T> q = abs(p);
    const T excess = q.x + q.y + q.z - radius;
    const T edge = (max(q.x + q.y, max(q.y + q.z, q.x + q.z)) - radius) * 0.5F;
    const T drop = max(max(max(largest(q) - radius, edge), excess * (1.0F / 3)), 0.0F);
    return mul_add(min(excess, 0.0F), std::numbers::inv_sqrt3_v<float>,
                   hypot(min(drop, q.x), min(drop, q.y), min(drop, q.z)));
  }
};

/// An endless wall with a period of 1. The sum of waves is at most 1.5, and its slope 2π·√3.
struct Gyroid {
  static constexpr bool kConvex = false;
  static constexpr int kCost = 70;
  static constexpr float kFlattening = std::numbers::inv_sqrt3_v<float> / kTurn;
  float half_thickness;

  HWY_INLINE Outline outline() const {
    return {.lowest = -half_thickness, .highest = 1.5F * kFlattening - half_thickness};
  }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    const SineCosine<T> x = sine_cosine_of_turns(p.x);
    const SineCosine<T> y = sine_cosine_of_turns(p.y);
    const SineCosine<T> z = sine_cosine_of_turns(p.z);
    const T waves = dot(Vec3<T>{x.sine, y.sine, z.sine}, Vec3<T>{y.cosine, z.cosine, x.cosine});
    return mul_add(abs(waves), kFlattening, -half_thickness);
  }
};

using Shape = std::variant<Sphere, Box, Cylinder, Torus, Capsule, HalfSpace, Cone, RoundedCone,
                           BoxFrame, Prism, Octahedron, Gyroid, Globe, Extruded<Rectangle>,
                           Extruded<Polygon>, Revolved<Rectangle>, Revolved<Polygon>, NoiseRelief,
                           WaveRelief, PictureRelief, Scripted>;

template <class S>
concept Outlined = requires(const S& shape) {
  shape.outline();
};

/// So cheap that a second pass, to combine its result, would be felt.
template <class S>
concept LightShape = S::kCost <= 24;

}  // namespace raylane
HWY_AFTER_NAMESPACE();
