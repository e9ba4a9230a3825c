// Integrators, shadows and anti-aliasing.
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Value kBall = json(R"({"type": "sphere"})");

Value sun(Point direction, Point color = grey(1)) {
  return Record{
      {"type", "directional"}, {"direction", direction.value()}, {"color", color.value()}};
}

TEST_CASE("direct light is the albedo times the environment and each light that arrives") {
  const Point sky{0.1, 0.2, 0.3};
  const std::vector<std::pair<Point, Point>> suns{{{1, -2, -0.5}, {1, 0.8, 0.2}},
                                                  {{-3, -2, 1}, {0.1, 0.5, 2}}};
  const Point paint{0.9, 0.5, 0.3};
  Record changes{{"/environment/color", sky.value()},
                 {"/lights", List{}},
                 {"/materials/paint/color", paint.value()}};
  for (const auto& [direction, color] : suns)
    changes.emplace_back("/lights/-", sun(direction, color));
  const Scene scene = stage(
      List{kBall.with("/material", "paint"), json(R"({"type": "plane", "offset": 1})")}, changes);
  const auto holds = [&](const Pixel& pixel) {
    if (!pixel.hit()) return pixel.color.near(sky, 1e-6);
    const Point p = pixel.point();
    const bool on_ball = p.y > -0.99;
    Point light = sky;
    for (const auto& [direction, color] : suns) {
      const Point toward = direction.unit() * -1;
      const bool shadowed = !on_ball && p.cross(toward).length() < 1;
      if (!shadowed) light = light + color * std::max(0.0, on_ball ? p.dot(toward) : toward.y);
    }
    const Point albedo = on_ball ? paint : grey(0.8);
    return pixel.color.near(albedo * light, 0.01) && pixel.albedo.near(albedo, 1e-6);
  };
  check_pixels(scene, holds, 0.004);  // at the edges of shadows
}

TEST_CASE("a background shows in place of the environment and lights nothing") {
  const Scene scene =
      stage(kBall, {{"/environment/color", {0.5, 0.5, 0.5}}, {"/background", {9, 0, 1}}});
  check_pixels(scene, [](const Pixel& pixel) {
    return pixel.color.near(pixel.hit() ? grey(0.4) : Point{9, 0, 1}, 1e-6);
  });
}

TEST_CASE("naming lights turns the default lighting off") {
  check_pixels(stage(kBall), [](const Pixel& pixel) { return pixel.color.x > 0.1; });
  check_pixels(stage(kBall, {{"/lights", List{}}}),
               [](const Pixel& pixel) { return pixel.color == Point{}; });
}

TEST_CASE("a lone convex shape never shadows its lit side, at any scale or place") {
  const Point toward = Point{1, 0.6, 0.2}.unit();
  const std::vector<std::pair<double, double>> placings{{1, 0},    {1e-6, 0}, {1e-20, 0}, {1e6, 0},
                                                        {1e16, 0}, {1, 1e6},  {1e-3, 1e4}};
  for (const char* shape : {R"({"type": "sphere", "radius": 1.4})",
                            R"({"type": "box", "size": [2, 1, 2], "rotate": [10, 20, 30]})",
                            R"({"type": "cylinder", "radius": 1, "height": 2})",
                            R"({"type": "plane", "normal": [0.1, 1, 0.2]})"}) {
    for (const auto& [scale, distance] : placings) {
      const Point place = Point{1, -0.7, 0.4} * distance;
      const Scene scene = stage(json(shape).with("/scale", scale).with("/translate", place.value()),
                                {{"/camera/position", (place + Point{2, 2.5, 5} * scale).value()},
                                 {"/camera/look_at", place.value()},
                                 {"/lights", List(1, sun(toward * -1))}});
      check_surface(scene);
      check_pixels(scene, [&](const Pixel& pixel) {
        return pixel.color.near(grey(0.8 * std::max(0.0, pixel.normal.dot(toward))), 1e-4);
      });
    }
  }
}

TEST_CASE("no light leaks where a box stands on the ground") {
  const Scene scene = stage(json(R"([{"type": "plane"}, {"type": "box", "size": [2, 2, 9]}])"),
                            {{"/lights", List(1, sun({1, -1, 0}))},
                             {"/camera/position", {1.3, 0.2, 0}},
                             {"/camera/look_at", {1, 0, 0}}});
  check_pixels(scene, [](const Pixel& pixel) { return pixel.color == Point{}; });
}

TEST_CASE("the unlit integrators show their formulas") {
  const auto shows = [](const char* integrator, const std::function<Point(const Pixel&)>& formula) {
    check_pixels(stage(kBall, {{"/integrator", json(integrator)}}),
                 [&](const Pixel& pixel) { return pixel.color.near(formula(pixel), 0.01); });
  };
  const auto normal = [](const Pixel& pixel) { return pixel.hit() ? pixel.point() : Point{}; };
  shows(R"({"type": "albedo"})", [](const Pixel& pixel) { return grey(pixel.hit() ? 0.8 : 0); });
  shows(R"({"type": "depth", "range": 5.6})",
        [](const Pixel& pixel) { return grey(std::min(pixel.depth / 5.6, 1.0)); });
  shows(R"({"type": "facing"})",
        [&](const Pixel& pixel) { return grey(-normal(pixel).dot(pixel.ray.direction)); });
  shows(R"({"type": "normal"})", normal);
  shows(R"({"type": "normal", "absolute": true})",
        [&](const Pixel& pixel) { return normal(pixel).abs(); });
}

