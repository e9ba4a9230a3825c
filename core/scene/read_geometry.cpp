// Reads a scene's objects, and finds those that can share one solid.
#include "core/nodes/globes.h"
#include "core/scene/description.h"

namespace raylane {
namespace {

/// All that an instance at the top level adds to its shape's solid.
using Variety = std::tuple<const Model*, std::array<double, 12>, std::optional<int>, bool>;

Variety variety_of(const Node& root, const Instance& instance) {
  std::array<double, 12> deformation{};
  std::copy_n(root.pose.data(), deformation.size(), deformation.begin());
  return {instance.model, deformation, root.material, root.id.has_value()};
}

}  // namespace

std::shared_ptr<const Geometry> read_geometry(const Fields& scene, const Palette& palette,
                                              const Occasion& occasion) {
  auto geometry = std::make_shared<Geometry>();
  geometry->objects = scene["objects"];
  geometry->definitions = scene["shapes"];
  ModelReader reader(palette, occasion, geometry->definitions, geometry->shapes);
  std::map<Variety, size_t> firsts;
  size_t nodes = 0;
  geometry->models.reserve(geometry->objects.list().size());
  for (const Value& object : geometry->objects.list()) {
    const size_t number = geometry->models.size();
    const Model& model = geometry->models.emplace_back(reader.read(object));
    const Node& root = model.nodes[0];
    const auto* instance = std::get_if<Instance>(&root.content);
    const size_t original = instance != nullptr
                                ? firsts.emplace(variety_of(root, *instance), number).first->second
                                : number;
    geometry->originals.push_back(original);
    nodes += original == number ? model.expanded_size : 1;
    if (nodes > kMaxNodes) fail_too_many_nodes(object);
    geometry->box.extend(transformed(model.placement, root.extent.core));
  }
  anchor_globes(geometry->models);
  geometry->uses_textures = reader.used_textures();
  if (reader.scripts().was_used()) geometry->occasion = occasion;
  geometry->sources = reader.scripts().files();
  return geometry;
}

}  // namespace raylane
