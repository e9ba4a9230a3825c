// Lamps, skies, ambient occlusion and mirrors in the `direct` integrator.
#include "tests/support/radiance.h"

namespace raylane::test {
namespace {

const Value kFloor = json(R"({"type": "plane"})");
const Value kBall = json(R"({"type": "sphere"})");
const Point kUp{0, 1, 0};
constexpr double kAlbedo = 0.8;

Scene lit_by(const Value& objects, const Value& light) {
  return stage(objects, {{"/lights", List(1, light)}});
}

void check_light(const Scene& scene, const std::function<Point(const Pixel&)>& light, double share,
                 double allowed = 0) {
  const auto holds = [&](const Pixel& pixel) {
    if (!pixel.hit()) return true;
    const Point expected = light(pixel) * kAlbedo;
    return pixel.color.near(expected, share * expected.length() + 1e-4);
  };
  check_pixels(scene, holds, allowed);
}

TEST_CASE("a point light of any size falls off with the squared distance") {
  const Point place{0.5, 2, -0.3};
  const Value lamp = json(R"({"type": "point", "color": [1, 0.5, 0.25], "intensity": 3})");
  for (const double size : {0.0, 0.01, 1.0}) {
    check_light(
        lit_by(kFloor, lamp.with("/position", place.value()).with("/size", size)),
        [&](const Pixel& p) {
          return Point{3, 1.5, 0.75} * form_factor(p.point(), kUp, place, 1);
        },
        0.012);
  }
}

TEST_CASE("only what lies between a point light and a surface casts a shadow") {
  const Point place{-1, 6, 0};
  const List objects{kFloor, kBall.with("/translate", {0, 4, 0}).with("/radius", 0.4),
                     json(R"({"type": "plane", "offset": -7})"),
                     json(R"({"type": "box", "size": [9, 0.2, 9], "translate": [0, 6.3, 0]})")};
  const auto light = [&](const Pixel& pixel) {
    const Ray ray{pixel.point(), (place - pixel.point()).unit()};
    const bool lit = distance_to_ball(ray, {0, 4, 0}, 0.4) == kMiss;
    return grey(lit ? form_factor(pixel.point(), kUp, place, 1) : 0);
  };
  check_light(lit_by(objects, Record{{"type", "point"}, {"position", place.value()}}), light, 0.005,
              0.002);
}

TEST_CASE("a spot light is a point light that fades toward the rim of its cone") {
  const Point place{1, 3, 0};
  const Value spot =
      json(R"({"type": "spot", "position": [1, 3, 0], "angle": 60, "softness": 0.5})");
  for (const Value& aimed :
       {spot.with("/look_at", {0, 0, 0}), spot.with("/direction", {-2, -6, 0})}) {
    check_pixels(lit_by(kFloor, aimed), [&](const Pixel& pixel) {
      const double angle = std::acos((place - pixel.point()).unit().dot(place.unit())) * 180 / kPi;
      const double share = pixel.color.x / (kAlbedo * form_factor(pixel.point(), kUp, place, 1));
      if (angle < 14.9) return std::abs(share - 1) < 0.005;
      if (angle > 30.1) return share == 0;
      return share < 1.005 && std::abs(share - (30 - angle) / 15) < 0.2;
    });
  }
}

TEST_CASE("a sun of any size gives its colour to a surface that faces it") {
  const Value sun = json(R"({"type": "directional", "direction": [3, -4, 0]})");
  for (const double size : {1e-6, 0.53, 40.0})
    check_light(
        lit_by(kFloor, sun.with("/size", size)), [](const Pixel&) { return grey(0.8); }, 0.015);
  // Half of the sky, of which a part lies below the horizon.
  check_close(mean_of(colors_of(lit_by(kFloor, sun.with("/size", 180)))),
              grey(kAlbedo * (1 + 0.8) / 2), 0.002);
}

TEST_CASE("brightness rises steadily across a penumbra, by the share of the sun that is seen") {
  // A roof at the height 2 covers all x < 0. Each column of the picture is a strip along its edge.
  const Scene scene = path_stage(R"({
    "integrator": {"type": "direct"},
    "camera": {"projection": "orthographic", "position": [0, 1, 0], "look_at": [0, 0, 0], "height": 0.6},
    "lights": [{"type": "directional", "direction": [0, -1, 0], "size": 30}],
    "objects": [{"type": "plane"}, {"type": "box", "size": [8, 0.001, 8], "translate": [-4, 2, 0]}]})",
                                 1);
  const std::vector<Point> colors = colors_of(scene);
  double last = 0;
  for (int x = 0; x < 32; ++x) {
    // Weighted by the cosine, the sun is an even disc. The edge cuts it in an arc of an ellipse.
    const double radius = std::sin(15 * kPi / 180);
    const double edge = std::sin(std::atan((15.5 - x) * 0.6 / 16 / 2));
    double seen = 0;
    for (int i = 0; i < 1000; ++i) {
      const double z = (i + 0.5) / 1000 * radius;
      const double half = std::sqrt(radius * radius - z * z);
      seen += (half - std::clamp(edge * std::sqrt(1 - z * z), -half, half)) * 2e-3 / (kPi * radius);
    }
    double found = 0;
    for (int y = 0; y < 16; ++y) {
      CHECK(std::abs(colors[32 * y + x].x / kAlbedo - seen) < 0.07);
      found += colors[32 * y + x].x / kAlbedo / 16;
    }
    CHECK(std::abs(found - seen) < 0.015);
    CHECK(found > last - 0.001);
    last = found;
  }
}

