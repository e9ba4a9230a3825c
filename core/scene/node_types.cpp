// Every type of node: its keys, their defaults, and the shape and box that they make.
#include "core/scene/node.h"

namespace raylane {
namespace {

using Content = decltype(Node::content);

/// Turns a primitive's lengths into floats of ordinary size; the leaf's pose scales them back.
class Ruler {
 public:
  explicit Ruler(const Vector3d& half_size)
      : unit_(unit_for(half_size.maxCoeff())), half_size_(half_size) {}

  float operator()(double length) const { return static_cast<float>(length / unit_); }
  Vec3f operator()(const Vector3d& lengths) const { return to_vec3f(lengths / unit_); }

  Leaf leaf(const Shape& shape, const Pose& pose = Pose::Identity()) const {
    return {shape, centered_box(half_size_ / unit_), pose * Eigen::Scaling(unit_), unit_};
  }

 private:
  double unit_;
  Vector3d half_size_;
};

Content read_sphere(const Fields& fields) {
  const double radius = fields.number("radius");
  const Ruler ruler(Vector3d::Constant(radius));
  return ruler.leaf(Sphere{ruler(radius)});
}

Content read_box(const Fields& fields) {
  const Vector3d half_size = fields.vector("size") / 2;
  const double rounding = fields.number("round");
  if (rounding > half_size.minCoeff())
    fields.fail("round", "expected at most half of the shortest side");
  const Ruler ruler(half_size);
  return ruler.leaf(Box{ruler(half_size.array() - rounding), ruler(rounding)});
}

Content read_cylinder(const Fields& fields) {
  const double radius = fields.number("radius");
  const double half_height = fields.number("height") / 2;
  const Ruler ruler({radius, half_height, radius});
  return ruler.leaf(Cylinder{ruler(radius), ruler(half_height)});
}

Content read_torus(const Fields& fields) {
  const double major = fields.number("major_radius");
  const double minor = fields.number("minor_radius");
  const Ruler ruler({major + minor, minor, major + minor});
  return ruler.leaf(Torus{ruler(major), ruler(minor)});
}

Content read_capsule(const Fields& fields) {
  const Vector3d axis = fields.vector("to") - fields.vector("from");
  const double half_length = axis.stableNorm() / 2;
  const double radius = fields.number("radius");
  Pose pose(Eigen::Translation3d(fields.vector("from") + axis / 2));
  if (axis.x() != 0 || axis.z() != 0) {
    const Vector3d along = axis.stableNormalized();
    const Vector3d across = along.unitOrthogonal();
    pose.linear() << across, along, across.cross(along);
  }
  const Ruler ruler({radius, half_length + radius, radius});
  return ruler.leaf(Capsule{ruler(half_length), ruler(radius)}, pose);
}

Content read_plane(const Fields& fields) {
  const Vector3d normal = fields.unit_vector("normal");
  Box3 behind = everywhere();
  for (int axis = 0; axis < 3; ++axis) {
    if (normal == Vector3d::Unit(axis)) behind.max()[axis] = 0;
    if (normal == -Vector3d::Unit(axis)) behind.min()[axis] = 0;
  }
  const Pose pose(Eigen::Translation3d(normal * -fields.number("offset")));
  return Leaf{
      .shape = HalfSpace{to_vec3f(normal), 0}, .box = behind, .pose = pose, .symmetric = false};
}

template <Group::Kind kKind> Content read_group(const Fields& fields) {
  if (fields["children"].list().empty())
    fields.fail("children", "expected at least one node, found none");
  return Group{kKind, fields.number("blend")};
}

Content read_repeat(const Fields& fields) {
  Repeat repeat{fields.vector("spacing"), fields.vector("count").cast<int>()};
  for (int axis = 0; axis < 3; ++axis) {
    if (repeat.spacing[axis] == 0) repeat.count[axis] = 1;  // the copies coincide
  }
  return repeat;
}

std::vector<NodeType> declare_node_types() {
  const Form group{
      required({"children", rules::list_of(rules::typed<node_types>()),
                "The operands, folded from the left."}),
      {"blend", rules::not_negative, "Width of the smooth join; 0 leaves a crease.", 0},
  };
  return {
      {"plane",
       "At the top level an endless two-sided sheet; in an operator, the half-space behind it.",
       {{"normal", rules::vector, "n in n·p + offset = 0, of any length.", {0, 1, 0}},
        {"offset", rules::number, "The origin's height above the plane.", 0}},
       read_plane},
      {"sphere",
       "A ball around the origin.",
       {{"radius", rules::positive, "The radius.", 1}},
       read_sphere},
      {"box",
       "A box around the origin.",
       {{"size", rules::extents, "Full extents along x, y and z.", {1, 1, 1}},
        {"round", rules::not_negative, "Radius of the edges; the outer size stays.", 0}},
       read_box},
      {"cylinder",
       "A capped cylinder along y.",
       {{"radius", rules::positive, "The radius.", 0.5},
        {"height", rules::not_negative, "The full height.", 1}},
       read_cylinder},
      {"torus",
       "A ring around y.",
       {{"major_radius", rules::not_negative, "From the centre to the middle of the tube.", 1},
        {"minor_radius", rules::positive, "Radius of the tube.", 0.25}},
       read_torus},
      {"capsule",
       "The points near a segment.",
       {{"from", rules::vector, "One end of the segment.", {0, -0.5, 0}},
        {"to", rules::vector, "The other end.", {0, 0.5, 0}},
        {"radius", rules::positive, "The radius.", 0.25}},
       read_capsule},
      {"union", "What is in any child.", group, read_group<Group::Kind::unite>},
      {"intersection", "What is in every child.", group, read_group<Group::Kind::intersect>},
      {"difference", "The first child without the others.", group,
       read_group<Group::Kind::subtract>},
      {"repeat",
       "The union of a grid of copies, centred on the origin.",
       {required({"child", rules::typed<node_types>(), "The node to copy."}),
        required({"spacing", rules::extents, "From one copy to the next along x, y and z."}),
        required({"count",
                  {.length = 3, .low = 1, .high = 1e6, .whole = true},
                  "Copies along x, y and z."})},
       read_repeat},
  };
}

}  // namespace

const std::vector<NodeType>& node_types() {
  static const std::vector<NodeType> types = [] {
    const Form common{
        required({"type", rules::text, "What the node is."}),
        {"scale", rules::positive, "Applied first.", 1},
        {"rotate", rules::vector, "Degrees about the fixed x, then y, then z axis.", {0, 0, 0}},
        {"translate", rules::vector, "Applied last.", {0, 0, 0}},
        {"material", rules::text, "A name from `materials`. Children inherit it."},
        {"id", rules::whole(0, 1 << 24), "Shows in the `id` layer. Children inherit it."},
    };
    std::vector<NodeType> declared = declare_node_types();
    for (NodeType& type : declared) type.form = type.form + common;
    return declared;
  }();
  return types;
}

}  // namespace raylane
