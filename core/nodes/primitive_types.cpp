// Every primitive: its keys, their defaults, and the shape and box that they make.
#include "core/nodes/profiles.h"
#include "core/nodes/ruler.h"

namespace raylane {
namespace {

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

/// Takes the y axis to the line through `from` and `to`, and the origin to their middle.
Pose along_segment(const Vector3d& from, const Vector3d& to) {
  const Vector3d axis = to - from;
  Pose pose(Eigen::Translation3d(from + axis / 2));
  if (axis.x() != 0 || axis.z() != 0) {
    const Vector3d along = axis.stableNormalized();
    const Vector3d across = along.unitOrthogonal();
    pose.linear() << across, along, across.cross(along);
  } else if (axis.y() < 0) {
    pose.linear() = Eigen::Scaling(1.0, -1.0, -1.0);
  }
  return pose;
}

Content read_capsule(const Fields& fields) {
  const double half_length = (fields.vector("to") - fields.vector("from")).stableNorm() / 2;
  const double radius = fields.number("radius");
  const Ruler ruler({radius, half_length + radius, radius});
  return ruler.leaf(Capsule{ruler(half_length), ruler(radius)},
                    along_segment(fields.vector("from"), fields.vector("to")));
}

Content read_rounded_cone(const Fields& fields) {
  const double half_length = (fields.vector("to") - fields.vector("from")).stableNorm() / 2;
  const double first = fields.number("from_radius");
  const double last = fields.number("to_radius");
  const double widest = std::max(first, last);
  if (std::abs(last - first) >= 2 * half_length) {  // one ball holds the other
    const Ruler ruler(Vector3d::Constant(widest));
    return ruler.leaf(Sphere{ruler(widest)},
                      Pose(Eigen::Translation3d(fields.vector(first > last ? "from" : "to"))));
  }
  const double growth = (last - first) / (2 * half_length);
  const Ruler ruler({widest, half_length + widest, widest});
  Leaf leaf = ruler.leaf(
      RoundedCone{ruler(half_length), ruler((first + last) / 2), static_cast<float>(growth),
                  static_cast<float>(growth / std::sqrt((1 - growth) * (1 + growth)))},
      along_segment(fields.vector("from"), fields.vector("to")));
  leaf.symmetric[1] = false;
  return leaf;
}

Content read_ellipsoid(const Fields& fields) {
  const Vector3d radii = fields.vector("radii");
  return Leaf{Sphere{1}, centered_box(Vector3d::Ones()), Pose(Eigen::Scaling(radii)),
              radii.maxCoeff(), radii.maxCoeff() / radii.minCoeff()};
}

Content read_box_frame(const Fields& fields) {
  const Vector3d half_size = fields.vector("size") / 2;
  const double thickness = fields.number("thickness");
  if (thickness > half_size.minCoeff())
    fields.fail("thickness", "expected at most half of the shortest side");
  const Ruler ruler(half_size);
  return ruler.leaf(BoxFrame{ruler.half_size(), ruler(thickness / 2)});
}

Content read_prism(const Fields& fields) {
  const int sides = fields.whole("sides");
  const double radius = fields.number("radius");
  const double half_angle = std::numbers::pi / sides;
  const Ruler ruler({radius, fields.number("height") / 2, radius});
  Leaf leaf = ruler.leaf(Prism{{static_cast<float>(sides)},
                               ruler(radius * std::cos(half_angle)),
                               ruler(radius * std::sin(half_angle)),
                               ruler.half_size().y});
  leaf.symmetric[0] = sides % 2 == 0;
  return leaf;
}

Content read_octahedron(const Fields& fields) {
  const Ruler ruler(Vector3d::Constant(fields.number("radius")));
  return ruler.leaf(Octahedron{ruler.half_size().x});
}

Content read_gyroid(const Fields& fields) {
  const double period = fields.number("period");
  const double half_thickness = fields.number("thickness") / 2 / period;
  return Leaf{.shape = Gyroid{static_cast<float>(half_thickness)},
              .box = everywhere(),
              .pose = Pose(Eigen::Scaling(period)),
              .scale = period,
              .symmetric = {}};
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
      .shape = HalfSpace{to_vec3f(normal), 0}, .box = behind, .pose = pose, .symmetric = {}};
}

}  // namespace

std::vector<NodeType> primitive_types() {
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
      {"cone",
       "A capped cone along y.",
       {{"radius", rules::positive, "Of the bottom.", 0.5},
        {"top_radius", rules::not_negative, "0 leaves a tip.", 0},
        {"height", rules::positive, "The full height.", 1}},
       read_cone},
      {"rounded_cone",
       "Two balls and the cone that touches both.",
       {{"from", rules::vector, "The centre of one ball.", {0, -0.5, 0}},
        {"to", rules::vector, "The centre of the other.", {0, 0.5, 0}},
        {"from_radius", rules::not_negative, "Radius of the first ball.", 0.4},
        {"to_radius", rules::not_negative, "Radius of the second.", 0.15}},
       read_rounded_cone},
      {"ellipsoid",
       "A ball with a radius for each axis.",
       {{"radii", {.length = 3, .low = 0, .open = true}, "Along x, y and z.", {1, 0.5, 0.5}}},
       read_ellipsoid},
      {"box_frame",
       "A square bar along each edge of a box.",
       {{"size", rules::extents, "Full outer extents along x, y and z.", {1, 1, 1}},
        {"thickness", rules::positive, "Of the bars.", 0.1}},
       read_box_frame},
      {"prism",
       "A regular prism along y, with a side that faces along x.",
       {{"sides", rules::whole(3, 1000), "The number of sides.", 6},
        {"radius", rules::positive, "From the axis to each edge.", 0.5},
        {"height", rules::not_negative, "The full height.", 1}},
       read_prism},
      {"octahedron",
       "A regular octahedron with its corners on the axes.",
       {{"radius", rules::positive, "From the centre to each corner.", 1}},
       read_octahedron},
      {"gyroid",
       "An endless curved wall that parts space into two labyrinths.",
       {{"period", rules::positive, "After which it repeats along each axis.", 1},
        {"thickness", rules::positive, "Of the wall, where it is thinnest.", 0.05}},
       read_gyroid},
      {"extrude",
       "A profile in x and y, drawn out along z.",
       {required({"profile", profile_rule(), "The figure in the plane."}),
        {"depth", rules::not_negative, "The full extent along z.", 1}},
       read_extrusion},
      {"revolve",
       "A profile in x and y, swept around y.",
       {required({"profile", profile_rule(), "The figure in the plane."}),
        {"offset", rules::not_negative, "Moves the profile away from the axis first.", 0}},
       read_revolution},
  };
}

}  // namespace raylane
