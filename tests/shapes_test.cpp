// What the operators promise beyond their fields: no holes, colours, ids, sharing and errors.
#include "core/accelerate/world.h"
#include "tests/support/field.h"
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Record kFromTheFront{{"/camera/position", {0, 0, 5}}};

const Record kPaints{{"/materials", json(R"({"red": {"color": [1, 0, 0]},
                                              "blue": {"color": [0, 0, 1]}})")}};

Value over(const char* node, const Value& child) { return json(node).with("/child", child); }

TEST_CASE("a rippled torus has no holes") {
  const Value torus = json(R"({"type": "torus", "major_radius": 0.6, "minor_radius": 0.2})");
  const Value rippled =
      over(R"({"type": "displace", "pattern": "waves", "amplitude": 0.045})", torus)
          .with("/frequency", 20 / (2 * kPi));
  const Record close{
      {"/camera/position", {0.6, 1.2, 2}}, {"/image/width", 200}, {"/image/height", 150}};
  const std::vector<Pixel> thin = pixels_of(stage(torus.with("/minor_radius", 0.155), close));
  check_pixels(stage(rippled, close), [&](const Pixel& pixel) {
    return pixel.depth <= thin[pixel.y * 200 + pixel.x].depth + 1e-3;
  });
  check_surface(stage(rippled, close), 2);
}

TEST_CASE("a field that overstates its distance is not overshot") {
  const Value lens = json(R"({"type": "ellipsoid", "radii": [1.5, 1.5, 1]})");
  const std::vector<Pixel> pixels = pixels_of(stage(lens, {{"/camera/position", {0, 0, 2}}}));
  CHECK(pixels[pixels.size() / 2].depth == doctest::Approx(1).epsilon(1e-5));
}

TEST_CASE("a flattened shape keeps its outline and does not shadow itself") {
  for (const char* type : {"sphere", "torus"}) {
    const Value disc =
        Record{{"type", type},
               {"scale", {1, 1, 0.005}},
               {type == std::string_view("sphere") ? "radius" : "minor_radius", 0.5}};
    const Value round = type == std::string_view("torus") ? disc.with("/major_radius", 1) : disc;
    check_surface(stage(round, kFromTheFront), 20);
    const Scene lit =
        stage(round, kFromTheFront)
            .with("/lights", json(R"([{"type": "directional", "direction": [0, 0, -1]}])"));
    check_pixels(lit,
                 [](const Pixel& pixel) { return pixel.normal.z < 0.5 || pixel.color.x > 0.3; });
  }
}

TEST_CASE("strong twists and bends have their surface, also far from their object's middle") {
  const Value bar = json(R"({"type": "box", "size": [0.9, 3, 0.3]})");
  const Value twisted = over(R"({"type": "twist", "rate": 400})", bar);
  const Value ring = over(R"({"type": "bend", "rate": 110})", bar.with("/size", {3, 0.4, 0.6}));
  for (const Value& node : {twisted, ring, ring.with("/rate", -60), ring.with("/rate", 1e-7)}) {
    check_surface(stage(node), 4);
    check_surface(stage(over(R"({"type": "round", "radius": 0.13})", node)), 4);
    const Value ground = json(R"({"type": "plane", "offset": 0.7})");
    check_surface(
        stage(Record{{"type", "union"}, {"blend", 0.15}, {"children", List{node, ground}}}), 4);
  }
}

TEST_CASE("radial copies equal their union, whether or not they fit their sectors") {
  const List children = json(R"([
    {"type": "sphere", "radius": 0.1, "translate": [1.4, 0, 0]},
    {"type": "sphere", "radius": 0.1, "translate": [0, 0.3, -1.4]},
    {"type": "box", "size": [0.9, 0.2, 0.1], "rotate": [20, 50, 0], "translate": [1, 0, 0.7]},
    {"type": "box", "size": [3, 0.1, 0.1], "translate": [0, 0, 0.1]}])")
                            .list();
  for (const Value& child : children) {
    for (const int count : {2, 7, 24})
      check_surface(stage(Record{{"type", "radial"}, {"count", count}, {"child", child}}));
  }
}