TEST_CASE("no kind of ray meets the lone convex shape that it leaves, at any scale or place") {
  const std::vector<std::pair<double, double>> placings{{1, 0},   {1e-6, 0}, {1e-9, 0},  {1e6, 0},
                                                        {1e8, 0}, {1, 1e6},  {1e-3, 1e4}};
  for (const char* shape : {R"({"type": "sphere", "radius": 1.4})",
                            R"({"type": "box", "size": [2, 1, 2], "rotate": [10, 20, 30]})",
                            R"({"type": "cylinder", "radius": 1, "height": 2})",
                            R"({"type": "plane", "normal": [0.1, 1, 0.2]})"}) {
    for (const auto& setting : placings) {
      const double scale = setting.first;
      const double distance = setting.second;
      const Point place = Point{1, -0.7, 0.4} * distance;
      const Point lamp = place + Point{6, 4, 2} * scale;
      const Scene dark = stage(json(shape)
                                   .with("/scale", scale)
                                   .with("/translate", place.value())
                                   .with("/material", "m"),
                               {{"/camera/position", (place + Point{2, 2.5, 5} * scale).value()},
                                {"/camera/look_at", place.value()},
                                {"/materials/m", Record{}},
                                {"/integrator/rays", 4},
                                {"/lights", List{}}});
      INFO(shape, " of scale ", scale, " at ", distance);
      const auto failures = [](const Scene& scene, const auto& holds) {
        return std::ranges::count_if(pixels_of(scene),
                                     [&](const Pixel& p) { return p.hit() && !holds(p); });
      };
      for (const double size : {0.0, 0.2}) {
        const Value light = Record{{"type", "point"},
                                   {"position", lamp.value()},
                                   {"size", size * scale},
                                   {"intensity", scale * scale}};
        CHECK(failures(dark.with("/lights/-", light), [&](const Pixel& p) {
                const double cosine = p.normal.dot((lamp - p.point()).unit());
                const double expected = kAlbedo * form_factor(p.point(), p.normal, lamp, scale);
                return cosine < 0.1 || std::abs(p.color.x / expected - 1) < 0.1;
              }) == 0);
      }
      const Scene sky = dark.with("/environment/color", {1, 1, 1});
      const auto shows_albedo = [](const Pixel& p) { return p.color.near(grey(kAlbedo), 1e-4); };
      CHECK(failures(sky.with("/integrator/ambient_occlusion", true), shows_albedo) == 0);
      CHECK(failures(sky.with("/integrator/type", "path"), shows_albedo) == 0);
      const Value mirror =
          json(R"({"color": [1, 1, 1], "metalness": 1, "roughness": 0, "emission": [1, 0, 0]})");
      CHECK(failures(sky.with("/materials/m", mirror), [](const Pixel& p) {
              return p.color.near({2, 1, 1}, 0.01);
            }) == 0);
    }
  }
}

TEST_CASE("a ball occludes its form factor of the sky, unless it is out of range") {
  const Scene scene = path_stage(R"({
    "integrator": {"ambient_occlusion": true}, "environment": {"color": [1, 1, 1]},
    "objects": [{"type": "plane"}, {"type": "sphere", "translate": [0, 1.5, 0]}]})",
                                 1);
  for (const Point point : {Point{0, 0, 0}, Point{1, 0, 0}, Point{-1, 0, 2}}) {
    check_close(radiance(scene, {0, 0.5, 4}, point),
                grey(kAlbedo * (1 - form_factor(point, kUp, {0, 1.5, 0}, 1))), 0.003);
  }
  // Within the range 1 lies the cap that fills the cone of cosine (1.5² + 1² − 1²) / (2 · 1.5).
  check_close(radiance(scene.with("/integrator/occlusion_range", 1), {0, 0.5, 4}, {}),
              grey(kAlbedo * 0.75 * 0.75), 0.004);
  check_close(radiance(scene.with("/integrator/occlusion_range", 0.4), {0, 0.5, 4}, {}),
              grey(kAlbedo), 1e-5);
}

