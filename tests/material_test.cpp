// Textures in the other slots of a material: emission, finish, normals and bumps.
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Value kBall = json(R"({"type": "sphere", "radius": 1.5, "material": "m"})");
const Point kToLight = Point{1, 2, 3}.unit();

struct Slots {
  Folder folder;

  /// A white material under one white light, with the picture as the texture "t".
  Scene scene(const Value& node, const Picture& picture, const char* material) const {
    return stage(node,
                 {{"/lights", json(R"([{"type": "directional", "direction": [-1, -2, -3]}])")},
                  {"/textures/t/file", folder.write("t.png", png_of(picture, 16))},
                  {"/materials/m", json(material).with("/color", {1, 1, 1})}});
  }
};

/// Checks the shading normal of the points that face the camera and the light well.
void check_shading(const Scene& scene, const std::function<Point(Point, Point)>& tilt_at) {
  check_pixels(
      scene,
      [&](const Pixel& pixel) {
        if (pixel.normal.dot(kToLight) < 0.2 || -pixel.normal.dot(pixel.ray.direction) < 0.6)
          return true;
        const Point normal = (pixel.normal + tilt_at(pixel.point(), pixel.normal)).unit();
        return pixel.color.near(grey(std::max(normal.dot(kToLight), 0.0)), 0.004);
      },
      0.002);
}

Point in_surface(Point vector, Point normal) { return vector - normal * vector.dot(normal); }

TEST_CASE_FIXTURE(Slots, "an emission texture is a colour that multiplies the emission") {
  const Picture stored = noise(7, 5);
  const Scene lamp = scene(kBall, stored, R"({"emission_texture": "t", "emission": [4, 2, 1],
                                              "mapping": "planar", "scale": 0.3})")
                         .with({{"/lights", List{}}, {"/textures/t/filter", "bilinear"}});
  const Picture texture = stored.decoded();
  check_pixels(lamp, [&](const Pixel& pixel) {
    const Point p = pixel.point() * 0.3;
    return !pixel.hit() || pixel.color.near(texture.bilinear(p.x, p.y) * Point{4, 2, 1}, 0.01);
  });
}

TEST_CASE_FIXTURE(Slots,
                  "one file serves as an sRGB colour and as linear roughness and metalness") {
  const Point stored{0.2, 0.6, 0.8};
  const Scene packed = scene(kBall, {1, 1, {stored}}, R"({"texture": "t", "roughness": 0.5,
                             "roughness_texture": "t", "metalness_texture": "t"})");
  const Point color = Picture{1, 1, {stored}}.decoded().at(0, 0);
  const Scene plain = packed.with(
      "/materials/m", Record{{"color", color.value()}, {"roughness", 0.3}, {"metalness", 0.8}});
  const std::vector<Pixel> expected = pixels_of(plain);
  check_pixels(packed, [&](const Pixel& pixel) {
    return pixel.color.near(expected[pixel.y * plain.width() + pixel.x].color, 0.003);
  });
  CHECK(share_different(expected, pixels_of(plain.with("/materials/m/roughness", 0.6))) > 0.01);
}

TEST_CASE_FIXTURE(Slots, "a normal map leans along u and v, under every mapping") {
  // The slopes are 0.2 along u and −0.3 along v.
  const Scene ball = scene(kBall, {1, 1, {Point{0.6, 0.35, 1}}}, R"({"normal_texture": "t"})");
  const auto lean = [](Point u, Point v, Point n) {
    return in_surface(u, n).unit() * 0.2 - in_surface(v, n).unit() * 0.3;
  };
  const Point x{1, 0, 0};
  const Point y{0, 1, 0};
  const Point z{0, 0, 1};
  check_shading(ball, [&](Point, Point n) {
    const Point w = n.abs() * (1 / n.abs().dot(grey(1)));
    return lean(z, y, n) * w.x + lean(x, z, n) * w.y + lean(x, y, n) * w.z;
  });
  check_shading(ball.with({{"/materials/m/mapping", "planar"}, {"/objects/0/rotate", {0, 0, 90}}}),
                [&](Point, Point n) { return lean(y, x * -1, n); });
  check_shading(ball.with("/materials/m/mapping", "polar"),
                [&](Point p, Point n) { return lean(p.cross(y), y, n); });
  check_shading(
      ball.with({{"/materials/m/mapping", "spherical"}, {"/materials/m/normal_strength", 0.5}}),
      [&](Point p, Point n) { return lean(y.cross(p), y, n) * 0.5; });
}

TEST_CASE_FIXTURE(Slots, "a bump map tilts the normal downhill, and grows with its object") {
  Picture ramp{64, 1, {}};
  for (int i = 0; i < 64; ++i) ramp.texels.push_back(grey((i + 0.5) / 64));
  const Scene ball = scene(kBall, ramp, R"({"bump_texture": "t", "bump_height": 3,
                                            "mapping": "planar", "scale": 0.1, "offset": 0.5})");
  const auto downhill = [](Point, Point n) { return in_surface({-0.3, 0, 0}, n); };
  check_shading(ball, downhill);
  check_shading(ball.with({{"/objects/0/radius", 0.5}, {"/objects/0/scale", 3}}), downhill);
  check_shading(ball.with({{"/materials/m/mapping", "polar"}, {"/materials/m/bump_height", 10}}),
                [](Point p, Point n) {
                  const Point around = Point{-p.z, 0, p.x} * (1 / (p.x * p.x + p.z * p.z));
                  return in_surface(around * (-1 / (2 * kPi)), n);
                });
}

TEST_CASE("a solid pattern as a bump has the slope of the pattern as a colour") {
  const Scene wall =
      stage(json(R"({"type": "plane", "normal": [0, 0, 1], "material": "m"})"),
            {{"/camera", json(R"({"position": [0, 0, 2], "look_at": [0, 0, 0]})")},
             {"/lights", json(R"([{"type": "directional", "direction": [-1, 0, -1]}])")},
             {"/textures/t", json(R"({"pattern": "noise", "octaves": 1})")},
             {"/materials/m/texture", "t"}});
  const std::vector<Pixel> heights = pixels_of(wall);
  const Scene bumpy = wall.with(
      "/materials/m", json(R"({"color": [1, 1, 1], "bump_texture": "t", "bump_height": 0.1})"));
  check_pixels(bumpy, [&](const Pixel& pixel) {
    if (pixel.x % (wall.width() - 1) == 0 || pixel.y % (wall.height() - 1) == 0) return true;
    const auto at = [&](int x, int y) {
      return heights[(pixel.y + y) * wall.width() + pixel.x + x];
    };
    Point normal{0, 0, 1};
    for (const auto& [a, b] : {std::pair(at(-1, 0), at(1, 0)), {at(0, -1), at(0, 1)}}) {
      // Noise is cut off at its two colours, and a difference across that crease says little.
      if (std::max(std::abs(a.albedo.x - 0.5), std::abs(b.albedo.x - 0.5)) == 0.5) return true;
      const Point step = b.point() - a.point();
      normal = normal - step * (0.1 * (b.albedo.x - a.albedo.x) / step.dot(step));
    }
    return pixel.color.near(grey(normal.unit().dot(Point{1, 0, 1}.unit())), 0.005);
  });
}

}  // namespace
}  // namespace raylane::test
