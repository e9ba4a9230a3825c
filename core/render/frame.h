#pragma once

#include "core/scene/description.h"

namespace raylane {

/// The hit tolerance per unit of ray length.
double spread_of(const Description& description);
/// The hit tolerance at a ray's origin, in the scene's units.
double tolerance_of(const Description& description);
/// The same for any camera at all, and for rays that come from none.
double widest_spread(const Description& description);

/// The kernels' view of a scene. It points into both arguments.
Frame make_frame(const Description& description, const World& world);

}  // namespace raylane
