// Repeats and warps are unions of copies of their child, each seen through a map of space. This
// finds the few copies that need evaluating at any one point, and where their values can be
// trusted.
#pragma once

#include <functional>

#include "core/nodes/node.h"

namespace raylane {

/// The child is evaluated at after·map(before·p). Both poses are rigid.
struct Copy {
  Pose before = Pose::Identity();
  std::optional<SpaceMap> map{};
  Pose after = Pose::Identity();
};

struct Copies {
  double count = 1;
  std::function<Copy(size_t)> copy;
  /// Below this value the union of the copies is exact and continuous, and `steepness` holds.
  double gap = kEndless;
  double steepness = 1;  ///< the Lipschitz bound of the maps
};

// The gap is well above `level`, where it would be a surface of its own, but for a bend too tight
// to leave that much room.
Copies plan_copies(const Repeat& repeat, const Extent& child, double level);
Copies plan_copies(const RadialRepeat& radial, const Extent& child, double level);
Copies plan_copies(const Mirroring& mirror, const Extent& child, double level);
Copies plan_copies(const Elongating& elongating, const Extent& child, double level);
Copies plan_copies(const Twisting& twist, const Extent& child, double level);
Copies plan_copies(const Bending& bend, const Extent& child, double level);

}  // namespace raylane
