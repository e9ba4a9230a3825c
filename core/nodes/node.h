// The tree of one object or named shape, validated. It is a flat array, so that no pass recurses.
#pragma once

#include <array>
#include <memory>
#include <variant>
#include <vector>

#include "core/document/form.h"
#include "core/nodes/geometry.h"
#include "simd/formulas/shapes.h"

namespace raylane {

struct Model;

/// Whether mirroring each axis changes nothing.
using Symmetry = std::array<bool, 3>;

struct Leaf {
  Shape shape;
  Box3 box;                      ///< around the shape, in its own frame
  Pose pose = Pose::Identity();  ///< from the shape's frame to the node's
  double scale = 1;              ///< the most that this pose stretches a length
  double distortion = 1;         ///< that, divided by the least
  Symmetry symmetric{true, true, true};
  std::shared_ptr<const void> storage{};  ///< what the shape points into
  std::vector<int> materials{};           ///< among which GLSL picks
};

struct Group {
  enum class Kind { unite, intersect, subtract };
  Kind kind;
  double blend;
  bool chamfered = false;
};

struct Morph {
  double amount;
};

/// Moves the surface outward, or else to both sides.
struct Offset {
  double distance;
  bool hollow;
};

/// Moves the surface outward by amplitude·relief(frame·p), where the relief is at most 1 in size.
struct Displacement {
  Shape relief;
  double amplitude;
  Pose frame;
  std::shared_ptr<const void> storage{};
};

struct Repeat {
  Vector3d spacing;
  Vector3d count;  ///< whole, or endless
};

struct RadialRepeat {
  int count;
};

struct Mirroring {
  Symmetry axes;
};

struct Elongating {
  Vector3d half_length;
};

struct Twisting {
  double rate;  ///< in radians for each unit of height
};

struct Bending {
  double curvature;
};

/// A named shape.
struct Instance {
  const Model* model = nullptr;
};

using Content = std::variant<Leaf, Group, Morph, Offset, Displacement, Repeat, RadialRepeat,
                             Mirroring, Elongating, Twisting, Bending, Instance>;

/// Where a node's field can be small. Outside `box` it is at least distance / stretch − slack.
struct Extent {
  Box3 box;
  double slack = 0;
  double stretch = 1;
  Box3 core;  ///< around the finite parts; finite, but perhaps empty
  Symmetry symmetric{};
  double depth = 0;       ///< the field is nowhere below minus this
  double distortion = 1;  ///< about the most by which the field overstates a distance

  /// Holds every point at which the field is at most `level`, for a level of 0 or more.
  Box3 enclosure(double level = 0) const {
    return box.isEmpty() ? box : grown(box, stretch * (slack + level));
  }
};

/// The material of a node that neither names nor inherits one.
constexpr int kDefaultMaterial = 0;

struct Node {
  const Value* source;
  Content content;
  Pose pose = Pose::Identity();  ///< to the parent's space
  double scale = 1;              ///< the most that this pose stretches a length
  double distortion = 1;         ///< that, divided by the least
  std::optional<int> material{};
  std::optional<int> id{};
  uint32_t first_child = 0, child_count = 0;
  Extent extent{};  ///< in the parent's space
};

struct Model {
  /// Parents come before their children. The root's rotation and translation are in `placement`.
  std::vector<Node> nodes;
  Pose placement;
  std::optional<Vector3d> anchor{};  ///< where floats are finest; by default its middle
  size_t expanded_size = 0;          ///< the number of nodes, with those of every instance
};

struct NodeType {
  std::string_view name;
  std::string_view help;
  Form form;
  Content (*read)(const Fields&);
};

/// The primitives and the operators, each with the keys that all nodes have.
const std::vector<NodeType>& node_types();
std::vector<NodeType> primitive_types();
std::vector<NodeType> operator_types();

/// In the node's own space, from its children's extents. Throws a Fault for a child that does not
/// suit the node.
Extent measure_content(const Node& node, const std::vector<Node>& nodes);
/// In its parent's space.
Extent measure(const Node& node, const std::vector<Node>& nodes);

/// The plane of a model that is one plane and nothing else; null for any other.
const HalfSpace* lone_plane(const Model& model);

}  // namespace raylane
