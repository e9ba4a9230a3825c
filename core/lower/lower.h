// From a tree of nodes to an expression over primitives.
#pragma once

#include "core/lower/expression.h"
#include "core/nodes/node.h"

namespace raylane {

/// Primitives in a scene, with those of a `repeat` counted once for each copy that is evaluated.
constexpr size_t kMaxPrimitives = size_t{1} << 22;

/// Of a field's Lipschitz bound. Steps shrink in proportion.
constexpr double kMaxSteepness = 1e4;

struct Lowered {
  Solid solid;  ///< with no cells yet
  Expression expression;
  Vector3d center;  ///< the origin of object space, in the model's space and the scene's units
  Box3 box;         ///< around the surface, in object space; finite
  Box3 core;        ///< around the finite primitives and their blends
};

/// `unit` is the world's unit of length. The root's id becomes kIdOfObject. Throws a Fault past a
/// limit.
Lowered lower(const Model& model, double unit);

/// A coat for a node whose points are frame(p), for p in `space`.
Coat make_coat(int material, int32_t space, const Pose& frame);

}  // namespace raylane
