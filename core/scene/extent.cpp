// Bounds each node's field from its children's.
#include <span>

#include "core/scene/node.h"

namespace raylane {
namespace {

using Children = std::span<const Node>;

Extent moved(Extent extent, const Pose& pose, double scale) {
  const std::array<bool, 3> was_symmetric = extent.symmetric;
  for (int axis = 0; axis < 3; ++axis) {
    // Mirroring this axis must be mirroring one axis that the content is symmetric in.
    int source = 0;
    pose.linear().row(axis).cwiseAbs().maxCoeff(&source);
    const bool aligned = (pose.linear().row(axis).array() != 0).count() == 1;
    extent.symmetric[axis] = aligned && pose.translation()[axis] == 0 && was_symmetric[source];
  }
  extent.box = transformed(pose, extent.box);
  extent.core = transformed(pose, extent.core);
  extent.slack *= scale;
  return extent;
}

Extent extent_of(const Leaf& leaf, Children /*children*/) {
  const Box3 core = is_finite(leaf.box) ? leaf.box : Box3();
  const bool symmetric = leaf.symmetric;
  return moved({.box = leaf.box, .core = core, .symmetric = {symmetric, symmetric, symmetric}},
               leaf.pose, leaf.scale);
}

void unite(Extent& fold, const Extent& next, double blend) {
  fold.box.extend(next.box);
  fold.stretch = std::max(fold.stretch, next.stretch);
  // A smooth minimum of D − a and D − b is D less the smooth maximum of a and b.
  const double overlap = std::max(blend - std::abs(fold.slack - next.slack), 0.0);
  fold.slack = std::max(fold.slack, next.slack) + (blend > 0 ? overlap * overlap / (4 * blend) : 0);
}

void intersect(Extent& fold, const Extent& next, bool first_cut) {
  // A point is at most √3 times as far from the common box as from the farthest of the boxes.
  const double stretch = std::max(first_cut ? fold.stretch * std::numbers::sqrt3 : fold.stretch,
                                  next.stretch * std::numbers::sqrt3);
  const Box3 common = fold.box.intersection(next.box);
  // Keeping the fold's own box is valid too, and stops the stretch from compounding.
  if (common.isEmpty() || (stretch > 4 && is_finite(fold.box))) return;
  fold.box = common;
  fold.stretch = stretch;
  fold.slack = std::max(fold.slack, next.slack);
}

Extent extent_of(const Group& group, Children children) {
  Extent fold = children[0].extent;
  for (const Node& child : children.subspan(1)) {
    const Extent& next = child.extent;
    if (group.kind == Group::Kind::unite) unite(fold, next, group.blend);
    if (group.kind == Group::Kind::intersect)
      intersect(fold, next, fold.stretch == children[0].extent.stretch);
    fold.core.extend(next.core);
    for (int axis = 0; axis < 3; ++axis)
      fold.symmetric[axis] = fold.symmetric[axis] && next.symmetric[axis];
  }
  return fold;
}

Extent extent_of(const Repeat& repeat, Children children) {
  const Vector3d reach =
      repeat.spacing.cwiseProduct((repeat.count.array() - 1).matrix().cast<double>()) / 2;
  Extent extent = children[0].extent;
  for (Box3* box : {&extent.box, &extent.core}) {
    if (!box->isEmpty()) *box = {box->min() - reach, box->max() + reach};
  }
  return extent;
}

}  // namespace

Extent measure(const Node& node, const std::vector<Node>& nodes) {
  const Children children = Children(nodes).subspan(node.first_child, node.child_count);
  Extent extent =
      std::visit([&](const auto& content) { return extent_of(content, children); }, node.content);
  if (is_finite(extent.box)) extent.core = extent.box;
  return moved(extent, node.pose, node.scale);
}

}  // namespace raylane
