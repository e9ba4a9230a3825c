// Turns hits into points and normals, a patch at a time: all lanes that hit one plane or one cell.
#pragma once

#include "simd/trace/interpreter.h"
#include "simd/trace/planes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct SurfacePacket {
  Float3 position;
  Float3 normal;    ///< a unit vector on the side that the ray came from; 0 on a miss
  Float tolerance;  ///< how far the true surface may lie from the position
  Float3 albedo;
};

using Surfaces = PerPacket<SurfacePacket>;

struct Patch {
  int32_t thing, cell;
  int count;
  PerPacket<uint16_t> packets;
  PerPacket<Mask> lanes;  ///< of each of those packets
};

/// Sorts the lanes of a stream into patches.
class Patches {
 public:
  HWY_INLINE Patches(const Stream& stream, PacketList packets)
      : stream_(stream), packets_(packets) {
    for (const int packet : packets) left_[packet] = first_lanes(kLanes);
  }

  HWY_INLINE bool next(Patch& patch) {
    while (!packets_.empty() && !any(left_[packets_[0]])) packets_ = packets_.subspan(1);
    if (packets_.empty()) return false;
    const int lane = first_true(left_[packets_[0]]);
    patch.thing = to_array(stream_.hits[packets_[0]].thing)[lane];
    patch.cell = to_array(stream_.hits[packets_[0]].cell)[lane];
    const HitPacket wanted{patch.thing, patch.cell};
    int count = 0;
    for (const uint16_t packet : packets_) {
      const HitPacket& hit = stream_.hits[packet];
      const Mask lanes = equal(hit.thing, wanted.thing) & equal(hit.cell, wanted.cell);
      left_[packet] = but_not(left_[packet], lanes);
      patch.packets[count] = packet;
      patch.lanes[count] = lanes;
      count += any(lanes) ? 1 : 0;
    }
    patch.count = count;
    return true;
  }

 private:
  const Stream& stream_;
  PacketList packets_;
  PerPacket<Mask> left_;
};

HWY_INLINE void set_surface(SurfacePacket& surface, Mask lanes, const Float3& position,
                            const Float3& normal, Float tolerance) {
  surface.position = select(lanes, position, surface.position);
  surface.normal = select(lanes, normal, surface.normal);
  surface.tolerance = select(lanes, tolerance, surface.tolerance);
}

HWY_INLINE Float3 toward_ray(const Float3& normal, Float normal_dot_direction) {
  return normal * select(normal_dot_direction > 0.0F, Float(-1.0F), Float(1.0F));
}

inline void find_plane_surface(const View& view, const Patch& patch, const Stream& stream,
                               Surfaces& surfaces) {
  const Float3 normal = broadcast(convert<float>(view.world->planes[patch.thing].normal));
  const float spread = view.spread;
  for (int i = 0; i < patch.count; ++i) {
    const RayPacket& ray = stream.rays[patch.packets[i]];
    set_surface(
        surfaces[patch.packets[i]], patch.lanes[i], mul_add(ray.direction, ray.reach, ray.origin),
        toward_ray(normal, dot(normal, ray.direction)), mul_add(ray.reach, spread, ray.tolerance));
  }
}

/// The march ends within a tolerance of the surface. One Newton step along the ray, from the
/// gradient that the normal needs anyway, removes nearly all of that error.
HWY_INLINE void land_on_solid(const Dual& field, const Matrix& to_world, Float tolerance,
                              Mask lanes, RayPacket& ray, SurfacePacket& surface) {
  const Float steepness = length(field.slope);
  const Float inverse = 1.0F / max(steepness, 1e-12F);
  const Float3 normal = select(steepness > 1e-12F, to_world(field.slope) * inverse, -ray.direction);
  const Float approach = dot(normal, ray.direction);
  const Float height = min(max(field.value * inverse, -tolerance), tolerance);
  // A ray that only grazes the surface would be sent far along it.
  const Float advance = -height * approach / max(approach * approach, 0.01F);
  const Float t = max(ray.reach + advance, 0.0F);
  const Float3 on_ray = mul_add(ray.direction, t, ray.origin);
  const Float3 position = mul_add(normal, -mul_add(advance, approach, height), on_ray);
  // A ray that stops just past a silhouette is already leaving the surface, but is still outside.
  const Mask skims = (abs(approach) < 0.1F) & (height > tolerance * 0.01F);
  set_surface(surface, lanes, position, toward_ray(normal, select(skims, Float(-1.0F), approach)),
              tolerance);
  ray.reach = select(lanes, t, ray.reach);
}

inline void find_solid_surface(const View& view, const Object& object, const Patch& patch,
                               Stream& stream, Surfaces& surfaces, Registers<Dual>& registers) {
  const Solid& solid = *object.solid;
  const Affine to_object = to_object_space(object.placement, view.eye);
  const Matrix to_world = transposed(to_object.linear);
  const float noise = rounding_noise(solid, to_object);
  for (int first = 0; first < patch.count; first += kMaxPacketsInFlight) {
    const int count = std::min(patch.count - first, kMaxPacketsInFlight);
    for (int i = 0; i < count; ++i) {
      const RayPacket& ray = stream.rays[patch.packets[first + i]];
      registers.points[0][i] = variable(to_object(mul_add(ray.direction, ray.reach, ray.origin)));
    }
    run(solid, program_of(solid, solid.cells[patch.cell]), registers, count);
    for (int i = 0; i < count; ++i) {
      const int packet = patch.packets[first + i];
      RayPacket& ray = stream.rays[packet];
      const Float tolerance = mul_add(ray.reach, view.spread, ray.tolerance + noise);
      land_on_solid(registers.distances[0][i], to_world, tolerance, patch.lanes[first + i], ray,
                    surfaces[packet]);
    }
  }
}

/// The object that a patch lies on; null for a plane or a miss.
HWY_INLINE const Object* object_of(const World& world, const Patch& patch) {
  const size_t index = patch.thing - world.planes.size();
  return index < world.objects.size() ? &world.objects[index] : nullptr;
}

inline void find_surface(const View& view, const Patch& patch, Stream& stream, Surfaces& surfaces,
                         Registers<Dual>& registers) {
  if (const Object* object = object_of(*view.world, patch)) {
    find_solid_surface(view, *object, patch, stream, surfaces, registers);
  } else if (patch.thing != kNothing) {
    find_plane_surface(view, patch, stream, surfaces);
  } else {
    const Float3 zero = broadcast({});
    for (int i = 0; i < patch.count; ++i)
      set_surface(surfaces[patch.packets[i]], patch.lanes[i], zero, zero, 0.0F);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