TEST_CASE("an endless repeat looks like the copies that are in view") {
  const Record from_above{{"/camera/position", {1000.3, 5, 1}}, {"/camera/look_at", {1000, 0, 0}}};
  for (const char* child : {R"({"type": "sphere", "radius": 0.3})",
                            R"({"type": "box", "size": [1.3, 0.2, 0.2], "rotate": [0, 30, 20]})"}) {
    const Value endless = over(R"({"type": "repeat", "spacing": [1, 0, 1]})", json(child));
    const Value counted = endless.with("/count", {21, 1, 21}).with("/translate", {1000, 0, 0});
    CHECK(share_different(pixels_of(stage(endless, from_above)),
                          pixels_of(stage(counted, from_above))) < 0.02);
  }
}

TEST_CASE("flat faces have their normals, and a revolved solid has no surface on its axis") {
  const Value square = json(R"({"type": "polygon", "points": [[0, -1], [1, -1], [1, 1], [0, 1]]})");
  const Value slab = Record{{"type", "extrude"}, {"profile", square}, {"depth", 2}};
  const Value prism = json(R"({"type": "prism", "sides": 4, "radius": 1.4, "height": 2})");
  for (const Value& solid : {slab, prism}) {
    check_pixels(stage(solid, {{"/camera/position", {5, 0, 0}}}), [](const Pixel& pixel) {
      return !pixel.hit() || pixel.normal.near({1, 0, 0}, 1e-5);
    });
  }
  const Vec3f origin{};
  float depth = 0;
  distance(stage(Record{{"type", "revolve"}, {"profile", square}}), 1, &origin.x, &depth, nullptr);
  CHECK(depth == doctest::Approx(-1));
}

TEST_CASE("a plane at the top level takes a matrix") {
  check_surface(stage(json(R"({"type": "plane", "normal": [0.2, 1, 0], "offset": 0.5,
    "scale": [1, 2, 1], "matrix": [[1, 0, 0, 0], [0.3, 1, 0, 0.2], [0, 0, -1, 0]]})")),
                3);
}

TEST_CASE("a morph mixes colours by its amount, and shells and displacements keep them") {
  const Value morph = json(R"({"type": "morph", "amount": 0.25, "children": [
    {"type": "sphere", "material": "red", "id": 4},
    {"type": "round", "radius": 0.1, "child": {"type": "union", "material": "blue", "id": 5, "children": [
      {"type": "box", "size": [2, 1, 1]}, {"type": "box", "size": [1, 2, 1]}]}}]})");
  const Value opened =
      Record{{"type", "intersection"},
             {"children", List{over(R"({"type": "shell", "thickness": 0.2})", morph),
                               json(R"({"type": "plane", "normal": [0, 0, 1]})")}}};
  for (const Value& node : {morph, over(R"({"type": "displace"})", morph), opened}) {
    const Scene scene = stage(node, kPaints).with("/camera/position", {0, 0, 5});
    const Image ids = scene.render({Layer::id});
    const float* id = ids.floats(Layer::id);
    check_pixels(
        scene,
        [&](const Pixel& pixel) {
          const bool is_cut = std::abs(pixel.point().z) < 0.01;
          return !pixel.hit() || is_cut ||
                 (pixel.albedo.near({0.75, 0, 0.25}, 1e-5) &&
                  id[pixel.y * scene.width() + pixel.x] == 4);
        },
        0.002);
  }
}

/// Texel (x, y) of the height map, counted from the bottom left.
double height_at(const Picture& picture, int x, int y) {
  const auto wrapped = [](int i, int size) { return (i % size + size) % size; };
  return picture.at(wrapped(x, picture.width), picture.height - 1 - wrapped(y, picture.height))
             .dot(grey(1)) /
         3;
}

