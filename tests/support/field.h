// What docs/scenes.md says that a node means, done the slow and obvious way.
#pragma once

#include <functional>

#include "tests/support/point.h"

namespace raylane::test {

using Field = std::function<double(Point)>;

/// A repeat evaluates every copy. A shape's lengths have no defaults here.
Field field_of(const Value& node);

Point gradient(const Field& field, Point p, double step);

/// Whether the ray gets more than `slope`·t beyond the surface before it reaches `end`.
bool crosses_surface(const Field& field, const Ray& ray, double end, double slope);

}  // namespace raylane::test
