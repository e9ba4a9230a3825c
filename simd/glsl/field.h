// A user's GLSL distance function at one moment.
#pragma once

#include "simd/glsl/program.h"
#include "simd/glsl/scripted.h"

namespace raylane::glsl {

/// A field without bounds ends this far from its origin, where floats are 1/16 apart.
constexpr float kFieldHorizon = 1e6F;

struct Field {
  Resources resources;
  Program distance;
  Program material;     ///< the function's second result; has no code unless it picks a material
  Bounds bounds{};      ///< to which the solid is cut
  Bounds subject{};     ///< the part to look at and to sample: the bounds, unless it is endless
  float steepness = 0;  ///< as the scene gives it; 0 if it is to be estimated
};

}  // namespace raylane::glsl
