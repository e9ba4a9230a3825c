// What can be learned about a GLSL field only by evaluating it.
#pragma once

#include "simd/glsl/scripted.h"

namespace raylane::glsl {

/// Sets the bounds and the subject of a field that was given none. Returns whether it is endless.
bool find_bounds(Field& field);

/// From samples within the subject.
Temper find_temper(const Field& field);

}  // namespace raylane::glsl
