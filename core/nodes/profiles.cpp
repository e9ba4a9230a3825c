#include "core/nodes/profiles.h"

#include <fmt/format.h>

#include "core/nodes/ruler.h"

namespace raylane {
namespace {

constexpr size_t kMaxCorners = 4096;

/// A polygon, or with no corners a rounded rectangle. It lies in z = 0.
struct Profile {
  Box3 box;
  double rounding = 0;
  std::vector<Vector3d> corners{};
};

Profile read_circle(const Fields& fields) {
  const double radius = fields.number("radius");
  return {centered_box({radius, radius, 0}), radius};
}

Profile read_rectangle(const Fields& fields) {
  const Vector3d half_size(fields.component("size", 0) / 2, fields.component("size", 1) / 2, 0);
  if (fields.number("round") > half_size.head<2>().minCoeff())
    fields.fail("round", "expected at most half of the shorter side");
  return {centered_box(half_size), fields.number("round")};
}

Profile polygon_through(std::vector<Vector3d> corners) {
  Box3 box;
  for (const Vector3d& corner : corners) box.extend(corner);
  return {box, 0, std::move(corners)};
}

Profile read_polygon(const Fields& fields) {
  const List& points = fields["points"].list();
  if (points.size() < 3 || points.size() > kMaxCorners) {
    fields.fail("points",
                fmt::format("expected 3 to {} points, found {}", kMaxCorners, points.size()));
  }
  std::vector<Vector3d> corners;
  for (const Value& point : points) {
    check(point, {.length = 2});
    corners.emplace_back(point.list()[0].number(), point.list()[1].number(), 0);
  }
  Profile profile = polygon_through(std::move(corners));
  if (profile.box.sizes().head<2>().minCoeff() == 0)
    fields.fail("points", "expected points that enclose an area");
  return profile;
}

struct ProfileType {
  std::string_view name, help;
  Form form;
  Profile (*read)(const Fields&);
};

const std::vector<ProfileType>& profile_types() {
  static const Key type = required({"type", rules::text, "What the profile is."});
  static const std::vector<ProfileType> types{
      {"circle",
       "A disc around the origin.",
       {type, {"radius", rules::positive, "The radius.", 0.5}},
       read_circle},
      {"rectangle",
       "A rectangle around the origin.",
       {type,
        {"size", {.length = 2, .low = 0}, "The full width and height.", {1, 1}},
        {"round", rules::not_negative, "Radius of the corners; the outer size stays.", 0}},
       read_rectangle},
      {"polygon",
       "What an odd number of edges enclose.",
       {type, required({"points", rules::list_of({.length = 2}), "The corners, in either order."})},
       read_polygon},
  };
  return types;
}

Profile read_profile(const Value& object) {
  const ProfileType& type = type_of(object, profile_types());
  return type.read(Fields(object, type.form));
}

Rectangle make_rectangle(const Profile& profile, double center_x, const Ruler& ruler) {
  const Vec3f inner = ruler((profile.box.sizes() / 2).array() - profile.rounding);
  return {ruler(center_x), inner.x, inner.y, ruler(profile.rounding)};
}

/// A solid of a polygon, moved by `shift`.
template <class Solid>
Leaf polygon_leaf(const Profile& profile, const Vector3d& shift, const Ruler& ruler,
                  const Pose& pose) {
  const auto edges = std::make_shared<std::vector<Edge>>();
  for (size_t i = 0; i < profile.corners.size(); ++i) {
    Vec3f from = ruler(profile.corners[i] + shift);
    Vec3f to = ruler(profile.corners[(i + 1) % profile.corners.size()] + shift);
    // An edge on the axis of a revolution lies inside the solid.
    const bool on_axis = std::derived_from<Solid, Revolved<Polygon>> && from.x == 0 && to.x == 0;
    const Vector3d along = to_eigen(to) - to_eigen(from);
    if (on_axis || along.isZero(0)) continue;
    const bool reversed = along.y() < 0 || (along.y() == 0 && along.x() > 0);
    if (reversed) std::swap(from, to);
    const Vec3f unit = to_vec3f(along.normalized() * (reversed ? -1 : 1));
    edges->push_back({(from.x + to.x) / 2, (from.y + to.y) / 2, unit.x, unit.y,
                      static_cast<float>(along.norm() / 2), from.y, to.y});
  }
  Solid solid{};
  solid.profile = {*edges};
  solid.half_size = ruler.half_size();
  Leaf leaf = ruler.leaf(solid, pose);
  const bool revolved = !std::is_same_v<Solid, Extruded<Polygon>>;
  leaf.symmetric = {revolved, false, true};
  leaf.storage = edges;
  return leaf;
}

template <class Solid> Leaf revolve_polygon(const Profile& profile, double offset) {
  const double radius = profile.box.max().x() + offset;
  const double height = profile.box.center().y();
  const Ruler ruler({radius, profile.box.sizes().y() / 2, radius});
  return polygon_leaf<Solid>(profile, {offset, -height, 0}, ruler,
                             Pose(Eigen::Translation3d(0, height, 0)));
}

}  // namespace

Rule profile_rule() { return rules::typed<profile_types>(); }

Content read_extrusion(const Fields& fields) {
  const Profile profile = read_profile(fields["profile"]);
  const Ruler ruler((profile.box.sizes() + Vector3d::UnitZ() * fields.number("depth")) / 2);
  if (profile.corners.empty())
    return ruler.leaf(Extruded<Rectangle>{make_rectangle(profile, 0, ruler), ruler.half_size()});
  return polygon_leaf<Extruded<Polygon>>(profile, -profile.box.center(), ruler,
                                         Pose(Eigen::Translation3d(profile.box.center())));
}

Content read_revolution(const Fields& fields) {
  Profile profile = read_profile(fields["profile"]);
  double offset = fields.number("offset");
  const double innermost = profile.box.min().x() + offset;
  if (!profile.corners.empty()) {
    if (innermost < 0)
      fields.fail("profile", fmt::format("expected x + offset ≥ 0, found {}", innermost));
    return revolve_polygon<Revolved<Polygon>>(profile, offset);
  }
  const double radius = profile.box.max().x() + offset;
  const Ruler ruler({radius, profile.box.max().y(), radius});
  if (innermost <= 0 && profile.rounding == 0) {  // a cylinder, with no side near the axis
    profile.box = centered_box({radius, profile.box.max().y(), 0});
    offset = 0;
  }
  return ruler.leaf(Revolved<Rectangle>{make_rectangle(profile, offset, ruler), ruler.half_size()});
}

Content read_cone(const Fields& fields) {
  const double top = fields.number("height") / 2;
  return revolve_polygon<Cone>(polygon_through({{0, -top, 0},
                                                {fields.number("radius"), -top, 0},
                                                {fields.number("top_radius"), top, 0},
                                                {0, top, 0}}),
                               0);
}

}  // namespace raylane