TEST_CASE("anti-aliasing gives each pixel its coverage") {
  // A white face at distance 1 covers the picture to the left of column 20.3, or below row 20.3.
  for (const bool across : {true, false}) {
    const double edge = across ? (20.3 - 26.5) / 20.5 : (20.5 - 20.3) / 20.5;
    const Point place = across ? Point{edge - 5, 0, -1} : Point{0, edge - 5, -1};
    for (const int samples : {16, 50, 256}) {
      const Scene scene = stage(
          json(R"({"type": "box", "size": [10, 10, 1e-4]})").with("/translate", place.value()),
          {{"/camera", json(R"({"position": [0, 0, 0], "look_at": [0, 0, -1], "fov": 90})")},
           {"/environment/color", {1.25, 1.25, 1.25}},
           {"/background", {0, 0, 0}},
           {"/image/samples", samples}});
      check_pixels(scene, [&](const Pixel& pixel) {
        const double covered = std::clamp(across ? 20.3 - pixel.x : pixel.y + 1 - 20.3, 0.0, 1.0);
        return std::abs(pixel.color.x - covered) <= 1.5 / samples + 0.005;
      });
    }
  }
}

TEST_CASE("data comes from the pixel's centre at any sample count") {
  const Scene one = stage(json(R"([{"type": "torus"}, {"type": "plane", "offset": 1}])"));
  const Scene many = one.with("/image/samples", 9);
  const std::vector<Layer> data{Layer::depth, Layer::normal};
  CHECK(same_bits(one.render(data), many.render(kAllLayers)));
  CHECK_FALSE(same_bits(one.render(), many.render()));
  for (const char* type : {"depth", "facing", "normal"}) {
    const Scene shown = many.with("/integrator/type", type);
    CHECK(same_bits(one.with("/integrator/type", type).render(), shown.render()));
    CHECK(shown.image_settings().encoding == Encoding::linear);
  }
  CHECK(one.with("/image/samples", {}).samples() == 16);
}

TEST_CASE("a shadow keeps its outline however far away its caster is") {
  for (const double height : {8.0, 1e4}) {
    const Scene scene =
        stage(List{json(R"({"type": "plane"})"), kBall.with("/translate", {0, height, 0})},
              {{"/lights", List(1, sun({0, -1, 0}))},
               {"/camera", json(R"({"position": [0, 3, 2], "look_at": [0, 0, 0]})")}});
    check_pixels(scene, [](const Pixel& pixel) {
      const double radius = std::hypot(pixel.point().x, pixel.point().z);
      return std::abs(radius - 1) < 0.02 || pixel.color.near(grey(radius < 1 ? 0 : 0.8), 1e-4);
    });
  }
}

TEST_CASE("a huge floor, or one that the camera touches, shows what stands on it") {
  for (const auto& [size, eye_height] : {std::pair(1e7, 2.5), std::pair(40.0, 0.0)}) {
    const Value floor =
        Record{{"type", "box"}, {"size", {size, 1, size}}, {"translate", {0, -0.5, 0}}};
    const Scene scene =
        stage(List{floor, kBall.with("/translate", {0, 3, 0})},
              {{"/camera",
                Record{{"position", {0, eye_height, 3}}, {"look_at", {0, 3, 0}}, {"fov", 10}}}});
    check_pixels(scene, [](const Pixel& pixel) {
      return (pixel.point() - Point{0, 3, 0}).near(pixel.normal, 1e-3);
    });
  }
}

void check_blend_is_lit(double floor_size) {
  const Value floor =
      Record{{"type", "box"}, {"size", {floor_size, 2, floor_size}}, {"translate", {0, -2, 0}}};
  const Point toward = Point{0, 0.2, 1}.unit();
  const Scene scene = stage(
      Record{{"type", "union"}, {"blend", 0.5}, {"children", List{kBall, floor}}},
      {{"/lights", List(1, sun(toward * -1))},
       {"/camera", json(R"({"position": [0, -0.5, 5], "look_at": [0, -0.9, 0.6], "fov": 4})")}});
  check_pixels(scene, [&](const Pixel& pixel) {
    return pixel.color.near(grey(0.8 * pixel.normal.dot(toward)), 1e-4);
  });
}

TEST_CASE("a blend casts no shadow on its own lit side") { check_blend_is_lit(20); }

TEST_CASE("a blend into a huge floor casts no shadow on its own lit side") {
  check_blend_is_lit(2e4);
}

TEST_CASE("a huge sphere is as good a ground as a plane") {
  const Value ball = json(R"({"type": "sphere", "radius": 0.2, "translate": [0, 0.2, 0]})");
  const Record changes{{"/camera/position", {0, 3, 1}},
                       {"/camera/fov", 30},
                       {"/lights", json(R"([{"type": "directional", "direction": [1, -1, 0]}])")}};
  const auto on_plane = pixels_of(stage(List{ball, json(R"({"type": "plane"})")}, changes));
  for (const double radius : {1e5, 6.371e6, 1e9}) {
    const Value ground =
        Record{{"type", "sphere"}, {"radius", radius}, {"translate", {0, -radius, 0}}};
    CHECK_MESSAGE(share_different(pixels_of(stage(List{ball, ground}, changes)), on_plane) < 0.003,
                  radius);
  }
}

}  // namespace
}  // namespace raylane::test
