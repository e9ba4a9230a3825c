// A user's GLSL distance function as a shape.
#pragma once

#include "simd/glsl/program.h"
#include "simd/numbers/vec3.h"

namespace raylane {
namespace glsl {

/// A field without bounds ends this far from its origin, where floats are 1/16 apart.
constexpr float kFieldHorizon = 1e6F;
/// Values are cut to this size.
constexpr float kLargestValue = 1e15F;

struct Field {
  Resources resources;
  Program distance;
  Program material;  ///< the function's second result; has no code unless it picks a material
  Bounds bounds{};   ///< to which the solid is cut
  Bounds subject{};  ///< the part to look at and to sample: the bounds, unless it is endless
};

}  // namespace glsl

/// max(field, distance to its bounds). Unlike other shapes it is no formula: see glsl/primitive.h.
struct Scripted {
  static constexpr bool kConvex = false;
  const glsl::Field* field;
  int materials = 0;    ///< that it picks from; their coats follow its primitive's
  float undefined = 0;  ///< stands in for a NaN

  int cost() const { return 30 + 3 * static_cast<int>(field->distance.code.size()); }
};

}  // namespace raylane
