// From a scene's models to the world that rays meet.
#pragma once

#include "core/scene/description.h"
#include "simd/data/world.h"

namespace raylane {

/// The world's unit of length, chosen so that the objects are of ordinary size in it.
double world_unit(const Geometry& geometry);

/// How many cells are worth building for an image of this size. Few sizes give different
/// answers, so most changes of size keep the acceleration.
int cell_budget(const Film& film);

/// Runs in the current TBB arena. A budget of 0 turns pruning off.
World build_world(const Geometry& geometry, int budget);

}  // namespace raylane
