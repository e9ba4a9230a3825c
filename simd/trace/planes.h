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
HWY_INLINE Float distance_to_plane(const HalfSpace& plane, const Float3& origin,
                                   const Float3& direction) {
  return plane(origin) / dot(direction, -plane.normal);
}

/// `hits` is needed only for Goal::nearest_hit.
template <Goal kGoal, class Rays>
void trace_planes(const View& view, const Rays rays, PacketList packets, Hits* hits = nullptr) {
  int32_t index = 0;
  for (const Plane& world_plane : view.world->planes) {
    const HalfSpace plane = seen_from(world_plane, view.eye);
    for (const int packet : packets) {
      const Float t = distance_to_plane(plane, rays.origin[packet], rays.direction[packet]);
      const Mask hit = (t > 0.0F) & (t < rays.reach[packet]);
      rays.reach[packet] =
          select(hit, kGoal == Goal::nearest_hit ? t : kStopped, rays.reach[packet]);
      if constexpr (kGoal == Goal::nearest_hit)
        hits->thing[packet] = select(hit, Int(index), hits->thing[packet]);
    }
    ++index;
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
