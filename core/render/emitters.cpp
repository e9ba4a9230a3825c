#include "core/render/emitters.h"

#include <bit>

#include "core/scene/sky.h"

namespace raylane {
namespace {

/// In world units. Bounces find anything larger well enough, and its bulk would not fit a float.
constexpr double kLargestEmitter = 1e9;

struct Glow {
  Box3 box;  ///< in object space
  float brightness = 0;
};

Glow glow_of(const Solid& solid, std::span<const Material> materials) {
  const auto brightness_of = [&](const Coat& coat) {
    return largest(materials[coat.material].brightest_emission);
  };
  Glow glow;
  for (const Coat& coat : solid.coats) glow.brightness = max(glow.brightness, brightness_of(coat));
  if (glow.brightness == 0) return glow;
  for (const TreeNode& node : solid.tree) {
    if (node.axis != TreeNode::kLeaf) continue;
    for (const Instruction& instruction : program_of(solid, solid.cells[node.index])) {
      if (instruction.action < kFirstPrimitiveAction) continue;
      const Primitive& primitive = solid.primitives[instruction.operand];
      if (brightness_of(solid.coats[primitive.coat]) == 0 && !picks_coats(primitive)) continue;
      const Box3 part = to_eigen(node.box).intersection(
          grown(Box3(to_eigen(primitive.center)), primitive.radius + std::abs(primitive.bias)));
      if (!part.isEmpty()) glow.box.extend(part);
    }
  }
  return glow;
}

}  // namespace

Emitters find_emitters(const View& view, std::span<const Material> materials) {
  const World& world = *view.world;
  Emitters emitters;
  emitters.boxes.resize(world.planes.size() + world.objects.size());
  std::vector<double> powers(std::bit_ceil(emitters.boxes.size()));
  size_t thing = world.planes.size();
  for (const Object& object : world.objects) {
    const Placement& placement = object.placement;
    const auto [box, brightness] = glow_of(*object.solid, materials);
    if (const Vector3d size = box.sizes(); !box.isEmpty() && size.maxCoeff() < kLargestEmitter) {
      const Vector3d center = to_eigen(placement.rotation).transpose() * box.center() +
                              to_eigen(placement.anchor - view.eye);
      emitters.boxes[thing] = {to_vec3f(center), placement.rotation, to_vec3f(size / 2)};
      powers[thing] = brightness * size.dot(Vector3d(size.y(), size.z(), size.x()));
    }
    ++thing;
  }
  emitters.sums.resize(powers.size() + 1);
  return sum_up(powers, emitters.sums) > 0 ? emitters : Emitters{};
}

}  // namespace raylane
