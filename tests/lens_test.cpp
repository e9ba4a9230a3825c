// Orthographic and equirectangular views, and depth of field.
#include "tests/support/radiance.h"

namespace raylane::test {
namespace {

/// Checks the depths of a unit ball, for the rays that `ray_of` gives each pixel's centre.
void check_rays(const char* camera, Point center,
                const std::function<Ray(double, double)>& ray_of) {
  const Scene scene = stage(Record{{"type", "sphere"}, {"translate", center.value()}})
                          .with("/camera", json(camera).with("/look_at", {0, 0, 0}));
  const auto holds = [&](const Pixel& pixel) {
    const Ray ray = ray_of(pixel.x + 0.5 - 26.5, 20.5 - pixel.y - 0.5);
    const double t = distance_to_ball(ray, center, 1);
    if (t == kMiss) return !pixel.hit();
    return std::abs(pixel.depth - t) < 0.01 && pixel.normal.near(ray.at(t) - center, 0.01);
  };
  check_pixels(scene, holds, 0.001);
}

TEST_CASE("orthographic rays are parallel, and start on the camera's plane") {
  const Point center{0.2, 0.3, -0.5};
  const auto rays = [](double height) {
    return [=](double x, double y) {
      return Ray{{5, y * height / 41, -x * height / 41}, {-1, 0, 0}};
    };
  };
  check_rays(R"({"projection": "orthographic", "position": [5, 0, 0], "height": 3})", center,
             rays(3));
  check_rays(R"({"projection": "orthographic", "position": [5, 0, 0], "fov": 30})", center,
             rays(10 * std::tan(15 * kPi / 180)));
}

TEST_CASE("an equirectangular view has longitudes across and latitudes down") {
  for (const Point center : {Point{1, 0.7, 1}, Point{-0.3, -1, 3.5}, Point{0, 1.5, 2}}) {
    check_rays(
        R"({"projection": "equirectangular", "position": [0, 0, 2]})", center,
        [](double x, double y) {
          return Ray{
              {0, 0, 2},
              Point{0, 0, -1}.turned({1, 0, 0}, y * 180 / 41).turned({0, 1, 0}, -x * 360 / 53)};
        });
  }
}

TEST_CASE("an edge is sharp at the focus, and elsewhere blurred by the circle of confusion") {
  // A glowing wall covers all x < 0. A pixel is 0.02 wide on the plane of focus.
  const Scene scene = path_stage(R"({
    "integrator": {}, "materials": {"glow": {"emission": [1, 1, 1]}},
    "objects": [{"type": "box", "size": [20, 20, 1e-4], "material": "glow"}]})",
                                 256);
  const Value lens = json(R"({"position": [0, 0, 0], "look_at": [0, 0, -4], "aperture": 0.4})");
  for (const Value& camera :
       {lens.with("/fx", 200), lens.with("/projection", "orthographic").with("/height", 0.32)}) {
    for (const double depth : {2.0, 4.0, 9.0}) {
      const std::vector<Point> colors =
          colors_of(scene.with({{"/camera", camera}, {"/objects/0/translate", {-10, 0, -depth}}}));
      const double radius =
          0.2 * std::abs(depth - 4) / (camera.find("fx") != nullptr ? depth : 4) / 0.02;
      for (int x = 0; x < 32; ++x) {
        const double chord = std::clamp((x - 15.5) / (radius + 1e-9), -1.0, 1.0);
        const double segment = (std::acos(chord) - chord * std::sqrt(1 - chord * chord)) / kPi;
        double found = 0;
        for (int y = 0; y < 16; ++y) found += colors[32 * y + x].x / 16;
        INFO(camera.json(), " at depth ", depth, ", column ", x);
        CHECK(std::abs(found - segment) < 0.015);
      }
    }
  }
}

TEST_CASE("cones hide nothing from any lens") {
  const Value balls = json(R"({"type": "repeat", "spacing": [0.9, 0.9, 1.3], "count": [4, 3, 7],
                               "child": {"type": "sphere", "radius": 0.06}})");
  const Scene scene =
      stage(balls, {{"/image", json(R"({"width": 160, "height": 96, "samples": 4})")},
                    {"/background", {0, 0, 0}},
                    {"/environment/color", {1.25, 1.25, 1.25}}});
  for (const char* lens :
       {R"({"aperture": 0.5})", R"({"aperture": 0.1, "focus": 1.1})",
        R"({"aperture": 2, "focus": 50})", R"({"aperture": 3})",
        R"({"projection": "orthographic"})", R"({"projection": "equirectangular"})",
        R"({"projection": "orthographic", "aperture": 0.3, "focus": 4})"}) {
    const Scene view = scene.with("/camera", json(lens).with("/position", {1, 1, 6}));
    RenderOptions unpruned;
    unpruned.prune = false;
    const std::vector<Point> with = colors_of(view);
    const std::vector<Point> without = colors_of(view, unpruned);
    double covered = 0;
    double different = 0;
    for (size_t i = 0; i < with.size(); ++i) {
      covered += without[i].x;
      different += std::abs(with[i].x - without[i].x);
    }
    INFO(lens);
    CHECK(covered > 5);
    CHECK(different <= 0.02 * covered);  // rays that pass within a tolerance
  }
}

TEST_CASE("keys that a projection lacks are named") {
  const auto refuses = [](const char* camera, const char* words) {
    check_contains(error_of([&] { stage(List{}, {{"/camera", json(camera)}}); }), words);
  };
  refuses(R"({"projection": "fisheye"})", "equirectangular");
  refuses(R"({"height": 2})", "height");
  refuses(R"({"projection": "orthographic", "fx": 50})", "fx");
  refuses(R"({"projection": "equirectangular", "aperture": 0.1})", "aperture");
  refuses(R"({"aperture": -1})", "aperture");
  refuses(R"({"focus": 0})", "focus");
  refuses(R"({"pose": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]], "aperture": 1})", "focus");
  refuses(R"({"pose": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]], "projection": "orthographic"})",
          "height");
}

TEST_CASE("an orthographic view along an endless row shows one disc") {
  const Scene scene = stage(
      json(
          R"({"type": "repeat", "spacing": [0, 0, 1], "child": {"type": "sphere", "radius": 0.3}})"),
      {{"/image/width", 12},
       {"/image/height", 12},
       {"/camera",
        json(
            R"({"projection": "orthographic", "height": 1, "position": [0, 0, 5.5], "look_at": [0, 0, 0]})")}});
  for (const Pixel& pixel : pixels_of(scene))
    CHECK(pixel.hit() == (std::hypot(pixel.x - 5.5, pixel.y - 5.5) < 0.3 * 12));
}

}  // namespace
}  // namespace raylane::test
