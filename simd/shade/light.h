// Direct light: the environment, and each light that a shadow ray reaches.
#pragma once

#include "simd/shade/cones.h"
#include "simd/shade/surface.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A shadow ray starts this many tolerances above its surface, so that it cannot hit it.
constexpr float kShadowLift = 4;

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
  PerPacket<Stretch> stretches;
  for (const int packet : packets) stretches[packet] = stretch_to(map, shadows.origins[packet]);
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const auto [start, end] = stretches[packet];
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

/// Leaves shadows.reach above kStopped just where the light arrives.
inline void cast_shadows(View view, const Light& light, const Surfaces& surfaces,
                         PacketList packets, ShadowScratch& shadows, TraceScratch& scratch) {
  const Float3 toward = broadcast(light.toward);
  // A light's rays are parallel, so a distant caster is no coarser than a near one.
  view.spread = kNarrowestSpread;
  PerPacket<uint16_t> room;
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const Float3 normal = surfaces.normal[packet];
    const Mask lit_side = dot(normal, toward) > 0.0F;
    shadows.origins[packet] =
        mul_add(normal, surfaces.tolerance[packet] * kShadowLift, surfaces.position[packet]);
    shadows.starts[packet] = 0.0F;
    shadows.reach[packet] = select(lit_side, Float(kFar), Float(kStopped));
    room[count] = packet;
    count += any(lit_side) ? 1 : 0;
  }
  const std::span facing(room.data(), count);
  const ParallelRays rays{{shadows.origins.data()},
                          {surfaces.tolerance.data()},
                          {toward},
                          {shadows.starts.data()},
                          shadows.reach.data()};
  if (Tally* tally = scratch.march.counter.tally) {
    for (const int packet : facing) tally->rays += count_true(rays.reach[packet] > 0.0F);
  }
  if (light.behind_planes) trace_planes<Goal::any_hit>(view, rays, facing);
  if (light.map.clearances.distances != nullptr)
    return trace_from_light(view, light, rays, facing, shadows, scratch);
  trace_objects<Goal::any_hit>(view, rays, facing, nullptr, scratch);
}

inline void shade_direct(const Frame& frame, const Hits& hits, const Surfaces& surfaces,
                         PacketList packets, ShadowScratch& shadows, TraceScratch& scratch,
                         PerPacket<Float3>& colors) {
  const Float3 environment = broadcast(frame.environment);
  const Float3 background = broadcast(frame.background);
  // One pass for each light. The first starts from the environment, and the last applies albedo.
  const size_t passes = std::max<size_t>(frame.lights.size(), 1);
  for (size_t pass = 0; pass < passes; ++pass) {
    const Light light = frame.lights.empty() ? Light{} : frame.lights[pass];
    const bool shadowed =
        !frame.lights.empty() && (light.behind_planes || !frame.view.world->tree.empty());
    if (shadowed) cast_shadows(frame.view, light, surfaces, packets, shadows, scratch);
    for (const int packet : packets) {
      const Float cosine = dot(surfaces.normal[packet], light.toward);
      const Mask lit = shadowed ? shadows.reach[packet] > kStopped : cosine > 0.0F;
      Float3 sum = mul_add(broadcast(light.color), zero_unless(lit, cosine),
                           pass == 0 ? environment : colors[packet]);
      if (pass + 1 == passes)
        sum = select(equal(hits.thing[packet], kNothing), background,
                     sum * surfaces[Channel::albedo][packet]);
      colors[packet] = sum;
    }
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
