#include "core/nodes/globes.h"

namespace raylane {
namespace {

/// Up to this many times the size of an object, a sphere is known to 0.03% of that size.
constexpr double kDwarfing = 1000;

double size_of(const Model& model) {
  const Box3& core = model.nodes[0].extent.core;
  return core.isEmpty() ? kEndless : core.sizes().maxCoeff();
}

}  // namespace

void anchor_globes(std::vector<Model>& models) {
  if (models.empty()) return;
  const Model& smallest = *std::ranges::min_element(models, {}, size_of);
  const double size = size_of(smallest);
  if (size == kEndless) return;
  const Vector3d focus = smallest.placement * smallest.nodes[0].extent.core.center();
  for (Model& model : models) {
    Node& node = model.nodes[0];
    Leaf* leaf = std::get_if<Leaf>(&node.content);
    if (leaf == nullptr || !std::holds_alternative<Sphere>(leaf->shape) ||
        node.distortion * leaf->distortion != 1 || size_of(model) <= 2 * kDwarfing * size)
      continue;
    const Vector3d outward =
        (model.placement * node.pose * leaf->pose).inverse(Eigen::Affine) * focus;
    const double radius = leaf->box.max().x();
    if (outward.stableNorm() < radius / 2) continue;
    const Vector3d normal = outward.stableNormalized();
    leaf->shape = Globe{to_vec3f(normal), static_cast<float>(radius)};
    leaf->pose.translate(normal * radius);
    leaf->box.translate(normal * -radius);
    model.anchor = node.pose * leaf->pose.translation();
  }
}

}  // namespace raylane
