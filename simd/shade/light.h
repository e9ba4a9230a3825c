// Direct light: the environment, and each light that a shadow ray reaches.
#pragma once

#include "simd/shade/surface.h"
#include "simd/trace/trace.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A shadow ray starts this many tolerances above its surface, so that it cannot hit it.
constexpr float kShadowLift = 4;

/// Adds one light's share to the light that falls on each surface point.
inline void add_light(const View& view, const Light& light, const Surfaces& surfaces,
                      PacketList packets, Stream& shadows, TraceScratch& scratch,
                      PerPacket<Float3>& irradiance) {
  const Float3 toward = broadcast(light.toward);
  PerPacket<uint16_t> facing;
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const SurfacePacket& surface = surfaces[packet];
    const Mask lit_side = dot(surface.normal, toward) > 0.0F;
    shadows.rays[packet] = {
        mul_add(surface.normal, surface.tolerance * kShadowLift, surface.position), toward,
        surface.tolerance, select(lit_side, Float(kFar), Float(kStopped))};
    facing[count] = packet;
    count += any(lit_side) ? 1 : 0;
  }
  const PacketList lit_packets(facing.data(), count);
  trace<Goal::any_hit>(view, shadows, lit_packets, scratch);
  const Float3 color = broadcast(light.color);
  for (const int packet : lit_packets) {
    const Float cosine =
        zero_unless(shadows.rays[packet].reach > 0.0F, dot(surfaces[packet].normal, toward));
    irradiance[packet] = mul_add(color, cosine, irradiance[packet]);
  }
}

inline void shade_direct(const Frame& frame, const Stream& stream, const Surfaces& surfaces,
                         PacketList packets, Stream& shadows, TraceScratch& scratch,
                         PerPacket<Float3>& colors) {
  const Float3 environment = broadcast(frame.environment);
  for (const int packet : packets) colors[packet] = environment;
  for (const Light& light : frame.lights)
    add_light(frame.view, light, surfaces, packets, shadows, scratch, colors);
  const Float3 background = broadcast(frame.background);
  for (const int packet : packets) {
    colors[packet] = select(equal(stream.hits[packet].thing, kNothing), background,
                            colors[packet] * surfaces[packet].albedo);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
