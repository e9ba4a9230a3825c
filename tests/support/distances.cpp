#include "tests/support/distances.h"

#include <vector>

namespace raylane::test {
namespace {

using Corners = std::vector<Point>;

double norm(double a, double b) { return std::sqrt(a * a + b * b); }

/// The distance to the nearest point of a box, or from inside to its nearest face.
double box_distance(Point p, Point half) {
  const Point nearest{std::clamp(p.x, -half.x, half.x), std::clamp(p.y, -half.y, half.y),
                      std::clamp(p.z, -half.z, half.z)};
  return nearest == p ? (p.abs() - half).largest() : (p - nearest).length();
}

double segment_distance(Point p, Point from, Point to) {
  const Point axis = to - from;
  const double along = axis == Point{} ? 0 : (p - from).dot(axis) / axis.dot(axis);
  return (p - from - axis * std::clamp(along, 0.0, 1.0)).length();
}

/// In z = 0. Where a polygon is to be revolved, its edges on the y axis bound nothing.
double polygon_distance(Point p, const Corners& corners, bool revolved) {
  double nearest = kMiss;
  bool inside = false;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point a = corners[i];
    const Point b = corners[(i + 1) % corners.size()];
    if (!revolved || a.x != 0 || b.x != 0) nearest = std::min(nearest, segment_distance(p, a, b));
    if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside ? -nearest : nearest;
}

Point pair_of(const Value& xy) { return {xy.list()[0].number(), xy.list()[1].number(), 0}; }

Field profile_field(const Value& profile, Point shift, bool revolved) {
  const std::string type = profile.find("type")->text();
  if (type == "circle")
    return [=, radius = number_in(profile, "radius")](Point p) {
      return (p - shift).length() - radius;
    };
  if (type == "rectangle") {
    const double round = number_in(profile, "round");
    return [=, half = pair_of(*profile.find("size")) * 0.5](Point p) {
      return box_distance(p - shift, {half.x - round, half.y - round, kMiss}) - round;
    };
  }
  Corners corners;
  for (const Value& point : profile.find("points")->list())
    corners.push_back(pair_of(point) + shift);
  return [=](Point p) { return polygon_distance(p, corners, revolved); };
}

double extruded(double profile, double beyond_cap) {
  return profile > 0 && beyond_cap > 0 ? norm(profile, beyond_cap) : std::max(profile, beyond_cap);
}

Field profiled_field(const Value& node, const std::string& type) {
  const double radius = number_in(node, "radius");
  const double top = number_in(node, "height") / 2;
  if (type == "cone") {
    const Corners outline{
        {0, -top, 0}, {radius, -top, 0}, {number_in(node, "top_radius"), top, 0}, {0, top, 0}};
    return [=](Point p) { return polygon_distance({norm(p.x, p.z), p.y, 0}, outline, true); };
  }
  if (type == "prism") {
    const double sides = number_in(node, "sides");
    Corners corners;
    for (int i = 0; i < sides; ++i)
      corners.push_back(Point{radius, 0, 0}.turned({0, 0, 1}, (i + 0.5) * 360 / sides));
    return [=](Point p) {
      return extruded(polygon_distance({p.x, p.z, 0}, corners, false), std::abs(p.y) - top);
    };
  }
  if (type == "extrude") {
    return [profile = profile_field(*node.find("profile"), {}, false),
            half = number_in(node, "depth") / 2](Point p) {
      return extruded(profile({p.x, p.y, 0}), std::abs(p.z) - half);
    };
  }
  if (type != "revolve") return {};
  return [profile = profile_field(*node.find("profile"), {number_in(node, "offset"), 0, 0}, true)](
             Point p) {
    return profile({norm(p.x, p.z), p.y, 0});
  };
}

/// The nearest of all the balls between two, by a search: the distance is convex along the way.
double hull_distance(Point p, Point from, Point to, double first, double last) {
  const auto to_ball = [&](double share) {
    return (p - from - (to - from) * share).length() - std::lerp(first, last, share);
  };
  double low = 0;
  double high = 1;
  for (int i = 0; i < 36; ++i) {
    const double middle = (low + high) / 2;
    (to_ball(middle + 1e-7) < to_ball(middle - 1e-7) ? low : high) = middle;
  }
  return to_ball(low);
}

double octahedron_distance(Point p, double radius) {
  const Point q = p.abs();
  const double excess = q.x + q.y + q.z - radius;
  const Point foot = q - grey(excess / 3);
  if (excess < 0 || (foot * -1).largest() <= 0) return excess / std::sqrt(3);
  const Point x{radius, 0, 0};
  const Point y{0, radius, 0};
  const Point z{0, 0, radius};
  return std::min(
      {segment_distance(q, x, y), segment_distance(q, y, z), segment_distance(q, z, x)});
}

double frame_distance(Point p, Point half, double thickness) {
  double nearest = kMiss;
  for (const Point along : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
    const Point across = grey(1) - along;
    nearest = std::min(nearest, box_distance(p.abs() - (half - grey(thickness / 2)) * across,
                                             half * along + across * (thickness / 2)));
  }
  return nearest;
}

/// The renderer's lattice, which is its own choice: signs from a hash of each point.
Point lattice_slope(int64_t x, int64_t y, int64_t z) {
  const auto residue = [](int64_t n) {
    return n - 2039 * std::lrint(static_cast<float>(n) * (1 / 2039.0F));
  };
  const auto key = [&](int64_t n, int square, int linear) {
    return residue(residue(n) * (residue(n) * square + linear));
  };
  const int64_t sum = key(x, 3, 1201) + key(y, 5, 1567) + key(z, 7, 877);
  const int64_t bits = residue(sum * sum);
  const auto sign = [&](int bit) { return (bits >> bit & 1) != 0 ? 1.0 : -1.0; };
  return {sign(0), sign(1), sign(2)};
}

}  // namespace

double noise_at(Point p, int octaves) {
  const auto fade = [](double s) {
    return 6 * std::pow(s, 5) - 15 * std::pow(s, 4) + 10 * s * s * s;
  };
  double sum = 0;
  double weights = 0;
  for (int octave = 0; octave < octaves; ++octave) {
    p = Point{p.dot({2, 3, 6}), p.dot({6, 2, -3}), p.dot({-3, 6, -2})} * (1.0 / 7) +
        Point{0.25, 0.625, 0.375};
    const double weight = std::exp2(-octave);
    for (int corner = 0; corner < 8; ++corner) {
      const Point at{std::floor(p.x) + (corner & 1), std::floor(p.y) + (corner >> 1 & 1),
                     std::floor(p.z) + (corner >> 2)};
      const Point near = grey(1) - (p - at).abs();
      sum += weight * fade(near.x) * fade(near.y) * fade(near.z) *
             (p - at).dot(lattice_slope(std::lround(at.x), std::lround(at.y), std::lround(at.z)));
    }
    weights += weight;
    p = p * 2;
  }
  return sum / weights / 1.5;
}

Field primitive_field(const Value& node) {
  const std::string type = node.find("type")->text();
  const double radius = number_in(node, "radius");
  const double thickness = number_in(node, "thickness");
  const Point half = point_in(node, "size") * 0.5;
  const Point from = point_in(node, "from");
  const Point to = point_in(node, "to");
  if (type == "sphere") return [=](Point p) { return p.length() - radius; };
  if (type == "plane") {
    return [n = point_in(node, "normal", {0, 1, 0}).unit(),
            offset = number_in(node, "offset")](Point p) { return n.dot(p) + offset; };
  }
  if (type == "box") {
    return [=, round = number_in(node, "round")](Point p) {
      return box_distance(p, half - grey(round)) - round;
    };
  }
  if (type == "cylinder") {
    return [=, top = number_in(node, "height") / 2](Point p) {
      return box_distance({norm(p.x, p.z), p.y, 0}, {radius, top, kMiss});
    };
  }
  if (type == "torus") {
    return [major = number_in(node, "major_radius"), minor = number_in(node, "minor_radius")](
               Point p) { return norm(norm(p.x, p.z) - major, p.y) - minor; };
  }
  if (type == "capsule") return [=](Point p) { return segment_distance(p, from, to) - radius; };
  if (type == "rounded_cone") {
    return [=, first = number_in(node, "from_radius"), last = number_in(node, "to_radius")](
               Point p) { return hull_distance(p, from, to, first, last); };
  }
  if (type == "ellipsoid") {
    return [radii = point_in(node, "radii")](Point p) {
      return ((p / radii).length() - 1) * radii.largest();
    };
  }
  if (type == "box_frame") return [=](Point p) { return frame_distance(p, half, thickness); };
  if (type == "octahedron") return [=](Point p) { return octahedron_distance(p, radius); };
  if (type == "gyroid") {
    return [=, k = 2 * kPi / number_in(node, "period")](Point p) {
      const Point q = p * k;
      const double waves = std::sin(q.x) * std::cos(q.y) + std::sin(q.y) * std::cos(q.z) +
                           std::sin(q.z) * std::cos(q.x);
      return std::abs(waves) / (k * std::sqrt(3)) - thickness / 2;
    };
  }
  return profiled_field(node, type);
}

}  // namespace raylane::test
