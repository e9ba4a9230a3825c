// Reads one top-level object, breadth first.
#include "core/document/words.h"
#include "core/scene/node.h"

namespace raylane {
namespace {

Pose rigid_motion(const Fields& fields) {
  Pose pose(Eigen::Translation3d(fields.vector("translate")));
  if (!fields.has("rotate")) return pose;
  const Vector3d degrees = fields.vector("rotate");
  for (int axis = 0; axis < 3; ++axis)
    pose.linear() = rotation(Vector3d::Unit(axis), degrees[axis]) * pose.linear();
  return pose;
}

int material_number(const Value& name, const MaterialNumbers& materials) {
  if (const auto found = materials.find(name.text()); found != materials.end())
    return found->second;
  std::vector<std::string_view> names;
  for (const auto& material : materials) names.emplace_back(material.first);
  throw Fault(name, unknown_name("material", name.text(), names));
}

}  // namespace

Model read_model(const Value& object, const MaterialNumbers& materials) {
  Model model;
  std::vector<const Value*> sources{&object};
  for (size_t index = 0; index < sources.size(); ++index) {
    const NodeType& type = type_of(*sources[index], node_types());
    const Fields fields(*sources[index], type.form);
    Node node{
        .source = sources[index], .content = type.read(fields), .scale = fields.number("scale")};
    (index == 0 ? model.placement : node.pose) = rigid_motion(fields);
    node.pose.scale(node.scale);
    if (fields.has("material")) node.material = material_number(fields["material"], materials);
    if (fields.has("id")) node.id = fields.whole("id");

    node.first_child = static_cast<uint32_t>(sources.size());
    if (fields.has("child")) sources.push_back(&fields["child"]);
    if (fields.has("children")) {
      for (const Value& child : fields["children"].list()) sources.push_back(&child);
    }
    node.child_count = static_cast<uint32_t>(sources.size()) - node.first_child;
    if (index == 0) model.nodes.reserve(sources.size());
    model.nodes.push_back(std::move(node));
  }
  for (size_t index = model.nodes.size(); index-- > 0;)
    model.nodes[index].extent = measure(model.nodes[index], model.nodes);
  return model;
}

const HalfSpace* lone_plane(const Model& model) {
  const Leaf* leaf = std::get_if<Leaf>(&model.nodes[0].content);
  return leaf != nullptr ? std::get_if<HalfSpace>(&leaf->shape) : nullptr;
}

}  // namespace raylane
