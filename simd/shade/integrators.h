// The integrators that show data about a hit, with no light.
#pragma once

#include "simd/shade/surface.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Float3 grey(Float value) { return {value, value, value}; }

/// Black through red and yellow to white, for a value from 0 to 1.
HWY_INLINE Float3 heat(Float value) {
  const Float thirds = value * 3.0F;
  return {min(thirds, 1.0F), clamp(thirds - 1.0F, 0.0F, 1.0F), clamp(thirds - 2.0F, 0.0F, 1.0F)};
}

HWY_INLINE Float3 unlit_color(const Frame& frame, const RayPacket& ray, const HitPacket& hit,
                              const SurfacePacket& surface) {
  const Mask missed = equal(hit.thing, kNothing);
  switch (frame.integrator) {
    case Integrator::depth:
      return grey(select(missed, Float(1.0F), min(ray.reach / frame.range, 1.0F)));
    case Integrator::facing: return grey(abs(dot(surface.normal, ray.direction)));
    case Integrator::normal: return surface.normal;
    case Integrator::absolute_normal: return abs(surface.normal);
    default: return select(missed, broadcast(frame.background), surface.albedo);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
