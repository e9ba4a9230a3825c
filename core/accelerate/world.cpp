#include "core/accelerate/world.h"

#include <tbb/parallel_for.h>

#include <bit>

#include "core/accelerate/both.h"
#include "core/accelerate/cells.h"

namespace raylane {
namespace {

Placement place(const Model& model, const Vector3d& center, double unit) {
  return {to_matrix(model.placement.linear().transpose()),
          to_vec3d(model.placement * center / unit), !model.placement.linear().isIdentity(0)};
}

Plane make_plane(const Model& model, double unit) {
  const Node& node = model.nodes[0];
  const Vector3d normal =
      model.placement.linear() * ((node.pose.linear() / node.scale).inverse().transpose() *
                                  to_eigen(lone_plane(model)->normal))
                                     .normalized();
  const Vector3d point =
      model.placement * (node.pose * std::get<Leaf>(node.content).pose.translation());
  const Pose to_node = node.pose.inverse(Eigen::Affine) * Eigen::Scaling(unit);
  return {to_vec3d(normal), -normal.dot(point) / unit, place(model, Vector3d::Zero(), unit),
          make_coat(node.material.value_or(kDefaultMaterial), kObjectSpace, to_node),
          node.id.value_or(0)};
}

/// The cells to try for one object. Building them should take a small part of a frame, so each
/// primitive earns fewer in a large scene; and a short program has little to lose by pruning.
float cell_budget(const Detail& detail, size_t nodes_in_scene, const Lowered& lowered) {
  if (detail.cells == 0) return 0;
  if (lowered.solid.has_scripts && lowered.expression.size() == 1) return 1;
  // A field that is costly or steep counts as several plain primitives.
  constexpr float kPlainCost = 50;
  const Solid& solid = lowered.solid;
  const float work = static_cast<float>(cost_of(solid, lowered.expression)) * solid.steepness;
  const auto primitives = static_cast<float>(solid.primitives.size());
  const float count = std::clamp(work / kPlainCost, primitives, primitives + 16);
  const float root = std::sqrt(std::max(static_cast<float>(nodes_in_scene), count));
  const float each = std::max(static_cast<float>(detail.cells) / (root * std::sqrt(root)), 1.5F);
  return std::min(each * count, 1 + 4 * (count - 1) * (count - 1));
}

struct Built {
  std::shared_ptr<const Solid> solid;
  Vector3d center;
};

struct Entry {
  Bounds box;
  uint32_t object;
};

/// Wide enough to hold the object's cells after a float has been subtracted from it.
Bounds world_box(const Object& object) {
  Pose to_world(Eigen::Translation3d(to_eigen(object.placement.anchor)));
  to_world.linear() = to_eigen(object.placement.rotation).transpose();
  const Box3 box = transformed(to_world, to_eigen(object.solid->tree[0].box));
  const Vector3d margin = 1e-6 * box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs());
  return to_bounds({box.min() - margin, box.max() + margin});
}

/// Splits at the median along the axis on which the centres spread most. n entries take 2n − 1
/// nodes.
void build_tree(std::span<Entry> entries, std::vector<TreeNode>& tree, size_t at) {
  if (entries.size() == 1) {
    tree[at] = {entries[0].box, TreeNode::kLeaf, entries[0].object};
    return;
  }
  Box3 centers;
  for (const Entry& entry : entries) centers.extend(to_eigen(entry.box.low + entry.box.high));
  int axis = 0;
  centers.sizes().maxCoeff(&axis);
  const size_t half = entries.size() / 2;
  std::ranges::nth_element(
      entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {},
      [&](const Entry& entry) { return entry.box.low[axis] + entry.box.high[axis]; });
  const std::array<size_t, 2> children{at + 1, at + 2 * half};
  for_both(entries.size() > 500, [&](int side) {
    build_tree(side == 0 ? entries.first(half) : entries.subspan(half), tree, children[side]);
  });
  const Bounds& lower = tree[children[0]].box;
  const Bounds& upper = tree[children[1]].box;
  tree[at] = {{min(lower.low, upper.low), max(lower.high, upper.high)},
              static_cast<uint32_t>(axis),
              static_cast<uint32_t>(children[1])};
}

/// One in which the objects are of ordinary size, unless the camera would then be out of reach.
double world_unit(const Geometry& geometry, double vantage) {
  std::vector<double> sizes;
  double farthest_plane = 0;
  for (const Model& model : geometry.models) {
    const Box3& core = model.nodes[0].extent.core;
    if (!core.isEmpty()) sizes.push_back(core.sizes().maxCoeff());
    if (lone_plane(model) != nullptr)
      farthest_plane = std::max(farthest_plane, std::abs(make_plane(model, 1).offset));
  }
  // A plane's offset may be mere rounding.
  if (sizes.empty()) return std::max(unit_for(farthest_plane), vantage > 0 ? vantage : 1);
  const auto median = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, median);
  return std::max(unit_for(*median), vantage * 0x1p-30);
}

}  // namespace

