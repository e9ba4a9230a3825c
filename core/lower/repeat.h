// A `repeat` is a union of many copies. This finds the few that need evaluating at any one point.
#pragma once

#include "core/scene/node.h"

namespace raylane {

/// Copies along one axis, `step` apart, of which a point sees only the nearest.
struct Series {
  double origin;  ///< the position of copy 0
  double step;
  int first, last;
};

/// The union of the child in every combination of one series from each axis.
struct RepeatPlan {
  std::array<std::vector<Series>, 3> series;
  Vector3d center = Vector3d::Zero();  ///< the point of the child by which "nearest" is judged
  /// No copy that is left out is nearer than this. Endless where none could be the nearest.
  double gap = kEndless;
};

/// The plan gives the exact union wherever that is below `level`, and a lower bound elsewhere.
RepeatPlan plan_repeat(const Repeat& repeat, const Extent& child, double level);

}  // namespace raylane
