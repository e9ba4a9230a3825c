// Bounds each node's field from its children's.
#include <fmt/format.h>

#include <span>

#include "core/nodes/node.h"
#include "simd/glsl/field.h"

namespace raylane {
namespace {

using Children = std::span<const Node>;

constexpr double kPi = std::numbers::pi;

Extent moved(Extent extent, const Pose& pose, double scale, double distortion) {
  const Symmetry was_symmetric = extent.symmetric;
  for (int axis = 0; axis < 3; ++axis) {
    // Mirroring this axis must be mirroring one axis that the content is symmetric in.
    int source = 0;
    pose.linear().row(axis).cwiseAbs().maxCoeff(&source);
    const bool aligned = (pose.linear().row(axis).array() != 0).count() == 1 &&
                         (pose.linear().col(source).array() != 0).count() == 1;
    extent.symmetric[axis] = aligned && pose.translation()[axis] == 0 && was_symmetric[source];
  }
  extent.box = transformed(pose, extent.box);
  extent.core = transformed(pose, extent.core);
  extent.slack *= scale;
  extent.depth *= scale;
  extent.distortion *= distortion;
  return extent;
}

Extent extent_of(const Leaf& leaf, Children /*children*/) {
  const auto* script = std::get_if<Scripted>(&leaf.shape);
  const Box3 core = script != nullptr     ? to_eigen(script->field->subject)
                    : is_finite(leaf.box) ? leaf.box
                                          : Box3();
  const auto* gyroid = std::get_if<Gyroid>(&leaf.shape);
  const double depth = gyroid != nullptr ? gyroid->half_thickness : leaf.box.sizes().minCoeff() / 2;
  return moved({.box = leaf.box, .core = core, .symmetric = leaf.symmetric, .depth = depth},
               leaf.pose, leaf.scale, leaf.distortion);
}

void unite(Extent& fold, const Extent& next, const Group& group) {
  fold.box.extend(next.box);
  fold.stretch = std::max(fold.stretch, next.stretch);
  // A blended minimum of D − a and D − b is D less the blended maximum of a and b.
  const double overlap = std::max(group.blend - std::abs(fold.slack - next.slack), 0.0);
  fold.slack = std::max(fold.slack, next.slack);
  if (overlap > 0)
    fold.slack += group.chamfered ? overlap / 2 : overlap * overlap / (4 * group.blend);
  fold.depth = std::max(fold.depth, next.depth);
}

void intersect(Extent& fold, const Extent& next, bool first_cut) {
  fold.depth = std::min(fold.depth, next.depth);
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
    if (group.kind == Group::Kind::unite) unite(fold, next, group);
    if (group.kind == Group::Kind::intersect)
      intersect(fold, next, fold.stretch == children[0].extent.stretch);
    fold.core.extend(next.core);
    fold.distortion = std::max(fold.distortion, next.distortion);
    for (int axis = 0; axis < 3; ++axis)
      fold.symmetric[axis] = fold.symmetric[axis] && next.symmetric[axis];
  }
  if (group.kind == Group::Kind::unite) fold.depth += group.blend;
  return fold;
}

/// A mean of two fields is at least the smaller.
Extent extent_of(const Morph& /*morph*/, Children children) {
  return extent_of(Group{Group::Kind::unite, 0}, children);
}

/// Applies a change to the box and to the core.
template <class Change> Extent with_boxes(Extent extent, const Change& change) {
  for (Box3* box : {&extent.box, &extent.core}) {
    if (!box->isEmpty()) *box = change(*box);
  }
  return extent;
}

Extent widened(const Extent& extent, const Vector3d& margin) {
  return with_boxes(extent,
                    [&](const Box3& box) { return Box3(box.min() - margin, box.max() + margin); });
}

/// Of the field less `amount`.
Extent lowered_by(Extent extent, double amount) {
  extent.depth += amount;
  return widened(extent, Vector3d::Constant(amount * extent.stretch));
}

Extent extent_of(const Offset& offset, Children children) {
  Extent extent = lowered_by(children[0].extent, offset.distance);
  if (offset.hollow) extent.depth = offset.distance;
  return extent;
}

Extent extent_of(const Displacement& displacement, Children children) {
  Extent extent = lowered_by(children[0].extent, std::abs(displacement.amplitude));
  extent.symmetric = {};
  return extent;
}

/// Of an endless row, the core holds three copies.
Extent extent_of(const Repeat& repeat, Children children) {
  const Eigen::Array<bool, 3, 1> counted = repeat.count.array().isFinite();
  const Eigen::Array3d steps = counted.select(repeat.count.array() - 1, 2);
  Extent extent = widened(children[0].extent, repeat.spacing.array() * steps / 2);
  if ((!counted && !extent.box.sizes().array().isFinite()).any())
    throw Fault(*children[0].source, "expected a child that ends along each endless row of copies");
  extent.box = {counted.select(extent.box.min(), -kEndless),
                counted.select(extent.box.max(), kEndless)};
  return extent;
}

/// Of the child turned by any angle about y.
Extent swept(const Extent& child) {
  Extent extent = with_boxes(child, [](const Box3& box) {
    const double radius = reach_from_axis(box);
    return Box3(Vector3d(-radius, box.min().y(), -radius), Vector3d(radius, box.max().y(), radius));
  });
  extent.symmetric = {};
  return extent;
}

Extent extent_of(const RadialRepeat& radial, Children children) {
  const Extent& child = children[0].extent;
  if (radial.count == 1) return child;
  Extent extent = swept(child);
  extent.symmetric = {child.symmetric[2] && radial.count % 2 == 0, child.symmetric[1],
                      child.symmetric[2]};
  return extent;
}

Extent extent_of(const Mirroring& mirror, Children children) {
  Extent extent = with_boxes(children[0].extent, [&](Box3 box) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!mirror.axes[axis]) continue;
      box.max()[axis] = std::max(box.max()[axis], 0.0);
      box.min()[axis] = -box.max()[axis];
    }
    return box;
  });
  for (int axis = 0; axis < 3; ++axis)
    extent.symmetric[axis] = extent.symmetric[axis] || mirror.axes[axis];
  return extent;
}

