// From a scene's models to the world that rays meet.
#pragma once

#include "core/scene/description.h"
#include "simd/data/world.h"

namespace raylane {

/// All that the acceleration takes from the camera and the film. It is coarse, so that most
/// changes of view or size keep the acceleration.
struct Detail {
  int cells = 0;         ///< the scale of their number; 0 turns pruning off
  double tolerance = 0;  ///< by which pruning may move a surface, in the scene's units
  double vantage = 0;    ///< the scale of the camera's coordinates; 0 if there are none to go by

  bool operator==(const Detail&) const = default;
};

/// A caller's rays may start anywhere, so pruning may move no surface.
constexpr Detail kDetailForQueries{.cells = 3 << 10, .tolerance = 0};

/// `spread` is the hit tolerance per unit of ray length.
Detail detail_for(const Description& description, double spread);

/// Runs in the current TBB arena.
World build_world(const Geometry& geometry, const Detail& detail);

}  // namespace raylane
