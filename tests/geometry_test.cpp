// Primitives, operators, transforms and repeats, against the reference field.
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const List kPrimitives = json(R"([
  {"type": "sphere", "radius": 1.3},
  {"type": "box", "size": [2.2, 1.1, 1.7]},
  {"type": "box", "size": [2.2, 1.1, 1.7], "round": 0.4},
  {"type": "cylinder", "radius": 0.9, "height": 1.9},
  {"type": "torus", "major_radius": 1.2, "minor_radius": 0.35},
  {"type": "capsule", "from": [-1, -0.4, 0.3], "to": [0.8, 0.9, -0.5], "radius": 0.45},
  {"type": "capsule", "from": [0.3, 1, 0], "to": [0.3, -0.5, 0], "radius": 0.45},
  {"type": "capsule", "from": [0.3, 0.2, 0], "to": [0.3, 0.2, 0], "radius": 0.8},
  {"type": "plane", "normal": [0.4, 2, -0.6], "offset": 0.7}
])")
                             .list();

Value moved(const Value& node) {
  return node.with("/scale", 0.8).with("/rotate", {25, -50, 15}).with("/translate", {0.4, -0.3, 0});
}

Value group(const char* type, double blend, const List& children) {
  return Record{{"type", type}, {"blend", blend}, {"children", children}};
}

Value repeat(const Value& child, Point spacing, Point count) {
  return Record{
      {"type", "repeat"}, {"child", child}, {"spacing", spacing.value()}, {"count", count.value()}};
}

Value ball(double radius, Point place = {}) {
  return Record{{"type", "sphere"}, {"radius", radius}, {"translate", place.value()}};
}

TEST_CASE("each primitive has its surface, as it is and when scaled, turned and moved") {
  for (const Value& primitive : kPrimitives) {
    check_surface(stage(primitive));
    check_surface(stage(moved(primitive)));
  }
}

TEST_CASE("each operator folds from the left, with and without a blend") {
  const List children{kPrimitives[1], moved(kPrimitives[0]), kPrimitives[3].with("/scale", 0.7)};
  for (const char* type : {"union", "intersection", "difference"}) {
    for (const double blend : {0.0, 0.15, 0.5}) {
      check_surface(stage(group(type, blend, children)));
      check_surface(stage(moved(group(type, blend, children))));
    }
    check_surface(stage(group(type, 0.3, List(1, kPrimitives[4]))));
  }
}

TEST_CASE("operators nest inside a cutter") {
  const Value cutter = group("difference", 0.2, {ball(1, {0.4, 0.5, 0.6}), kPrimitives[4]});
  check_surface(stage(group("difference", 0.1, {kPrimitives[1], moved(cutter)})));
}

TEST_CASE("the nearest of several objects wins") {
  List objects;
  for (size_t i = 0; i < kPrimitives.size(); ++i) {
    const auto angle = static_cast<double>(i);
    objects.push_back(
        kPrimitives[i]
            .with("/scale", 0.5)
            .with("/translate", {1.3 * std::cos(angle), 0.05 * angle, 1.3 * std::sin(angle)}));
  }
  check_surface(stage(objects));
}

TEST_CASE("a repeat equals the union of all its copies") {
  const Point spacing{0.7, 0.9, 0.8};
  const Value rod = json(R"({"type": "box", "size": [1.9, 0.15, 0.2], "rotate": [0, 20, 35]})");
  const List children{ball(0.25), ball(0.2, {0.3, -0.6, 0.25}), ball(0.5), rod};
  for (const Value& child : children) {
    for (const Point count : {Point{4, 2, 3}, Point{9, 1, 1}}) {
      check_surface(stage(repeat(child, spacing, count)));
      check_surface(stage(moved(repeat(child, spacing, count))));
    }
  }
  check_surface(stage(repeat(ball(0.3), {1, 0, 0}, {3, 2, 2})));
}

TEST_CASE("a blend feels every copy of a repeat") {
  for (const Value& child : {ball(0.2), ball(0.15, {0.25, 0.1, 0})}) {
    const Value grid = repeat(child, {0.6, 1, 0.6}, {7, 1, 3}).with("/translate", {0, 0.4, 0});
    for (const char* type : {"union", "difference", "intersection"})
      check_surface(stage(group(type, 0.3, {kPrimitives[1], grid})));
  }
}

TEST_CASE("repeats nest") {
  const Value row = repeat(ball(0.12, {0.05, 0.1, 0}), {0.3, 0, 0}, {4, 1, 1});
  check_surface(stage(repeat(row, {1.5, 0.7, 1}, {2, 3, 2})));
  check_surface(stage(repeat(repeat(moved(row), {0, 0.5, 0}, {1, 3, 1}), {1.1, 0, 1}, {3, 1, 2})));
}

