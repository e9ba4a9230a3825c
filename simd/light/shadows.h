// Rays that leave surfaces, and the shadows of parallel lights.
#pragma once

#include "simd/shade/cones.h"
#include "simd/shade/surface.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Where a ray leaves a surface: just above it, or with a `side` of −1 just below.
HWY_INLINE Float3 lifted(const Surfaces& surfaces, int packet, Float side = 1.0F) {
  return mul_add(surfaces.normal[packet], surfaces.tolerance[packet] * (side * kLift),
                 surfaces.foot[packet]);
}

struct ShadowScratch {
  PerPacket<Float3> origins;
  PerPacket<Float> starts, reach;
};

/// With a light map, shadow rays run the other way: from where the light's cone first touched an
/// object, to the surface. One that is blocked then needs few steps, and most others none.
inline void trace_from_light(const View& view, const Light& light, ParallelRays rays,
                             std::span<uint16_t> packets, ShadowScratch& shadows,
                             TraceScratch& scratch) {
  constexpr float kClear = kStopped / 2;  // neither traced nor stopped
  const LightMap map = light.map;
  const Float3 toward = broadcast(light.toward);
  PerPacket<Bearing> bearings;
  for (const int packet : packets) bearings[packet] = bearing_of(map, shadows.origins[packet]);
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const Float start = clearance_at(map.clearances, bearings[packet].cones);
    const Float end = bearings[packet].depth;
    const Mask doubtful = (start < end) & (shadows.reach[packet] > 0.0F);
    shadows.reach[packet] = select(doubtful, end, min(shadows.reach[packet], kClear));
    if (!any(doubtful)) continue;
    shadows.origins[packet] = mul_add(toward, end, shadows.origins[packet]);
    shadows.starts[packet] = start;
    packets[count++] = packet;
  }
  rays.direction = {-toward};

  trace_objects<Goal::any_hit>(view, rays, packets.first(count), nullptr, scratch);
}

/// Leaves shadows.reach above kStopped just where the light arrives. The view is one for shadows.
inline void cast_shadows(const View& view, const Light& light, const Surfaces& surfaces,
                         PacketList packets, ShadowScratch& shadows, TraceScratch& scratch) {
  const Float3 toward = broadcast(light.toward);
  PerPacket<uint16_t> room;
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const Mask lit_side = dot(surfaces.normal[packet], toward) > 0.0F;
    shadows.origins[packet] = lifted(surfaces, packet);
    shadows.starts[packet] = 0.0F;
    shadows.reach[packet] = select(lit_side, Float(kFar), Float(kStopped));
    if (any(lit_side)) room[count++] = packet;
  }
  const std::span facing(room.data(), count);
  const ParallelRays rays{{shadows.origins.data()},
                          {surfaces.tolerance.data()},
                          {toward},
                          {shadows.starts.data()},
                          shadows.reach.data()};
  count_rays(scratch, rays.reach, facing);
  if (light.behind_planes) trace_planes<Goal::any_hit>(view, rays, facing);
  if (light.map.clearances.distances != nullptr)
    return trace_from_light(view, light, rays, facing, shadows, scratch);
  trace_objects<Goal::any_hit>(view, rays, facing, nullptr, scratch);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
