// The `direct` integrator where nothing is left to chance: matte surfaces, an even environment and
// parallel lights. See Frame::is_plain.
#pragma once

#include "simd/light/shadows.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

inline void shade_plain(const Frame& frame, const Hits& hits, const Surfaces& surfaces,
                        PacketList packets, ShadowScratch& shadows, TraceScratch& scratch,
                        PerPacket<Float3>& colors) {
  const Float3 environment = broadcast(frame.environment.color);
  const Float3 background = broadcast(frame.background.value_or(frame.environment.color));
  // One pass for each light. The first starts from the environment, and the last applies albedo.
  const size_t passes = std::max<size_t>(frame.lights.size(), 1);
  for (size_t pass = 0; pass < passes; ++pass) {
    const Light light = frame.lights.empty() ? Light{} : frame.lights[pass];
    const bool shadowed = !frame.lights.empty() && frame.may_be_shadowed(light);
    if (shadowed)
      cast_shadows(frame.view.for_shadows(false), light, surfaces, packets, shadows, scratch);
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
