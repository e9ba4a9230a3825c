// The tests' own vector algebra, in double precision. It shares no code with the renderer.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <raylane/value.hpp>

namespace raylane::test {

constexpr double kPi = std::numbers::pi;
constexpr double kMiss = std::numeric_limits<double>::infinity();

/// A point, a direction or a colour.
struct Point {
  double x = 0, y = 0, z = 0;

  Point operator+(Point b) const { return {x + b.x, y + b.y, z + b.z}; }
  Point operator-(Point b) const { return {x - b.x, y - b.y, z - b.z}; }
  Point operator*(Point b) const { return {x * b.x, y * b.y, z * b.z}; }
  Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  Point operator/(Point b) const { return {x / b.x, y / b.y, z / b.z}; }
  bool operator==(const Point&) const = default;

  double dot(Point b) const { return x * b.x + y * b.y + z * b.z; }
  Point cross(Point b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  double length() const { return std::sqrt(dot(*this)); }
  Point unit() const { return *this * (1 / length()); }
  Point abs() const { return {std::abs(x), std::abs(y), std::abs(z)}; }
  double largest() const { return std::max({x, y, z}); }
  /// False for a NaN.
  bool near(Point b, double tolerance) const { return (*this - b).length() <= tolerance; }
  /// Anticlockwise about a unit axis, by Rodrigues' formula.
  Point turned(Point axis, double degrees) const {
    const double angle = degrees * kPi / 180;
    return *this * std::cos(angle) + axis.cross(*this) * std::sin(angle) +
           axis * (axis.dot(*this) * (1 - std::cos(angle)));
  }
  /// Undoes a node's `rotate`.
  Point unrotated(Point degrees) const {
    return turned({0, 0, 1}, -degrees.z)
        .turned({0, 1, 0}, -degrees.y)
        .turned({1, 0, 0}, -degrees.x);
  }
  Value value() const { return {x, y, z}; }
};

inline Point grey(double level) { return {level, level, level}; }

struct Ray {
  Point origin, direction;

  Point at(double t) const { return origin + direction * t; }
};

inline double number_in(const Value& object, std::string_view key, double fallback = 0) {
  const Value* given = object.find(key);
  return given != nullptr ? given->number() : fallback;
}

inline Point point_in(const Value& object, std::string_view key, Point fallback = {}) {
  const Value* given = object.find(key);
  if (given == nullptr) return fallback;
  if (given->kind() == Value::Kind::number) return grey(given->number());
  const List& xyz = given->list();
  return {xyz[0].number(), xyz[1].number(), xyz[2].number()};
}

}  // namespace raylane::test
