// The primitives that are made from a figure in the plane.
#pragma once

#include "core/nodes/node.h"

namespace raylane {

/// A circle, a rectangle or a polygon.
Rule profile_rule();

Content read_extrusion(const Fields& fields);
Content read_revolution(const Fields& fields);
Content read_cone(const Fields& fields);

}  // namespace raylane
