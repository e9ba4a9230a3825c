// Compiled once for each instruction set: see numbers/target.h.
#include "simd/glsl/primitive.h"

#include "simd/glsl/field.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

/// Far from its bounds a function is asked about a nearer point, for its loops may not end there.
HWY_INLINE void run_near_bounds(const glsl::Field& field, const glsl::Program& program,
                                const Float3* points, Float* values, int count) {
  if (!program.loops) return run_glsl(program, points, values, count);
  if (count < 1) return;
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
  const glsl::Temper temper = shape.temper;
  const Bounds subject = shape.field->subject;
  const float boost = shape.boost;
  for (int i = 0; i < count; ++i) {
    const Float known = select(equal(distances[i], distances[i]), distances[i], temper.undefined);
    Float ceiling = temper.ceiling;
    if (temper.ceiling < glsl::kLargestValue) {
      const Float3 aside = max(points[i] - subject.high, broadcast(subject.low) - points[i]);
      ceiling = mul_add(max(largest(aside), 0.0F), temper.steepness, ceiling);
    }
    const Float value = min(min(known, ceiling) * boost, glsl::kLargestValue);
    // Within the bounds, the distance to them takes no square root.
    const Float3 beyond = max(points[i] - bounds.high, broadcast(bounds.low) - points[i]);
    Float cut = largest(beyond);
    if (any(cut > 0.0F)) cut = select(cut > 0.0F, length(max(beyond, 0.0F)), cut);
    distances[i] = max(value, cut);
  }
}

}  // namespace

void run_scripted(const Scripted& shape, const Affine& frame, const Float3* points,
                  const Float* /*tolerances*/, Float* distances, int count) {
  std::array<Float3, kGroupPackets> local;
  for (int first = 0; first < count; first += kGroupPackets) {
    const int size = std::min(count - first, kGroupPackets);
    for (int i = 0; i < size; ++i) local[i] = frame(points[first + i]);
    scripted_distances(shape, local.data(), distances + first, size);
  }
}

/// The gradient comes from the corners of a tetrahedron around each point. Its size follows
/// the point's `tolerance`, but stays well above the rounding of the coordinates.
void run_scripted(const Scripted& shape, const Affine& frame, const Vec3<Dual>* points,
                  const Float* tolerances, Dual* distances, int count) {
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
      steps[i] = max(tolerances[first + i] * share, mul_add(largest(abs(p)), 8e-6F, least));
      for (int corner = 0; corner < 4; ++corner)
        corners[4 * i + corner] = mul_add(broadcast(kCorners[corner]), steps[i], p);
    }
    scripted_distances(shape, corners.data(), values.data(), 4 * size);
    for (int i = 0; i < size; ++i) {
      const Float* at = &values[4 * i];
      const Float3 rise =
          Float3{(at[0] - at[1]) + (at[3] - at[2]), (at[2] - at[0]) + (at[3] - at[1]),
                 (at[1] - at[0]) + (at[3] - at[2])} *
          (0.25F / steps[i]);
      const auto& [x, y, z] = local[i];
      distances[first + i] = {((at[0] + at[1]) + (at[2] + at[3])) * 0.25F,
                              mul_add(x.slope, rise.x, mul_add(y.slope, rise.y, z.slope * rise.z))};
    }
  }
}

void pick_materials(const Primitive& primitive, const Float3* points, Float* picks, int count) {
  if (count < 1) return;
  const auto& shape = *std::get_if<Scripted>(&primitive.shape);
  std::array<Float3, kGroupPackets> local;
  for (int i = 0; i < count; ++i) local[i] = primitive.frame(points[i]);
  run_near_bounds(*shape.field, shape.field->material, local.data(), picks, count);
  // A whole number that went through a blend may come out just below itself.
  for (int i = 0; i < count; ++i) {
    picks[i] = min(zero_unless(picks[i] > 0.0F, floor(picks[i] + 1e-3F)),
                   static_cast<float>(shape.materials - 1));
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