Extent extent_of(const Elongating& elongating, Children children) {
  return widened(children[0].extent, elongating.half_length);
}

Extent extent_of(const Twisting& twist, Children children) {
  const Extent& child = children[0].extent;
  if (twist.rate == 0) return child;
  if (reach_from_axis(child.box) == kEndless)
    throw Fault(*children[0].source, "expected a child that ends along x and z, to twist");
  return swept(child);
}

/// Its extremes lie at its ends and at quarter turns.
Box3 bent(const Box3& box, double curvature) {
  Box3 image;
  for (const double quarters : {-2, -1, 0, 1, 2}) {
    const double x =
        std::clamp(quarters * kPi / 2 / std::abs(curvature), box.min().x(), box.max().x());
    const double angle = x * curvature;
    for (const double y : {box.min().y(), box.max().y()}) {
      const double radius = 1 / curvature - y;
      const double rise = 2 * std::pow(std::sin(angle / 2), 2);
      image.extend(Vector3d(radius * std::sin(angle), y + radius * rise, 0));
    }
  }
  image.min().z() = box.min().z();
  image.max().z() = box.max().z();
  return image;
}

Extent extent_of(const Bending& bend, Children children) {
  Extent extent = children[0].extent;
  const double k = bend.curvature;
  if (k == 0) return extent;
  extent.box = extent.enclosure();
  const Vector3d ends = extent.box.max().cwiseMax(-extent.box.min());
  const double inner = std::max(extent.box.min().y() * k, extent.box.max().y() * k);
  if (inner >= 1 || ends.y() == kEndless) {
    throw Fault(*children[0].source,
                fmt::format("expected a child that stays clear of the bend's centre, at y = {:.4g}",
                            1 / k));
  }
  if (ends.x() * std::abs(k) >= kPi) {
    throw Fault(
        *children[0].source,
        fmt::format("expected a child that ends within half a turn of the bend, at x = ±{:.4g}",
                    kPi / std::abs(k)));
  }
  // The way to the child is at most one move along a radius and one along an arc.
  extent.stretch *= std::hypot(1, 1 + ends.y() * std::abs(k));
  extent.slack = 0;
  extent.symmetric = {false, false, extent.symmetric[2]};
  return with_boxes(extent, [&](const Box3& box) { return bent(box, k); });
}

Extent extent_of(const Instance& instance, Children /*children*/) {
  return moved(instance.model->nodes[0].extent, instance.model->placement, 1, 1);
}

}  // namespace

Extent measure_content(const Node& node, const std::vector<Node>& nodes) {
  const Children children = Children(nodes).subspan(node.first_child, node.child_count);
  Extent extent =
      std::visit([&](const auto& content) { return extent_of(content, children); }, node.content);
  if (is_finite(extent.box) && !std::holds_alternative<Leaf>(node.content))
    extent.core = extent.box;
  return extent;
}

Extent measure(const Node& node, const std::vector<Node>& nodes) {
  return moved(measure_content(node, nodes), node.pose, node.scale, node.distortion);
}

}  // namespace raylane
