// A place for the camera in a field that is seen from within, such as a room or a tunnel.
#pragma once

#include <optional>

#include "simd/glsl/field.h"

namespace raylane::glsl {

struct Lookout {
  Vec3f position;
  Vec3f ahead;  ///< a level unit vector, along which the view is longest
  float room;   ///< the distance to the nearest surface
};

/// Nothing if the field's subject can be seen from above, or if no open space is found.
std::optional<Lookout> find_lookout(const Field& field);

}  // namespace raylane::glsl