Detail detail_for(const Description& description, double spread) {
  const Film& film = description.film;
  const int doublings =
      static_cast<int>(std::bit_width(static_cast<uint32_t>(film.width * film.height)));
  // A path's rays are many, whatever the number of samples, on which no sample may depend.
  const int for_paths = description.method.integrator == Integrator::path ? 2 : 0;
  const Box3& box = description.geometry->box;
  const double finest =
      box.isEmpty() ? 0 : spread * box.exteriorDistance(description.camera.position);
  const double farthest = description.camera.position.lpNorm<Eigen::Infinity>();
  return {3 << (std::clamp(doublings / 2 * 2 - 10, 4, 10) + for_paths),
          finest > 0 ? std::exp2(std::ilogb(finest)) : 0, farthest > 0 ? unit_for(farthest) : 0};
}

World build_world(const Geometry& geometry, const Detail& detail) {
  World world;
  world.unit = world_unit(geometry, detail.vantage);
  std::vector<size_t> solids;  // the model of each object
  size_t nodes = 0;
  for (size_t number = 0; number < geometry.models.size(); ++number) {
    const Model& model = geometry.models[number];
    if (lone_plane(model) != nullptr) {
      world.planes.push_back(make_plane(model, world.unit));
    } else {
      solids.push_back(number);
      if (geometry.originals[number] == number) nodes += model.expanded_size;
    }
  }

  std::vector<Built> built(geometry.models.size());
  tbb::parallel_for(size_t{0}, solids.size(), [&](size_t i) {
    if (geometry.originals[solids[i]] != solids[i]) return;
    Lowered lowered = lower(geometry.models[solids[i]], world.unit);
    build_cells(lowered, cell_budget(detail, nodes, lowered),
                static_cast<float>(detail.tolerance / world.unit));
    built[solids[i]] = {std::make_shared<const Solid>(std::move(lowered.solid)), lowered.center};
  });

  world.objects.resize(solids.size());
  std::vector<Entry> entries(solids.size());
  tbb::parallel_for(size_t{0}, solids.size(), [&](size_t i) {
    const Model& model = geometry.models[solids[i]];
    const auto& [solid, center] = built[geometry.originals[solids[i]]];
    Object& object = world.objects[i];
    object = {place(model, center, world.unit), solid, model.nodes[0].id.value_or(0)};
    if (!solid->tree.empty()) entries[i] = {world_box(object), static_cast<uint32_t>(i)};
  });

  size_t filled = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    const Solid& solid = *world.objects[i].solid;
    if (!solid.tree.empty()) entries[filled++] = entries[i];
    const double stretch = geometry.models[solids[i]].nodes[0].extent.stretch;
    world.least_slope =
        std::min(world.least_slope, static_cast<float>(1 / (stretch * solid.steepness)));
  }
  if (filled > 0) {
    world.tree.resize(2 * filled - 1);
    build_tree({entries.data(), filled}, world.tree, 0);
  }
  return world;
}

}  // namespace raylane
