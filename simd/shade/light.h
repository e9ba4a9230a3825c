// Direct light: the environment, and each light that a shadow ray reaches.
#pragma once

#include "simd/shade/surface.h"
#include "simd/trace/trace.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A shadow ray starts this many tolerances above its surface, so that it cannot hit it.
constexpr float kShadowLift = 4;

struct ShadowScratch {
  PerPacket<Float3> origins;
  PerPacket<Float> reach;
};

/// Leaves shadows.reach positive just where the light arrives.
inline void cast_shadows(const View& view, const Light& light, const Surfaces& surfaces,
                         PacketList packets, ShadowScratch& shadows, TraceScratch& scratch) {
  const Float3 toward = broadcast(light.toward);
  PerPacket<uint16_t> facing;
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const Float3 normal = surfaces.normal[packet];
    const Mask lit_side = dot(normal, toward) > 0.0F;
    shadows.origins[packet] =
        mul_add(normal, surfaces.tolerance[packet] * kShadowLift, surfaces.position[packet]);
    shadows.reach[packet] = select(lit_side, Float(kFar), Float(kStopped));
    facing[count] = packet;
    count += any(lit_side) ? 1 : 0;
  }
  const ParallelRays rays{
      {shadows.origins.data()}, {surfaces.tolerance.data()}, {toward}, shadows.reach.data()};
  if (light.behind_planes) trace_planes<Goal::any_hit>(view, rays, {facing.data(), count});
  trace_objects<Goal::any_hit>(view, rays, {facing.data(), count}, nullptr, scratch);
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
      const Mask lit = (shadowed ? shadows.reach[packet] : cosine) > 0.0F;
      Float3 sum = mul_add(broadcast(light.color), zero_unless(lit, cosine),
                           pass == 0 ? environment : colors[packet]);
      if (pass + 1 == passes)
        sum =
            select(equal(hits.thing[packet], kNothing), background, sum * surfaces.albedo[packet]);
      colors[packet] = sum;
    }
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
