// A GLSL function among the other primitives: its distances, gradients and materials.
#pragma once

#include "simd/data/solid.h"
#include "simd/glsl/machine.h"
#include "simd/numbers/dual.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

template <class T> HWY_INLINE T distance_to_bounds(const Bounds& bounds, const Vec3<T>& p) {
  return Box{(bounds.high - bounds.low) * 0.5F, 0}(p - (bounds.high + bounds.low) * 0.5F);
}

/// Far from its bounds a function is asked about a nearer point, for its loops may not end there.
HWY_INLINE void run_near_bounds(const glsl::Field& field, const glsl::Program& program,
                                const Float3* points, Float* values, int count) {
  if (!program.loops) return run_glsl(program, points, values, count);
  const Vec3f size = field.bounds.high - field.bounds.low;
  std::array<Float3, kGroupPackets> near;
  for (int i = 0; i < count; ++i) {
    near[i] = min(max(points[i], broadcast(field.bounds.low - size)),
                  broadcast(field.bounds.high + size));
  }
  run_glsl(program, near.data(), values, count);
}

/// For at most kGroupPackets points of the shape's own frame.
inline void scripted_distances(const Scripted& shape, const Float3* points, Float* distances,
                               int count) {
  run_near_bounds(*shape.field, shape.field->distance, points, distances, count);
  const Bounds bounds = shape.field->bounds;
  const Float undefined = shape.undefined;
  for (int i = 0; i < count; ++i) {
    const Float value = min(select(equal(distances[i], distances[i]), distances[i], undefined),
                            glsl::kLargestValue);
    // Within the bounds, the distance to them takes no square root.
    const Float3 beyond = max(points[i] - bounds.high, broadcast(bounds.low) - points[i]);
    Float cut = largest(beyond);
    if (any(cut > 0.0F)) cut = select(cut > 0.0F, length(max(beyond, 0.0F)), cut);
    distances[i] = max(value, cut);
  }
}

/// Puts `finish(i, distance)` to work for each of the points, which `frame` takes to the shape's.
template <class Finish>
HWY_INLINE void run_scripted(const Scripted& shape, const Affine& frame, const Float3* points,
                             int count, const Finish& finish) {
  std::array<Float3, kGroupPackets> local;
  std::array<Float, kGroupPackets> distances;
  for (int first = 0; first < count; first += kGroupPackets) {
    const int size = std::min(count - first, kGroupPackets);
    for (int i = 0; i < size; ++i) local[i] = frame(points[first + i]);
    scripted_distances(shape, local.data(), distances.data(), size);
    for (int i = 0; i < size; ++i) finish(first + i, distances[i]);
  }
}

/// The same with gradients, from the corners of a tetrahedron around each point. Its size follows
/// the point's `tolerance`, but stays well above the rounding of the coordinates.
template <class Finish>
HWY_INLINE void run_scripted(const Scripted& shape, const Affine& frame, const Vec3<Dual>* points,
                             const Float* tolerances, int count, const Finish& finish) {
  constexpr std::array<Vec3f, 4> kCorners{{{1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, 1}}};
  constexpr int kPerGroup = kGroupPackets / 4;
  const Bounds& subject = shape.field->subject;
  const float least = 1e-6F * largest(subject.high - subject.low);
  const float share = 0.4F * length(frame.linear.x);
  std::array<Vec3<Dual>, kPerGroup> local;
  std::array<Float, kPerGroup> steps;
  std::array<Float3, kGroupPackets> corners;
  std::array<Float, kGroupPackets> values;
  for (int first = 0; first < count; first += kPerGroup) {
    const int size = std::min(count - first, kPerGroup);
    for (int i = 0; i < size; ++i) {
      local[i] = frame(points[first + i]);
      const Float3 p{local[i].x.value, local[i].y.value, local[i].z.value};
      steps[i] = max(tolerances[first + i] * share, mul_add(largest(abs(p)), 2e-5F, least));
      for (int corner = 0; corner < 4; ++corner)
        corners[4 * i + corner] = mul_add(broadcast(kCorners[corner]), steps[i], p);
    }
    scripted_distances(shape, corners.data(), values.data(), 4 * size);
    for (int i = 0; i < size; ++i) {
      const Float* at = &values[4 * i];
      const Float3 rise = Float3{(at[0] - at[1]) + (at[3] - at[2]), (at[2] - at[0]) + (at[3] - at[1]),
                                 (at[1] - at[0]) + (at[3] - at[2])} *
                          (0.25F / steps[i]);
      const auto& [x, y, z] = local[i];
      finish(first + i,
             Dual{((at[0] + at[1]) + (at[2] + at[3])) * 0.25F,
                  mul_add(x.slope, rise.x, mul_add(y.slope, rise.y, z.slope * rise.z))});
    }
  }
}

/// The number of the material at each of at most kGroupPackets points, as a float.
inline void pick_materials(const Scripted& shape, const Affine& frame, const Float3* points,
                           Float* numbers, int count) {
  std::array<Float3, kGroupPackets> local;
  for (int i = 0; i < count; ++i) local[i] = frame(points[i]);
  run_near_bounds(*shape.field, shape.field->material, local.data(), numbers, count);
  // A whole number that went through a blend may come out just below itself.
  for (int i = 0; i < count; ++i) {
    numbers[i] = min(zero_unless(numbers[i] > 0.0F, floor(numbers[i] + 1e-3F)),
                     static_cast<float>(shape.materials - 1));
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
