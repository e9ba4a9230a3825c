#include "core/nodes/read_model.h"

#include <fmt/format.h>

#include <set>

#include "core/document/words.h"
#include "core/nodes/transform.h"
#include "core/scene/description.h"

namespace raylane {
namespace {

template <class Map> auto& find_named(std::string_view what, const Value& name, Map& entries) {
  if (const auto found = entries.find(name.text()); found != entries.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const auto& entry : entries) names.emplace_back(entry.first);
  throw Fault(name, unknown_name(what, name.text(), names));
}

/// Of a tree that has not been checked yet.
size_t count_nodes(const Value& root) {
  size_t count = 0;
  for (std::vector<const Value*> pending{&root}; !pending.empty();) {
    const Value& node = *pending.back();
    pending.pop_back();
    if (node.kind() != Value::Kind::record) continue;
    if (++count > kMaxNodes) fail_too_many_nodes(root);
    if (const Value* only = node.find("child")) pending.push_back(only);
    if (const Value* children = node.find("children");
        children != nullptr && children->kind() == Value::Kind::list) {
      for (const Value& each : children->list()) pending.push_back(&each);
    }
  }
  return count;
}

/// The shapes that the model uses must be measured already.
void measure_all(Model& model) {
  size_t size = model.nodes.size();
  for (size_t index = model.nodes.size(); index-- > 0;) {
    Node& node = model.nodes[index];
    if (const auto* instance = std::get_if<Instance>(&node.content))
      size += instance->model->expanded_size;
    if (size > kMaxNodes) fail_too_many_nodes(*node.source);
    node.extent = measure(node, model.nodes);
  }
  model.expanded_size = size;
}

/// A shape on the way down a chain of instances.
struct Use {
  const std::string* name;
  Model* model;
  size_t next_node = 0;
};

[[noreturn]] void fail_cycle(const std::vector<Use>& chain, const Value& name) {
  std::string cycle;
  for (const Use& use : chain) {
    if (!cycle.empty() || *use.name == name.text()) cycle += quote(*use.name) + " -> ";
  }
  throw Fault(name, "a shape contains itself: " + shorten(cycle + quote(name.text())));
}

/// Measures each shape after those that it uses.
void measure_in_order(NamedShapes& shapes) {
  std::set<const Model*> started;
  std::vector<Use> chain;
  for (auto& [first_name, first] : shapes) {
    if (started.insert(&first).second) chain.push_back({&first_name, &first});
    while (!chain.empty()) {
      Use& use = chain.back();
      if (use.next_node == use.model->nodes.size()) {
        measure_all(*use.model);
        chain.pop_back();
        continue;
      }
      const Node& node = use.model->nodes[use.next_node++];
      const auto* instance = std::get_if<Instance>(&node.content);
      if (instance == nullptr || instance->model->expanded_size > 0) continue;
      const Value& name = *node.source->find("shape");
      if (!started.insert(instance->model).second) fail_cycle(chain, name);
      chain.push_back({&name.text(), &shapes.at(name.text())});
    }
  }
}

}  // namespace

const std::vector<NodeType>& node_types() {
  static const std::vector<NodeType> types = [] {
    const Form common =
        Form{required({"type", rules::text, "What the node is."})} + transform_form() +
        Form{{"material", rules::text, "A name from `materials`. Children inherit it."},
             {"id", rules::whole(0, 1 << 24), "Shows in the `id` layer. Children inherit it."}};
    std::vector<NodeType> declared = primitive_types();
    declared.push_back(script_type());
    std::ranges::move(operator_types(), std::back_inserter(declared));
    for (NodeType& type : declared) type.form = type.form + common;
    return declared;
  }();
  return types;
}

ModelReader::ModelReader(const Palette& palette, const Occasion& occasion, const Value& definitions,
                         NamedShapes& shapes)
    : palette_(palette), shapes_(shapes), scripts_(palette, occasion) {
  for (const auto& definition : definitions.record()) shapes[definition.first];
  for (const auto& [name, object] : definitions.record()) shapes[name] = parse(object);
  measure_in_order(shapes);
}

Model ModelReader::read(const Value& object) {
  Model model = parse(object);
  measure_all(model);
  return model;
}

/// Breadth first.
Model ModelReader::parse(const Value& object) {
  Model model;
  model.nodes.reserve(count_nodes(object));
  std::vector<const Value*> sources{&object};
  for (size_t index = 0; index < sources.size(); ++index) {
    const NodeType& type = type_of(*sources[index], node_types());
    const Fields fields(*sources[index], type.form);
    Node node{.source = sources[index], .content = type.read(fields)};
    read_deformation(fields, node);
    if (index == 0) {
      model.placement = read_rigid_motion(fields);
    } else {
      node.pose = read_rigid_motion(fields) * node.pose;
    }
    resolve_names(fields, node);

    node.first_child = static_cast<uint32_t>(sources.size());
    if (fields.has("child")) sources.push_back(&fields["child"]);
    if (fields.has("children")) {
      for (const Value& child : fields["children"].list()) sources.push_back(&child);
    }
    node.child_count = static_cast<uint32_t>(sources.size()) - node.first_child;

    model.nodes.push_back(std::move(node));
  }
  return model;
}

void ModelReader::resolve_names(const Fields& fields, Node& node) {
  if (fields.has("material"))
    node.material = find_named("material", fields["material"], palette_.numbers);
  if (fields.has("id")) node.id = fields.whole("id");
  if (auto* instance = std::get_if<Instance>(&node.content))
    instance->model = &find_named("shape", fields["shape"], shapes_);
  if (auto* displacement = std::get_if<Displacement>(&node.content);
      displacement != nullptr && fields.has("texture"))
    reliefs_.read(fields, palette_, *displacement);
  if (auto* leaf = std::get_if<Leaf>(&node.content);
      leaf != nullptr && std::holds_alternative<Scripted>(leaf->shape)) {
    scripts_.read(fields, *leaf);
    if (!fields.has("materials")) return;
    for (const Value& name : fields["materials"].list())
      leaf->materials.push_back(find_named("material", name, palette_.numbers));
  }
}

Model read_model(const Value& object) {
  const Palette palette;
  NamedShapes shapes;
  return ModelReader(palette, {}, Record{}, shapes).read(object);
}

void fail_too_many_nodes(const Value& where) {
  throw Fault(where, fmt::format("more than {} nodes, counting those of each instance", kMaxNodes));
}

const HalfSpace* lone_plane(const Model& model) {
  const Leaf* leaf = std::get_if<Leaf>(&model.nodes[0].content);
  return leaf != nullptr ? std::get_if<HalfSpace>(&leaf->shape) : nullptr;
}

}  // namespace raylane