double spline_at(const Picture& picture, double u, double v) {
  const auto weight = [](double d) {
    return d < 0.5 ? 0.75 - d * d : d < 1.5 ? (1.5 - d) * (1.5 - d) / 2 : 0;
  };
  const double x = u * picture.width - 0.5;
  const double y = v * picture.height - 0.5;
  double sum = 0;
  for (int i = 0; i < 16; ++i) {
    const int column = static_cast<int>(std::floor(x)) - 1 + i % 4;
    const int row = static_cast<int>(std::floor(y)) - 1 + i / 4;
    sum +=
        weight(std::abs(x - column)) * weight(std::abs(y - row)) * height_at(picture, column, row);
  }
  return sum;
}

TEST_CASE("a texture displaces by its smoothed heights") {
  const Folder folder;
  const Picture picture = noise(6, 5);
  const Record textures{
      {"/textures",
       Record{{"hills", Record{{"file", folder.write("hills.png", png_of(picture))}}}}}};
  const Value planar = json(R"({"type": "displace", "texture": "hills", "amplitude": 0.3,
    "axes": "xz", "frequency": [0.5, 1, 0.7], "offset": [0.1, 0.2], "child": {"type": "sphere"}})");
  const Value polar =
      planar.with("/axes", {}).with("/mapping", "polar").with("/frequency", {2, 0.6, 1});
  const Field flat = [&](Point p) {
    return p.length() - 1 - 0.3 * spline_at(picture, 0.5 * p.x + 0.1, 0.7 * p.z + 0.2);
  };
  const Field wrapped = [&](Point p) {
    const double u = 2 * (std::atan2(p.z, p.x) / (2 * kPi) + 0.5) + 0.1;
    return p.length() - 1 -
           0.3 * spline_at(picture, u, 0.6 * p.y + 0.2) *
               std::min(std::hypot(p.x, p.z) / 0.25, 1.0);
  };
  for (const auto& [node, field] : {std::pair(planar, flat), std::pair(polar, wrapped)}) {
    check_pixels(
        stage(node, textures),
        [&field = field](const Pixel& pixel) {
          return !crosses_surface(field, pixel.ray, std::min(pixel.depth, 10.0), 4e-4, 3) &&
                 (!pixel.hit() ||
                  (std::abs(field(pixel.point())) < 3e-3 &&
                   std::abs(gradient(field, pixel.point(), 1e-5).unit().dot(pixel.normal)) >
                       0.999));
        },
        0.001);
  }
  check_contains(error_of([&] { to_glsl(stage(planar, textures)); }),
                 "\"displace\" node with a texture");
}

TEST_CASE("instances at the top level share a solid, and keep their own ids") {
  const Value document = json(R"({
    "image": {"width": 30, "height": 1, "samples": 1},
    "camera": {"position": [0, 0, 30], "look_at": [0, 0, 0], "fov": 0.4},
    "shapes": {"pair": {"type": "mirror", "axes": "y", "child": {"type": "instance", "shape": "bead"}},
               "bead": {"type": "sphere", "radius": 0.8, "translate": [0, 0.3, 0]}},
    "objects": [{"type": "instance", "shape": "pair", "id": 1, "translate": [-2, 0, 0]},
                {"type": "instance", "shape": "pair", "id": 2, "angle": 40},
                {"type": "instance", "shape": "pair", "id": 3, "translate": [2, 0, 0], "scale": 0.9}]})");
  const World world = build_world(*read_description(document, {}, {}, nullptr, nullptr).geometry,
                                  kDetailForQueries);
  CHECK(world.objects[0].solid == world.objects[1].solid);
  CHECK(world.objects[0].solid != world.objects[2].solid);
  const Scene scene(document);
  const Image image = scene.render({Layer::id});
  const float* id = image.floats(Layer::id);
  CHECK(std::array{id[5], id[15], id[24]} == std::array{1.0F, 2.0F, 3.0F});
  CHECK(!same_bits(image, scene.with("/shapes/bead/radius", 0.5).render({Layer::id})));
}

std::string error_with_shapes(const Value& shapes, const Value& objects = List{}) {
  return error_of([&] { stage(objects, {{"/shapes", shapes}}).render(); });
}

