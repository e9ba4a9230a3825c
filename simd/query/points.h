// Evaluates the whole scene's field at a caller's points. The world must be one built without
// pruning.
#pragma once

#include "simd/data/query.h"
#include "simd/trace/columns.h"
#include "simd/trace/interpreter.h"
#include "simd/trace/planes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// T is Float for the distance alone, or Dual for its gradient too.
template <class T> HWY_INLINE Vec3<T> argument(const Float3& p) {
  if constexpr (std::is_same_v<T, Dual>) {
    return variable(p);
  } else {
    return p;
  }
}

/// Lowers each of `fields` to the world's field at its point.
template <class T>
void evaluate_world(const World& world, std::span<const Float3> points, T* fields,
                    Registers<T>& registers) {
  const auto count = static_cast<int>(points.size());
  registers.tolerances.fill(0.0F);
  for (const Plane& plane : world.planes) {
    const HalfSpace behind = seen_from(plane, {});
    for (int i = 0; i < count; ++i) fields[i] = min(fields[i], behind(argument<T>(points[i])));
  }
  for (const Object& object : world.objects) {
    const Solid& solid = *object.solid;
    if (solid.cells.empty()) continue;
    const Affine to_object = to_object_space(object.placement, {});
    for (int first = 0; first < count; first += Registers<T>::kPackets) {
      const int batch = std::min(count - first, Registers<T>::kPackets);
      for (int i = 0; i < batch; ++i)
        registers.points[0][i] = to_object(argument<T>(points[first + i]));
      run(solid, program_of(solid, solid.cells[0]), registers, batch);
      for (int i = 0; i < batch; ++i)
        fields[first + i] = min(fields[first + i], registers.distances[0][i] * solid.cells[0].pace);
    }
  }
}

template <class T>
void query_points(const World& world, const PointQuery& query, const T& nothing,
                  Registers<T>& registers) {
  const int packets = (query.count + kLanes - 1) / kLanes;
  const auto unit = static_cast<float>(world.unit);
  PerPacket<Float3> points;
  PerPacket<Float> factors;  // the unit, or NaN for a point that is not finite
  PerPacket<T> fields;
  for (int i = 0; i < packets * kLanes; ++i)
    set_ray(points, i, query.points + std::ptrdiff_t{3} * std::min(i, query.count - 1));
  for (int packet = 0; packet < packets; ++packet) {
    const Float3 point = points[packet] * (1 / unit);
    const Mask valid = length(point) < kFar;
    points[packet] = select(valid, point, broadcast({}));
    factors[packet] = select(valid, Float(unit), Float(std::numeric_limits<float>::quiet_NaN()));
    fields[packet] = nothing;
  }
  evaluate_world(world, std::span(points).first(packets), fields.data(), registers);
  for (int i = 0; i < query.count; ++i) {
    const float factor = get_ray(factors, i);
    query.distances[i] = get_ray(fields, i) * factor;
    if constexpr (std::is_same_v<T, Dual>) {
      for (int axis = 0; axis < 3; ++axis)
        query.gradients[3 * i + axis] = get_ray(fields, i, 1 + axis) * (factor / unit);
    }
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
