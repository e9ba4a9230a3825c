// The integrators that show data about a hit, with no light.
#pragma once

#include "simd/shade/camera.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Float3 grey(Float value) { return {value, value, value}; }

/// Black through red and yellow to white, for a value from 0 to 1.
HWY_INLINE Float3 heat(Float value) {
  const Float thirds = value * 3.0F;
  return {min(thirds, 1.0F), clamp(thirds - 1.0F, 0.0F, 1.0F), clamp(thirds - 2.0F, 0.0F, 1.0F)};
}

HWY_INLINE Float3 unlit_color(const Frame& frame, const Sight& sight, int packet) {
  const Surfaces& surfaces = sight.surfaces;
  const Mask missed = equal(sight.hits.thing[packet], kNothing);
  const Float3& normal = surfaces.normal[packet];
  switch (frame.integrator) {
    case Integrator::depth:
      return grey(select(missed, Float(1.0F), min(sight.reach[packet] / frame.range, 1.0F)));
    case Integrator::facing: return grey(abs(dot(normal, sight.directions[packet])));
    case Integrator::normal: return normal;
    case Integrator::absolute_normal: return abs(normal);
    default:
      return select(missed, broadcast(frame.background.value_or(Vec3f{})),
                    surfaces[Channel::albedo][packet]);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
