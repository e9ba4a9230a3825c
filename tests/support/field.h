// What docs/shapes.md says that a node means, done the slow and obvious way.
#pragma once

#include <functional>

#include "tests/support/point.h"

namespace raylane::test {

using Field = std::function<double(Point)>;

/// A repeat evaluates every copy. A shape's lengths have no defaults here. `shapes` are the
/// scene's.
Field field_of(const Value& node, const Value& shapes = {});

Point gradient(const Field& field, Point p, double step);

/// Whether the ray gets more than `slope`·t beyond the surface before it reaches `end`.
/// It may overlook a crossing where the field is steeper than `steepness`.
bool crosses_surface(const Field& field, const Ray& ray, double end, double slope,
                     double steepness = 1);

}  // namespace raylane::test
