// Random nodes for property tests. A seed gives the same tree everywhere.
#pragma once

#include <random>

#include "tests/support/point.h"

namespace raylane::test {

class Trees {
 public:
  static constexpr double kWidestBlend = 0.5;

  explicit Trees(unsigned seed) : random_(seed) {}

  /// In hundredths, so that a failing tree is short to print.
  double number(double low, double high) {
    return std::round(100 * (low + (high - low) * static_cast<double>(random_()) / 0x1p32)) / 100;
  }
  Point point(double low, double high) {
    return {number(low, high), number(low, high), number(low, high)};
  }

  /// A finite solid within a few units of the origin. It may be empty.
  Value tree(int depth) {
    Record node = depth == 0 || one_in(6) ? leaf() : one_in(4) ? repeat(depth) : group(depth);
    if (one_in(3)) node.emplace_back("scale", number(0.6, 1.3));
    if (one_in(2))
      node.emplace_back("rotate", (one_in(4) ? Point{0, 90, 180} : point(-180, 180)).value());
    if (!one_in(4)) node.emplace_back("translate", point(-0.5, 0.5).value());
    return node;
  }

  /// Many small parts in one smooth union.
  Value chain(int length) {
    List parts;
    for (int i = 0; i < length; ++i)
      parts.push_back(Value(leaf()).with("/scale", 0.3).with("/translate", point(-1, 1).value()));
    return Record{{"type", "union"}, {"blend", number(0.1, kWidestBlend)}, {"children", parts}};
  }

 protected:
  int below(size_t count) { return static_cast<int>(random_() % count); }
  bool one_in(unsigned count) { return below(count) == 0; }

 private:
  Record leaf() {
    const double radius = number(0.3, 0.8);
    switch (random_() % 5) {
      case 0: return {{"type", "sphere"}, {"radius", radius}};
      case 1: return {{"type", "cylinder"}, {"radius", radius}, {"height", number(0.1, 2)}};
      case 2:
        return {{"type", "torus"}, {"major_radius", radius}, {"minor_radius", number(0.05, 0.4)}};
      case 3:
        return {{"type", "box"},
                {"size", point(0.3, 1.6).value()},
                {"round", one_in(2) ? 0 : number(0, 0.15)}};
      default:
        return {{"type", "capsule"},
                {"from", point(-0.8, 0.8).value()},
                {"to", point(-0.8, 0.8).value()},
                {"radius", radius / 2}};
    }
  }

  Record group(int depth) {
    const char* type = one_in(2) ? "union" : one_in(3) ? "intersection" : "difference";
    List children{tree(depth - 1), tree(depth - 1)};
    if (one_in(2)) children.push_back(tree(depth - 1));
    if (type != std::string_view("union") && one_in(3)) {
      children.emplace_back(Record{
          {"type", "plane"}, {"normal", point(0.1, 1).value()}, {"offset", number(-0.4, 0.4)}});
    }
    return {
        {"type", type}, {"blend", one_in(3) ? 0 : number(0, kWidestBlend)}, {"children", children}};
  }

  Record repeat(int depth) {
    const Point count{1.0 + random_() % 5, 1.0 + random_() % 2, one_in(4) ? 2.0 : 1.0};
    return {{"type", "repeat"},
            {"spacing", point(0.5, 1.8).value()},
            {"count", count.value()},
            {"child", tree(depth / 2)}};
  }

  std::mt19937 random_;
};

}  // namespace raylane::test
