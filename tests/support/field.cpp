#include "tests/support/field.h"

namespace raylane::test {
namespace {

double smooth_min(double a, double b, double k) {
  const double overlap = std::max(k - std::abs(a - b), 0.0);
  return std::min(a, b) - (k > 0 ? overlap * overlap / (4 * k) : 0);
}

double norm(double a, double b) { return std::sqrt(a * a + b * b); }

/// The distance to the nearest point of a box, or from inside to its nearest face.
double box_distance(Point p, Point half) {
  const Point nearest{std::clamp(p.x, -half.x, half.x), std::clamp(p.y, -half.y, half.y),
                      std::clamp(p.z, -half.z, half.z)};
  return nearest == p ? (p.abs() - half).largest() : (p - nearest).length();
}

Field group_field(const Value& node, const std::string& type) {
  std::vector<Field> children;
  for (const Value& child : node.find("children")->list()) children.push_back(field_of(child));
  const double fold_sign = type == "union" ? 1 : -1;
  const double child_sign = type == "intersection" ? -1 : 1;
  return [=, k = number_in(node, "blend")](Point p) {
    double fold = children[0](p);
    for (size_t i = 1; i < children.size(); ++i)
      fold = fold_sign * smooth_min(fold_sign * fold, child_sign * children[i](p), k);
    return fold;
  };
}

Field repeat_field(const Value& node) {
  const Point count = point_in(node, "count");
  std::vector<Point> places;
  for (int x = 0; x < count.x; ++x) {
    for (int y = 0; y < count.y; ++y) {
      for (int z = 0; z < count.z; ++z) {
        const Point index{1.0 * x, 1.0 * y, 1.0 * z};
        places.push_back((index - (count - grey(1)) * 0.5) * point_in(node, "spacing"));
      }
    }
  }
  return [places, child = field_of(*node.find("child"))](Point p) {
    double nearest = kMiss;
    for (const Point place : places) nearest = std::min(nearest, child(p - place));
    return nearest;
  };
}

Field unmoved_field(const Value& node) {
  const std::string type = node.find("type")->text();
  const double radius = number_in(node, "radius");
  if (type == "sphere") return [=](Point p) { return p.length() - radius; };
  if (type == "plane") {
    return [n = point_in(node, "normal", {0, 1, 0}).unit(),
            offset = number_in(node, "offset")](Point p) { return n.dot(p) + offset; };
  }
  if (type == "box") {
    return [half = point_in(node, "size") * 0.5, round = number_in(node, "round")](Point p) {
      return box_distance(p, half - grey(round)) - round;
    };
  }
  if (type == "cylinder") {
    return [=, half = number_in(node, "height") / 2](Point p) {
      return box_distance({norm(p.x, p.z), p.y, 0}, {radius, half, kMiss});
    };
  }
  if (type == "torus") {
    return [major = number_in(node, "major_radius"), minor = number_in(node, "minor_radius")](
               Point p) { return norm(norm(p.x, p.z) - major, p.y) - minor; };
  }
  if (type == "capsule") {
    const Point from = point_in(node, "from");
    return [=, axis = point_in(node, "to") - from](Point p) {
      const double along = axis == Point{} ? 0 : (p - from).dot(axis) / axis.dot(axis);
      return (p - from - axis * std::clamp(along, 0.0, 1.0)).length() - radius;
    };
  }
  return type == "repeat" ? repeat_field(node) : group_field(node, type);
}

}  // namespace

Field field_of(const Value& node) {
  const Point degrees = point_in(node, "rotate");
  return [x = Point{1, 0, 0}.unrotated(degrees), y = Point{0, 1, 0}.unrotated(degrees),
          z = Point{0, 0, 1}.unrotated(degrees), shift = point_in(node, "translate"),
          scale = number_in(node, "scale", 1), field = unmoved_field(node)](Point p) {
    const Point q = (p - shift) * (1 / scale);
    return field(x * q.x + y * q.y + z * q.z) * scale;
  };
}

Point gradient(const Field& field, Point p, double step) {
  const auto slope = [&](Point axis) {
    return (field(p + axis * step) - field(p - axis * step)) / (2 * step);
  };
  return {slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})};
}

bool crosses_surface(const Field& field, const Ray& ray, double end, double slope) {
  const double side = field(ray.origin) < 0 ? -1 : 1;
  for (double t = 0; t < end;) {
    const double distance = side * field(ray.at(t));
    if (distance < -slope * t) return true;
    t += distance + 1.5 * slope * t;
  }
  return false;
}

}  // namespace raylane::test
