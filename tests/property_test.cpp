// Random trees against the reference field.
#include "core/accelerate/prune.h"
#include "core/lower/lower.h"
#include "tests/support/field.h"
#include "tests/support/pixels.h"
#include "tests/support/trees.h"

namespace raylane::test {
namespace {

Value random_tree(Trees& trees, unsigned seed) {
  return seed % 8 == 0 ? trees.chain(40) : trees.tree(3);
}

Vector3d eigen(Point p) { return {p.x, p.y, p.z}; }

/// A point of the surface between two points on opposite sides of it.
Point bisect(const Field& field, Point inside, Point outside) {
  for (int i = 0; i < 30; ++i) {
    const Point middle = (inside + outside) * 0.5;
    (field(middle) < 0 ? inside : outside) = middle;
  }
  return inside;
}

std::vector<Point> surface_points(const Field& field, Trees& trees, size_t wanted) {
  std::vector<Point> points;
  for (int attempt = 0; attempt < 1000 && points.size() < wanted; ++attempt) {
    const Point p = trees.point(-1.5, 1.5);
    if (field(p) < 0)
      points.push_back(bisect(field, p, (trees.point(-1, 1) + grey(1e-3)).unit() * 50));
  }
  return points;
}

Vec3f in_space(const Solid& solid, int32_t space, const Vec3f& p) {
  if (space == kObjectSpace) return p;
  const Warp& warp = solid.warps[space];
  return warp.fold(warp.frame(in_space(solid, warp.parent, p)));
}

float evaluate(const Solid& solid, const Expression& expression, const Vec3f& p) {
  std::vector<float> values;
  for (const Term& term : expression) {
    if (term.is_primitive()) {
      const Primitive& primitive = solid.primitives[term.index];
      const Vec3f q = primitive.frame(in_space(solid, primitive.space, p));
      values.push_back(primitive.gain *
                       std::visit([&](const auto& shape) { return shape(q); }, primitive.shape));
    } else {
      values.push_back(combine(term.combine, values[term.index], values.back(), term.blend));
    }
  }
  return values.back();
}

TEST_CASE("an extent encloses the surface, and every level above it") {
  size_t tried = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Trees trees(seed);
    const Value tree = random_tree(trees, seed);
    const Model model = read_model(tree, {});
    const Field field = field_of(tree);
    for (const double level : {0.0, 0.3}) {
      const Box3 box = grown(model.nodes[0].extent.enclosure(level), 1e-6);
      int outside = 0;
      for (const Point p : surface_points([&](Point q) { return field(q) - level; }, trees, 20)) {
        outside += box.contains(model.placement.inverse(Eigen::Affine) * eigen(p)) ? 0 : 1;
        ++tried;
      }
      CHECK_MESSAGE(outside == 0, "level ", level, " of ", tree.json());
    }
  }
  CHECK(tried > 5000);
}

TEST_CASE("pruning keeps the sign and the surface within its box") {
  // Scales can widen a blend, and floats round.
  constexpr double kAlwaysAllowed = kBlendError * 2 * Trees::kWidestBlend + 1e-5;
  float tolerance = 0;
  SUBCASE("as for queries") {}
  SUBCASE("as for a camera nearby") { tolerance = 0x1p-12F; }
  SUBCASE("as for a camera far off") { tolerance = 0x1p-8F; }
  const double allowed = std::max<double>(kAlwaysAllowed, tolerance);
  size_t kept = 0;
  size_t whole = 0;

  for (unsigned seed = 0; seed < 200; ++seed) {
    Trees trees(seed);
    const Value tree =
        random_tree(trees, seed).with("/rotate", {0, 0, 0}).with("/translate", {0, 0, 0});
    const Lowered lowered = lower(read_model(tree, {}), 1);
    const Field field = field_of(tree);
    const auto local = [&](Point p) { return to_vec3f(eigen(p) - lowered.center); };
    int failures = 0;
    for (const Point surface : surface_points(field, trees, 10)) {
      const Point half = trees.point(0.02, 0.5) * trees.number(0.1, 1);
      const Point center = surface + half * trees.point(-0.95, 0.95);
      const Bounds box{local(center - half), local(center + half)};
      const Expression pruned = prune(lowered.solid, lowered.expression, {&box, 1}, tolerance)[0];
      REQUIRE_MESSAGE(!pruned.empty(), tree.json());
      kept += pruned.size();
      whole += lowered.expression.size();
      failures += std::abs(evaluate(lowered.solid, pruned, local(surface))) <= allowed ? 0 : 1;
      for (int i = 0; i < 15; ++i) {
        const Point p = center + half * trees.point(-1, 1);
        const bool same_sign = (evaluate(lowered.solid, pruned, local(p)) < 0) == (field(p) < 0);
        failures += same_sign || std::abs(field(p)) <= allowed ? 0 : 1;
      }
    }
    CHECK_MESSAGE(failures == 0, tree.json());
  }
  CHECK(kept < whole / 2);
}

/// Calls `check` with each tree in a range of seeds that is not empty.
void for_solid_trees(unsigned first, unsigned count,
                     const std::function<void(const Value&, Trees&)>& check) {
  unsigned solid = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    Trees trees(seed);
    const Value tree = random_tree(trees, seed);
    if (surface_points(field_of(tree), trees, 3).size() < 3) continue;
    ++solid;
    check(tree, trees);
  }
  CHECK(solid > count / 2);
}

TEST_CASE("random trees render their true surface, with and without pruning") {
  for_solid_trees(1000, 60, [](const Value& tree, Trees&) {
    const Scene scene = stage(tree);
    check_surface(scene);
    CHECK_MESSAGE(share_different(pixels_of(scene), pixels_of(scene, "auto", false)) < 0.003,
                  tree.json());
  });
}

TEST_CASE("random trees keep their surface in a large image, which earns more cells") {
  for_solid_trees(2000, 10, [](const Value& tree, Trees&) {
    check_surface(stage(tree, {{"/image/width", 800}, {"/image/height", 700}}));
  });
}

TEST_CASE("random trees have their surface from close by and from within") {
  for_solid_trees(3000, 30, [](const Value& tree, Trees& trees) {
    const Point target = surface_points(field_of(tree), trees, 1).at(0);
    check_surface(stage(tree, {{"/camera/position", (target + trees.point(-0.4, 0.4)).value()},
                               {"/camera/look_at", target.value()},
                               {"/camera/fov", 100}}));
  });
}

TEST_CASE("random trees cast their true shadows") {
  for_solid_trees(4000, 30, [](const Value& tree, Trees& trees) {
    const Point toward = (trees.point(-1, 1) + Point{0, 1.2, 0}).unit();
    const Value sun = Record{{"type", "directional"}, {"direction", (toward * -1).value()}};
    const Value objects = List{tree, json(R"({"type": "plane", "offset": 1})")};
    const Field field = field_of(Record{{"type", "union"}, {"children", objects}});
    const auto holds = [&](const Pixel& pixel) {
      const double cosine = pixel.normal.dot(toward);
      if (cosine < 0.05) return true;
      const Ray ray{pixel.point() + pixel.normal * 0.002, toward};
      return pixel.color.near(grey(crosses_surface(field, ray, 20, 1e-4) ? 0 : 0.8 * cosine), 1e-3);
    };
    check_pixels(stage(objects, {{"/lights", List(1, sun)}}), holds, 0.005);  // at their edges
  });
}

}  // namespace
}  // namespace raylane::test
