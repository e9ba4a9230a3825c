// Random trees against the reference field.
#include "core/accelerate/prune.h"
#include "core/lower/lower.h"
#include "core/scene/description.h"
#include "simd/formulas/spaces.h"
#include "tests/support/every_type.h"
#include "tests/support/field.h"
#include "tests/support/pixels.h"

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

template <class S> float formula_at(const S& shape, const Vec3f& p) { return shape(p); }
float formula_at(const Scripted& /*shape*/, const Vec3f& /*p*/) {
  throw Error("GLSL is no formula");
}

float evaluate(const Solid& solid, const Expression& expression, const Vec3f& p) {
  std::vector<float> values;
  for (const Term& term : expression) {
    if (term.is_primitive()) {
      const Primitive& primitive = solid.primitives[term.index];
      const Vec3f q = primitive.frame(into_space(solid.warps.data(), primitive.space, p));
      values.push_back(
          primitive.bias +
          primitive.gain *
              std::visit([&](const auto& shape) { return formula_at(shape, q); }, primitive.shape));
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
    const Model model = read_model(tree);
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
    const Lowered lowered = lower(read_model(tree), 1);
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

/// A random solid around a node of one type.
struct Specimen {
  Specimen(std::string_view type, unsigned seed, int depth)
      : random(seed),
        tree(Record{{"type", "union"}, {"children", List(1, random.around(type, depth))}}),
        definitions(random.shapes()),
        field(field_of(tree, definitions)),
        model(ModelReader({}, {}, definitions, shapes).read(tree)),
        lowered(lower(model, 1)) {}

  Scene scene(const Record& changes = {}) const {
    Record all = changes;
    all.emplace_back("/shapes", definitions);
    return stage(tree, all);
  }
  Vec3f local(Point p) const { return to_vec3f(eigen(p) - lowered.center); }
  std::string text() const { return tree.json() + " with " + definitions.json(); }

  EveryType random;
  Value tree, definitions;
  Field field;
  NamedShapes shapes;
  Model model;
  Lowered lowered;
};

/// Each type over primitives, and over other operators.
void for_every_type(unsigned count, const std::function<void(Specimen&)>& check) {
  unsigned seed = 0;
  for (const NodeType& type : node_types()) {
    if (type.name == "glsl") continue;  // its bounds are only estimates; see tests/glsl
    for (unsigned i = 0; i < count; ++i) {
      Specimen specimen(type.name, ++seed, static_cast<int>(i % 3));
      INFO(specimen.text());
      check(specimen);
    }
  }
}

TEST_CASE("every type of node keeps its Lipschitz bound, near and far") {
  for_every_type(12, [](Specimen& specimen) {
    constexpr size_t kPairs = 1500;
    std::vector<Vec3f> points;
    for (size_t i = 0; i < kPairs; ++i) {
      const Point p = specimen.random.point(-2, 2) * (i % 4 == 0 ? 5.03 : 1.003);
      points.push_back(to_vec3f(eigen(p)));
      points.push_back(
          to_vec3f(eigen(p + specimen.random.point(-1, 1) * (i % 3 == 0 ? 0.5 : 0.05))));
    }
    std::vector<float> values(points.size());
    std::vector<Vec3f> slopes(points.size());
    distance(specimen.scene(), points.size(), &points[0].x, values.data(), &slopes[0].x);
    int steeper = 0;
    int wrong_side = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      const bool gentle =
          length(slopes[i]) < 1.0001F &&
          std::abs(values[i] - values[i ^ 1]) < length(points[i] - points[i ^ 1]) + 2e-5F;
      steeper += gentle ? 0 : 1;
      const double truth = specimen.field({points[i].x, points[i].y, points[i].z});
      wrong_side += (values[i] < 0) == (truth < 0) || std::abs(truth) < 1e-4 ? 0 : 1;
    }
    CHECK(steeper == 0);
    CHECK(wrong_side == 0);
  });
}

TEST_CASE("every type of node keeps its box") {
  for_every_type(12, [](Specimen& specimen) {
    const Extent& extent = specimen.model.nodes[0].extent;
    int too_low = 0;
    for (int i = 0; i < 1000; ++i) {
      const Point p = specimen.random.point(-2, 2) * (i % 4 == 0 ? 5 : 1);
      const double outside = extent.box.exteriorDistance(eigen(p));
      const double least = outside > 0 ? outside / extent.stretch - extent.slack : -extent.depth;
      too_low += specimen.field(p) >= least - 1e-6 ? 0 : 1;
    }
    CHECK(too_low == 0);
  });
}

TEST_CASE("every type of node keeps its surface and its bound when pruned") {
  size_t tried = 0;
  for_every_type(12, [&](Specimen& specimen) {
    const Solid& solid = specimen.lowered.solid;
    EveryType& random = specimen.random;
    int moved = 0;
    int steeper = 0;
    for (const Point surface : surface_points(specimen.field, random, 8)) {
      const Point half = random.point(0.02, 0.5) * random.number(0.1, 1);
      const Point center = surface + half * random.point(-0.95, 0.95);
      const Bounds box{specimen.local(center - half), specimen.local(center + half)};
      const Expression pruned = prune(solid, specimen.lowered.expression, {&box, 1})[0];
      REQUIRE(!pruned.empty());
      ++tried;
      const float steepness = steepness_of(solid, pruned);
      Point last = surface;
      float last_value = evaluate(solid, pruned, specimen.local(surface));
      moved += std::abs(last_value) < 2e-4 ? 0 : 1;
      for (int i = 0; i < 15; ++i) {
        const Point p = center + half * random.point(-1, 1);
        const float value = evaluate(solid, pruned, specimen.local(p));
        const double truth = specimen.field(p);
        moved += (value < 0) == (truth < 0) || std::abs(truth) < 2e-4 ? 0 : 1;
        steeper += std::abs(value - last_value) < steepness * (p - last).length() + 2e-5 ? 0 : 1;
        last = p;
        last_value = value;
      }
    }
    CHECK(moved == 0);
    CHECK(steeper == 0);
  });
  CHECK(tried > 50 * node_types().size());
}

TEST_CASE("every type of node renders its true surface, from outside and from within") {
  for_every_type(3, [](Specimen& specimen) {
    const std::vector<Point> points = surface_points(specimen.field, specimen.random, 3);
    if (points.size() < 3) return;
    const double steepness = std::min(specimen.lowered.solid.steepness, 3.0F);
    check_surface(specimen.scene(), steepness);
    const Point within = points[0] - gradient(specimen.field, points[0], 1e-4).unit() * 0.03;
    check_surface(specimen.scene({{"/camera/position", within.value()},
                                  {"/camera/look_at", (within + Point{0.3, 0.1, 1}).value()},
                                  {"/camera/fov", 100}}),
                  steepness);
  });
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
