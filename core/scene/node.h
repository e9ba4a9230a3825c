// The tree of one top-level object, validated. It is a flat array, so that no pass recurses.
#pragma once

#include <array>
#include <map>
#include <variant>
#include <vector>

#include "core/scene/form.h"
#include "core/scene/geometry.h"
#include "simd/formulas/shapes.h"

namespace raylane {

struct Leaf {
  Shape shape;
  Box3 box;                      ///< around the shape, in its own frame
  Pose pose = Pose::Identity();  ///< from the shape's frame to the node's
  double scale = 1;              ///< of that pose
  bool symmetric = true;         ///< under mirroring of each of the shape's axes
};

struct Group {
  enum class Kind { unite, intersect, subtract };
  Kind kind;
  double blend;
};

struct Repeat {
  Vector3d spacing;
  Eigen::Vector3i count;
};

/// Where a node's field can be small. Outside `box` it is at least distance / stretch − slack.
struct Extent {
  Box3 box;
  double slack = 0;
  double stretch = 1;
  Box3 core;                        ///< around the finite parts; finite, but perhaps empty
  std::array<bool, 3> symmetric{};  ///< under mirroring of each axis

  /// Holds every point at which the field is at most `level`, for a level of 0 or more.
  Box3 enclosure(double level = 0) const {
    return box.isEmpty() ? box : grown(box, stretch * (slack + level));
  }
};

/// The material of a node that neither names nor inherits one.
constexpr int kDefaultMaterial = 0;

struct Node {
  const Value* source;
  std::variant<Leaf, Group, Repeat> content;
  Pose pose = Pose::Identity();  ///< to the parent's space
  double scale = 1;              ///< of that pose
  std::optional<int> material{};
  std::optional<int> id{};
  uint32_t first_child = 0, child_count = 0;
  Extent extent{};  ///< in the parent's space
};

struct Model {
  /// Parents come before their children. The root's rotation and translation are in `placement`.
  std::vector<Node> nodes;
  Pose placement;
};

struct NodeType {
  std::string_view name;
  std::string_view help;
  Form form;
  decltype(Node::content) (*read)(const Fields&);
};

const std::vector<NodeType>& node_types();

using MaterialNumbers = std::map<std::string, int, std::less<>>;

Model read_model(const Value& object, const MaterialNumbers& materials);

/// From the node's content and its children's extents.
Extent measure(const Node& node, const std::vector<Node>& nodes);

/// The plane of a model that is one plane and nothing else; null for any other.
const HalfSpace* lone_plane(const Model& model);

}  // namespace raylane
