#include "tests/support/field.h"

#include <array>

#include "tests/support/distances.h"

namespace raylane::test {
namespace {

constexpr Point kUp{0, 1, 0};

double blended_min(double a, double b, double blend, double chamfer) {
  if (chamfer > 0) return std::min({a, b, (a + b - chamfer) / 2});
  const double overlap = std::max(blend - std::abs(a - b), 0.0);
  return std::min(a, b) - (blend > 0 ? overlap * overlap / (4 * blend) : 0);
}

Field group_field(const Value& node, const std::string& type, const Value& shapes) {
  std::vector<Field> children;
  for (const Value& child : node.find("children")->list())
    children.push_back(field_of(child, shapes));
  if (type == "morph") {
    return [=, amount = number_in(node, "amount")](Point p) {
      return std::lerp(children[0](p), children[1](p), amount);
    };
  }
  const double fold_sign = type == "union" ? 1 : -1;
  const double child_sign = type == "intersection" ? -1 : 1;
  return [=, blend = number_in(node, "blend"), chamfer = number_in(node, "chamfer")](Point p) {
    double fold = children[0](p);
    for (size_t i = 1; i < children.size(); ++i)
      fold = fold_sign * blended_min(fold_sign * fold, child_sign * children[i](p), blend, chamfer);
    return fold;
  };
}

Field repeat_field(const Value& node, const Field& child) {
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
  return [=](Point p) {
    double nearest = kMiss;
    for (const Point place : places) nearest = std::min(nearest, child(p - place));
    return nearest;
  };
}

Field displaced_field(const Value& node, const Field& child) {
  const bool waves = node.find("pattern") != nullptr && node.find("pattern")->text() == "waves";
  return [=, amplitude = number_in(node, "amplitude"),
          frequency = point_in(node, "frequency", grey(1)),
          octaves = static_cast<int>(number_in(node, "octaves", 1))](Point p) {
    const Point q = p * frequency * (waves ? 2 * kPi : 1);
    return child(p) - amplitude * (waves ? std::sin(q.x) * std::sin(q.y) * std::sin(q.z)
                                         : noise_at(q, octaves));
  };
}

Field warped_field(const Value& node, const std::string& type, const Field& child) {
  if (type == "mirror") {
    return [=, axes = node.find("axes")->text()](Point p) {
      for (const char axis : axes) {
        double& coordinate = axis == 'x' ? p.x : axis == 'y' ? p.y : p.z;
        coordinate = std::abs(coordinate);
      }
      return child(p);
    };
  }
  if (type == "elongate") {
    return [=, half = point_in(node, "length") * 0.5](Point p) {
      return child(p - Point{std::clamp(p.x, -half.x, half.x), std::clamp(p.y, -half.y, half.y),
                             std::clamp(p.z, -half.z, half.z)});
    };
  }
  const double rate = number_in(node, "rate");
  if (type == "twist") return [=](Point p) { return child(p.turned(kUp, -rate * p.y)); };
  if (type != "bend") throw Error("the reference has no " + type);
  return [=, radius = 180 / (kPi * std::abs(rate)), side = rate < 0 ? -1 : 1](Point p) {
    const double below_center = radius - side * p.y;
    return child({radius * std::atan2(p.x, below_center),
                  side * (radius - std::hypot(p.x, below_center)), p.z});
  };
}

Field unmoved_field(const Value& node, const Value& shapes) {
  if (Field primitive = primitive_field(node)) return primitive;
  const std::string type = node.find("type")->text();
  if (type == "instance") return field_of(*shapes.find(node.find("shape")->text()), shapes);
  if (node.find("children") != nullptr) return group_field(node, type, shapes);
  if (node.find("child") == nullptr) throw Error("the reference has no " + type);
  const Field child = field_of(*node.find("child"), shapes);
  if (type == "round")
    return [=, radius = number_in(node, "radius")](Point p) { return child(p) - radius; };
  if (type == "shell") {
    return
        [=, half = number_in(node, "thickness") / 2](Point p) { return std::abs(child(p)) - half; };
  }
  if (type == "radial") {
    return [=, count = number_in(node, "count")](Point p) {
      double nearest = kMiss;
      for (int i = 0; i < count; ++i)
        nearest = std::min(nearest, child(p.turned(kUp, 360 * i / count)));
      return nearest;
    };
  }
  if (type == "displace") return displaced_field(node, child);
  return type == "repeat" ? repeat_field(node, child) : warped_field(node, type, child);
}

using Columns = std::array<Point, 3>;

Point times(const Columns& m, Point p) { return m[0] * p.x + m[1] * p.y + m[2] * p.z; }
Point transposed_times(const Columns& m, Point p) {
  return {m[0].dot(p), m[1].dot(p), m[2].dot(p)};
}

/// By power iteration.
double largest_stretch(const Columns& m) {
  Point v{0.5, 0.7, 0.6};
  for (int i = 0; i < 300; ++i) v = transposed_times(m, times(m, v.unit())).unit();
  return times(m, v).length();
}

/// Where the node's transform takes a point, or with `weight` 0 a direction.
Point place(const Value& node, Point p, double weight) {
  p = p * point_in(node, "scale", grey(1));
  if (const Value* matrix = node.find("matrix")) {
    const auto entry = [&](int row) {
      const List& r = matrix->list()[row].list();
      return p.dot({r[0].number(), r[1].number(), r[2].number()}) + weight * r[3].number();
    };
    p = {entry(0), entry(1), entry(2)};
  }
  const Point degrees = point_in(node, "rotate");
  return p.turned({1, 0, 0}, degrees.x)
             .turned(kUp, degrees.y)
             .turned({0, 0, 1}, degrees.z)
             .turned(point_in(node, "axis", kUp).unit(), number_in(node, "angle")) +
         point_in(node, "translate") * weight;
}

}  // namespace

Field field_of(const Value& node, const Value& shapes) {
  const Columns m{place(node, {1, 0, 0}, 0), place(node, kUp, 0), place(node, {0, 0, 1}, 0)};
  const double volume = m[0].dot(m[1].cross(m[2]));
  const Columns inverse_rows{m[1].cross(m[2]) * (1 / volume), m[2].cross(m[0]) * (1 / volume),
                             m[0].cross(m[1]) * (1 / volume)};
  return [=, shift = place(node, {}, 1), scale = largest_stretch(m),
          field = unmoved_field(node, shapes)](Point p) {
    return field(transposed_times(inverse_rows, p - shift)) * scale;
  };
}

Point gradient(const Field& field, Point p, double step) {
  const auto slope = [&](Point axis) {
    return (field(p + axis * step) - field(p - axis * step)) / (2 * step);
  };
  return {slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})};
}

bool crosses_surface(const Field& field, const Ray& ray, double end, double slope,
                     double steepness) {
  const double side = field(ray.origin) < 0 ? -1 : 1;
  for (double t = 0; t < end;) {
    const double distance = side * field(ray.at(t));
    if (distance < -slope * t) return true;
    t += (distance + 1.5 * slope * t) / steepness;
  }
  return false;
}

}  // namespace raylane::test
