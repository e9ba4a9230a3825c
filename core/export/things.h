// Prints each plane and solid as three functions, numbered like the scene's objects:
//   vec2 hitN(origin, direction, tolerance, nearest)  (distance, N) if it is nearer than `nearest`
//   vec3 normalN(p, tolerance)                        on the side that the camera sees
//   vec3 albedoN(p, normal)
#pragma once

#include "core/export/channels.h"
#include "core/scene/description.h"

namespace raylane {

struct PrintedThing {
  size_t number;
  bool is_plane;
  float noise;  ///< a bound on the rounding error of its field
  std::string functions;
};

/// Planes first. The shader's points are in world units, relative to `origin`.
std::vector<PrintedThing> print_things(const Description& description, const Frame& frame,
                                       const Vec3d& origin, ShaderChannels& channels);

}  // namespace raylane
