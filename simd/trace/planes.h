// Planes need no marching: n·(o + t·d) + offset = 0 solves to t = −(n·o + offset) / (n·d).
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// The plane's signed distance for positions relative to the eye.
HWY_INLINE HalfSpace seen_from(const Plane& plane, const Vec3d& eye) {
  const Vec3d& n = plane.normal;
  return {convert<float>(n),
          static_cast<float>(n.x * eye.x + n.y * eye.y + n.z * eye.z + plane.offset)};
}

/// A parallel ray gives an infinity or NaN, which fails the test for a hit.
HWY_INLINE Float distance_to_plane(const HalfSpace& plane, const RayPacket& ray) {
  return plane(ray.origin) / dot(ray.direction, -plane.normal);
}

template <Goal kGoal> void trace_planes(const View& view, Stream& stream, PacketList packets) {
  int32_t index = 0;
  for (const Plane& world_plane : view.world->planes) {
    const HalfSpace plane = seen_from(world_plane, view.eye);
    for (const int packet : packets) {
      RayPacket& ray = stream.rays[packet];
      const Float t = distance_to_plane(plane, ray);
      const Mask hit = (t > 0.0F) & (t < ray.reach);
      ray.reach = select(hit, kGoal == Goal::nearest_hit ? t : kStopped, ray.reach);
      if constexpr (kGoal == Goal::nearest_hit) {
        stream.hits[packet].thing = select(hit, Int(index), stream.hits[packet].thing);
      }
    }
    ++index;
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