Value instance(const std::string& name) { return Record{{"type", "instance"}, {"shape", name}}; }

TEST_CASE("a cycle of shapes is named") {
  check_contains(error_with_shapes(Record{{"a", instance("b")},
                                          {"b", over(R"({"type": "round"})", instance("c"))},
                                          {"c", instance("b")}}),
                 R"(/shapes/c/shape: a shape contains itself: "b" -> "c" -> "b")");
  check_contains(
      error_with_shapes(Record{{"chair", json(R"({"type": "box"})")}}, instance("chiar")),
      R"(unknown shape "chiar")");
}

TEST_CASE("shapes that double too often are refused before they are expanded") {
  Record shapes{{"0", json(R"({"type": "sphere"})")}};
  const auto add_levels = [&](int count) {
    for (int i = 0; i < count; ++i) {
      const Value halves =
          Record{{"type", "union"}, {"children", List(2, instance(shapes.back().first))}};
      shapes.emplace_back(std::to_string(shapes.size()), halves);
    }
  };
  add_levels(19);
  List sizes;
  for (int i = 1; i < 9; ++i) sizes.push_back(instance("19").with("/scale", i));
  check_contains(error_with_shapes(shapes, sizes), "more than 8388608 nodes");
  add_levels(80);
  check_contains(error_with_shapes(shapes), "more than 8388608 nodes");
}

TEST_CASE("a chain of twenty thousand shapes has its surface") {
  Record shapes{{"20000", json(R"({"type": "sphere"})")}};
  for (int i = 0; i < 20'000; ++i)
    shapes.emplace_back(std::to_string(i), instance(std::to_string(i + 1)));
  CHECK(share_different(pixels_of(stage(instance("0"), {{"/shapes", shapes}})),
                        pixels_of(stage(shapes[0].second))) == 0);
}

TEST_CASE("a shape that cannot be built says why") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"type": "twist", "rate": 10, "child": {"type": "gyroid"}})",
       "/child: expected a child that ends along x and z"},
      {R"({"type": "twist", "rate": 1e7, "child": {"type": "box"}})", "the limit is 10000"},
      {R"({"type": "sphere", "scale": [1, 1e-5, 1]})", "the limit is 10000"},
      {R"({"type": "bend", "rate": 180, "child": {"type": "box"}})", "clear of the bend's centre"},
      {R"({"type": "bend", "rate": 90, "child": {"type": "box", "size": [5, 0.1, 1]}})",
       "within half a turn"},
      {R"({"type": "repeat", "spacing": [1, 0, 0], "child": {"type": "plane"}})",
       "ends along each endless row"},
      {R"({"type": "round", "radius": 1, "child": {"type": "bend", "rate": 60, "child": {"type": "box"}}})",
       "/child: this is too tight"},
      {R"({"type": "morph", "children": [{"type": "box"}]})", "expected two nodes, found 1"},
      {R"({"type": "union", "blend": 1, "chamfer": 1, "children": [{"type": "box"}]})", "not both"},
      {R"({"type": "box", "matrix": [[1, 0, 0, 0], [2, 0, 0, 0], [0, 0, 1, 0]]})",
       "/matrix: expected a matrix that has an inverse"},
      {R"({"type": "box", "angle": 5, "axis": [0, 0, 0]})", "/axis: expected a direction"},
      {R"({"type": "extrude", "profile": {"type": "polygon", "points": [[0, 0], [1, 1]]}})",
       "expected 3 to 4096 points"},
      {R"({"type": "revolve", "profile": {"type": "polygon", "points": [[-1, 0], [1, 1], [1, 0]]}})",
       "/profile: expected x + offset"},
      {R"({"type": "displace", "axes": "xz", "child": {"type": "box"}})",
       "/axes: does not go with this pattern"},
      {R"({"type": "displace", "texture": "bark", "child": {"type": "box"}})",
       "unknown texture \"bark\""},
  };
  for (const auto& [node, message] : cases)
    check_contains(error_with_shapes(Record{}, json(node)), message);
}

}  // namespace
}  // namespace raylane::test
