// A user's GLSL distance function as a shape.
#pragma once

#include "simd/numbers/vec3.h"

namespace raylane {
namespace glsl {

struct Field;
struct Program;

/// A field's values are cut to this size.
constexpr float kLargestValue = 1e15F;

/// What samples tell of a field.
struct Temper {
  float steepness = 1;            ///< by how much it overstates the distance to its surface
  float undefined = 0;            ///< what best stands in for a NaN
  float ceiling = kLargestValue;  ///< a value above this overstates it by more
};

}  // namespace glsl

/// max(field, distance to its bounds). Unlike other shapes it is no formula: see primitive.h.
struct Scripted {
  static constexpr bool kConvex = false;
  const glsl::Field* field;
  int instructions;   ///< of its program
  int materials = 0;  ///< that it picks from; their coats follow its primitive's
  glsl::Temper temper{};
  float boost = 1;  ///< multiplies a field that understates distance

  int cost() const { return 30 + 3 * instructions; }
};

}  // namespace raylane