TEST_CASE("a million copies a side look like the few that are in view") {
  const Record from_above{{"/camera/position", {0.3, 5, 1}}};
  const auto view = [&](double count) {
    return pixels_of(stage(repeat(ball(0.3), {1, 0, 1}, {count, 1, count}), from_above));
  };
  CHECK(share_different(view(1e6), view(20)) < 0.005);
}

TEST_CASE("inside an operator a plane is an endless half-space") {
  const Value ground = json(R"({"type": "plane", "offset": 0.5})");
  const Value& slope = kPrimitives.back();
  const Value wall = json(R"({"type": "plane", "normal": [1, 0, 0]})");
  for (const double blend : {0.0, 0.4}) {
    check_surface(stage(group("union", blend, {ground, ball(0.8)})));
    check_surface(stage(group("union", blend, {ground, slope})));
    check_surface(stage(group("difference", blend, {slope, ball(1.2)})));
    check_surface(stage(group("difference", blend, {ball(1.4), slope})));
    check_surface(stage(group("intersection", blend, {ball(1.4), moved(ground)})));
    check_surface(stage(group("intersection", blend, {ground, wall})));
    check_surface(
        stage(group("union", blend, {ground, ball(0.8)}), {{"/camera/position", {0, 0.3, 5}}}));
  }
  const Value slab = group("difference", 0, {wall, wall.with("/offset", 0.2)});
  check_surface(stage(repeat(slab, {0.8, 0, 0}, {3, 1, 1})));
}

TEST_CASE("a top-level plane has two sides and no far limit") {
  for (const double height : {-2.0, 1e-3, 1e9}) {
    const Scene scene = stage(json(R"({"type": "plane"})"), {{"/camera/position", {0, height, 0}},
                                                             {"/camera/look_at", {0, height, -1}}});
    check_pixels(scene, [&](const Pixel& pixel) {
      const double t = -height / pixel.ray.direction.y;  // the middle row is parallel
      if (!(t > 0 && t < kMiss)) return !pixel.hit();
      return std::abs(pixel.depth / t - 1) < 1e-5 &&
             pixel.normal == Point{0, height > 0 ? 1. : -1., 0};
    });
  }
}

TEST_CASE("a camera inside a solid sees the inner wall") {
  const Record inside{{"/camera/position", {0.1, 0.2, 0.3}}};
  for (const Value& solid : {kPrimitives[0], kPrimitives[1], kPrimitives[3],
                             group("union", 0.5, {ball(1), ball(0.7, {-0.5, -0.5, -1})})}) {
    check_surface(stage(solid, inside));
    check_pixels(stage(solid, inside), [](const Pixel& pixel) { return pixel.color.x > 0.1; });
  }
}

TEST_CASE("a box's face has the face's normal") {
  check_pixels(stage(kPrimitives[1], {{"/camera/position", {0, 0, 5}}}), [](const Pixel& pixel) {
    return !pixel.hit() || pixel.normal.near({0, 0, 1}, 1e-6);
  });
}

TEST_CASE("a scene with nothing to hit shows the background") {
  const Value nothing = group("intersection", 0, {ball(0.5, {-1, 0, 0}), ball(0.5, {1, 0, 0})});
  for (const Value& objects : {nothing, Value(List{})}) {
    const std::vector<Pixel> pixels = pixels_of(stage(objects, {{"/background", {0.5, 1, 2}}}));
    CHECK(std::ranges::all_of(pixels, [](const Pixel& pixel) {
      return !pixel.hit() && pixel.color == Point{0.5, 1, 2};
    }));
  }
}

TEST_CASE("operators nest fifty thousand deep") {
  constexpr int kDepth = 50'000;
  std::string text;
  for (int level = 0; level < kDepth; ++level)
    text += R"({"type": "union", "translate": [1e-5, 0, 0], "children": [)";
  text += R"({"type": "sphere"})";
  for (int level = 0; level < kDepth; ++level) text += "]}";
  CHECK(share_different(pixels_of(stage(json(text))), pixels_of(stage(ball(1, {0.5, 0, 0})))) <
        0.002);
}

TEST_CASE("a deep tree with an operand at every level has its surface") {
  Value tree = ball(0.3);
  for (int level = 0; level < 150; ++level) {
    const Value bead = ball(0.2, Point{1.2, level / 75.0 - 1, 0}.turned({0, 1, 0}, 23 * level));
    tree =
        level % 5 == 4 ? group("difference", 0, {tree, bead}) : group("union", 0.1, {bead, tree});
  }
  check_surface(stage(tree));
}

TEST_CASE("a hole in a level endless ground stays open") {
  const Value ground = json(R"({"type": "plane", "offset": 1})");
  check_surface(stage(group("difference", 0, {ground, ball(1.5)})));
}

}  // namespace
}  // namespace raylane::test
