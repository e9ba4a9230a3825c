// The primitives and patterns of docs/shapes.md, in double precision.
#pragma once

#include "tests/support/field.h"

namespace raylane::test {

/// Without the node's transform. Empty if the node is no primitive.
Field primitive_field(const Value& node);

/// The mean of some octaves of gradient noise.
double noise_at(Point p, int octaves);

}  // namespace raylane::test