TEST_CASE("a mirror shows the mirrored scene") {
  const Point center{0, 0.8, -0.5};
  const Point toward = Point{1, 0.2, 2}.unit();
  const Scene scene =
      stage(List{kFloor.with("/material", "mirror"),
                 kBall.with("/radius", 0.7).with("/translate", center.value())},
            {{"/materials/mirror", json(R"({"color": [1, 1, 1], "metalness": 1, "roughness": 0})")},
             {"/environment/color", {0.1, 0.2, 0.3}},
             {"/lights",
              List(1, Record{{"type", "directional"}, {"direction", (toward * -1).value()}})}});
  const auto holds = [&](const Pixel& pixel) {
    const Point sky{0.1, 0.2, 0.3};
    for (const double flip : {1.0, -1.0}) {
      const Point mirror{1, flip, 1};
      const double t = distance_to_ball(pixel.ray, center * mirror, 0.7);
      if (t == kMiss) continue;
      const Point normal = (pixel.ray.at(t) - center * mirror).unit() * mirror;
      return pixel.color.near((sky + grey(std::max(0.0, normal.dot(toward)))) * kAlbedo, 0.02);
    }
    return pixel.color.near(sky, 1e-3);
  };
  check_pixels(scene, holds, 0.003);
}

TEST_CASE("a gradient is seen, and lights a surface by its mean over the sky that it faces") {
  // Red rises evenly with y, and blue is even. Green is |y|.
  const Scene scene =
      stage(kBall, {{"/environment", json(R"({"ground": [0, 1, 1], "horizon": [1, 0, 1],
                                                   "zenith": [2, 1, 1], "color": [1, 1, 0.5], "intensity": 2})")}});
  check_pixels(scene, [](const Pixel& pixel) {
    const double y = pixel.ray.direction.y;
    if (!pixel.hit()) return pixel.color.near(Point{1 + y, std::abs(y), 0.5} * 2, 0.005);
    const double tilt = std::acos(std::abs(pixel.normal.y));
    const double green = ((kPi - 2 * tilt) * std::cos(tilt) + 2 * std::sin(tilt)) * 2 / (3 * kPi);
    return pixel.color.near(Point{1 + pixel.normal.y * 2 / 3, green, 0.5} * (2 * kAlbedo), 0.01);
  });
}

TEST_CASE("a map has its middle along -z and its top along +y, and turns as an object does") {
  const Scene scene = with_sky(stage(kBall), [](Point d) { return grey(1) + d; });
  for (const double turn : {0.0, 90.0, -200.0, 1000.0}) {
    const auto holds = [&](const Pixel& pixel) {
      if (!pixel.hit())
        return pixel.color.near(grey(1) + pixel.ray.direction.turned(kUp, -turn), 0.003);
      return pixel.color.near((grey(1) + pixel.normal.turned(kUp, -turn) * (2.0 / 3)) * kAlbedo,
                              0.02);
    };
    check_pixels(scene.with("/environment", Record{{"texture", "sky"}, {"rotate", turn}}), holds);
  }
}

TEST_CASE("wrong keys of lights, skies and integrators are named") {
  const auto refuses = [](const char* pointer, const char* value, const char* words) {
    check_contains(error_of([&] { stage(kBall, {{pointer, json(value)}}); }), words);
  };
  refuses("/lights", R"([{"type": "spott"}])", "spot");
  refuses("/lights", R"([{"type": "point"}])", "position");
  refuses("/lights", R"([{"type": "point", "position": [0, 0, 0], "angle": 9}])", "angle");
  refuses("/lights", R"([{"type": "point", "position": [0, 0, 0], "size": -1}])", "size");
  refuses("/lights", R"([{"type": "directional", "direction": [0, 0, 0]}])", "direction");
  refuses("/lights", R"([{"type": "directional", "direction": [0, 1, 0], "size": 181}])", "size");
  refuses("/lights", R"([{"type": "spot", "position": [1, 2, 3], "look_at": [1, 2, 3]}])",
          "look_at");
  refuses(
      "/lights",
      R"([{"type": "spot", "position": [1, 2, 3], "look_at": [0, 0, 0], "direction": [0, 1, 0]}])",
      "both");
  refuses("/environment", R"({"horizon": [1, 1, 1]})", "zenith");
  refuses("/environment", R"({"zenith": [1, 1, 1], "texture": "sky"})", "both");
  refuses("/environment", R"({"texture": "sky"})", "sky");
  refuses("/environment", R"({"intensity": -1})", "intensity");
  refuses("/integrator", R"({"occlusion_range": 1})", "ambient_occlusion");
  refuses("/integrator", R"({"rays": 0})", "rays");
  refuses("/integrator", R"({"type": "path", "bounces": 1.5})", "bounces");
  refuses("/integrator", R"({"type": "path", "clamp": 0})", "clamp");
}

}  // namespace
}  // namespace raylane::test
