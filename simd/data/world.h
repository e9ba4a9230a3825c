// All the geometry of a scene. Lengths are in world units, which keep squares in float range.
#pragma once

#include <memory>

#include "simd/data/solid.h"

namespace raylane {

/// Where an object stands: a point p of the world is rotation·(p − anchor) in object space.
/// The anchor is a double, so that an object far from the origin loses no precision.
struct Placement {
  Matrix rotation;
  Vec3d anchor{};
  bool turned = true;  ///< false if the rotation is the identity
};

/// normal·p + offset = 0, two-sided.
struct Plane {
  Vec3d normal;
  double offset;
  Placement placement;
  Coat coat;
  int32_t id = 0;
};

struct Object {
  Placement placement;
  std::shared_ptr<const Solid> solid;  ///< may serve many objects
  int32_t id = 0;                      ///< see kIdOfObject
};

struct World {
  double unit = 1;  ///< one world unit in the scene's own units; a power of two
  std::vector<Plane> planes;
  std::vector<Object> objects;
  std::vector<TreeNode> tree;  ///< over the objects
  /// Outside its box, an object's field over its steepness is at least this share of the distance.
  float least_slope = 1;
};

}  // namespace raylane
