// Textures averaged over a ray's footprint: mip-maps and patterns.
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Value kFloor = json(R"({"type": "plane", "material": "m"})");
const Value kBall = json(R"({"type": "sphere", "radius": 1.5, "material": "m"})");
const Value kLowView = json(R"({"position": [0.3, 1, 0], "look_at": [2, 0, -4], "fov": 25})");

Scene painted(const Value& node, const Value& texture, const char* material) {
  return stage(node, {{"/integrator/type", "albedo"},
                      {"/textures/t", texture},
                      {"/materials/m", json(material).with("/texture", "t")}});
}

/// The root of the mean squared difference.
double error_between(const Scene& a, const Scene& b) {
  const std::vector<Pixel> ours = pixels_of(a);
  const std::vector<Pixel> theirs = pixels_of(b);
  double sum = 0;
  for (size_t i = 0; i < ours.size(); ++i)
    sum += std::pow((ours[i].color - theirs[i].color).length(), 2) / 3;
  return std::sqrt(sum / static_cast<double>(ours.size()));
}

struct Filtered {
  Folder folder;

  Value texture(const Picture& picture) const {
    return Record{{"file", folder.write("t.png", png_of(picture))}, {"color_space", "linear"}};
  }
};

Picture stripes(int side, int width) {
  Picture picture{side, side, {}};
  for (int i = 0; i < side * side; ++i) picture.texels.push_back(grey(i % side / width % 2));
  return picture;
}

TEST_CASE_FIXTURE(Filtered, "a magnified texture has the bits of a bilinear one") {
  const Scene scene = painted(json(R"({"type": "box", "size": [2, 2, 2], "material": "m"})"),
                              texture(noise(7, 5)), R"({"scale": 0.2})");
  CHECK(same_bits(scene.render(), scene.with("/textures/t/filter", "bilinear").render()));
}

TEST_CASE_FIXTURE(Filtered, "a distant texture of any size shows its mean colour") {
  for (const auto& [width, height] : {std::pair(1, 1), {1, 37}, {101, 3}, {64, 64}, {75, 49}}) {
    const Picture picture = noise(width, height);
    Point mean{};
    for (const Point texel : picture.texels) mean = mean + texel * (1.0 / (width * height));
    for (const double scale : {1e3, 1e30}) {
      check_pixels(
          painted(kBall, texture(picture), "{}").with("/materials/m/scale", scale),
          [&](const Pixel& pixel) { return !pixel.hit() || pixel.color.near(mean, 0.02); }, 0.002);
    }
  }
}

TEST_CASE_FIXTURE(Filtered, "one filtered sample comes close to many unfiltered ones") {
  for (const Scene& scene :
       {painted(kFloor, texture(noise(100, 75)), R"({"scale": 0.3})").with("/camera", kLowView),
        painted(kFloor, texture(stripes(128, 4)), R"({"scale": 0.3})").with("/camera", kLowView),
        painted(kBall, texture(noise(128, 64)), R"({"mapping": "polar", "scale": [9, 3]})")
            .with("/camera/fov", 15)}) {
    const Scene plain = scene.with("/textures/t/filter", "bilinear");
    const Scene truth = plain.with("/image/samples", 1024);
    CHECK(error_between(scene, truth) < 0.4 * error_between(plain, truth));
  }
}

TEST_CASE_FIXTURE(Filtered, "stripes that run away from a grazing camera stay sharp") {
  // A footprint is under 0.03 wide and ten times as long. A stripe is 0.125 wide.
  const Scene scene =
      painted(kFloor, texture(stripes(128, 16)), "{}")
          .with("/camera", json(R"({"position": [0, 1, 0], "look_at": [0, 0, -10], "fov": 2})"));
  check_pixels(scene, [](const Pixel& pixel) {
    const double x = 8 * pixel.point().x;
    const double stripe = std::floor(x);
    return std::abs(x - stripe - 0.5) > 0.25 ||
           pixel.color.near(grey(std::abs(std::fmod(stripe, 2))), 0.02);
  });
}

TEST_CASE_FIXTURE(Filtered, "a filtered sphere has no line at the wrap and no hole at a pole") {
  // Rings of latitude, which any jump in u would blur to grey.
  Picture rings{128, 64, {}};
  for (int i = 0; i < 128 * 64; ++i) rings.texels.push_back(grey(i / 128 < 32 ? 1 : 0));
  for (const char* material : {R"({"mapping": "spherical"})",
                               R"({"mapping": "polar", "scale": [1, 0.25], "offset": 0.5})"}) {
    for (const Point eye : {Point{-5, 0, 0}, Point{0, 5, 0}, Point{0, -5, 0}}) {
      check_pixels(painted(kBall, texture(rings), material).with("/camera/position", eye.value()),
                   [](const Pixel& pixel) {
                     if (-pixel.normal.dot(pixel.ray.direction) < 0.6)
                       return pixel.color.x <= 1.001;
                     const double y = pixel.point().y;
                     return std::abs(y) < 0.3 || pixel.color.near(grey(y > 0 ? 1 : 0), 0.01);
                   });
    }
  }
}

TEST_CASE_FIXTURE(Filtered, "a filtered pixel does not depend on its packet") {
  const Scene scene = painted(List{kFloor, kBall}, texture(noise(100, 75)), R"({"scale": 0.2})");
  const std::vector<Pixel> widest = pixels_of(scene);
  const std::vector<Pixel> alone = pixels_of(scene, "scalar");
  RenderOptions options;
  options.crop = Region{3, 5, 30, 20};
  const Image cropped = scene.render({Layer::color}, options);
  int different = 0;
  for (size_t i = 0; i < widest.size(); ++i) {
    different += widest[i].color.near(alone[i].color, 0.002) ? 0 : 1;
    const int x = widest[i].x - 3;
    const int y = widest[i].y - 5;
    if (x >= 0 && x < 30 && y >= 0 && y < 20)
      REQUIRE(cropped.floats()[3 * (30 * y + x)] == widest[i].color.x);
  }
  CHECK(different < 10);
}

TEST_CASE("a solid checker is clean where a cell's wall lies in the surface") {
  const Value checker = json(R"({"pattern": "checker"})");
  const auto holds = [](const Pixel& pixel) {
    const Point p = pixel.point();
    const auto inside = [](double x) { return std::abs(x - std::round(x)) > 0.2; };
    // The cell below the surface shows.
    const double parity = std::abs(std::fmod(std::floor(p.x) + std::floor(p.z) - 1, 2));
    return !inside(p.x) || !inside(p.z) || pixel.color.near(grey(parity), 1e-4);
  };
  const Value slab =
      json(R"({"type": "box", "size": [40, 2, 40], "translate": [0, -1, 0], "material": "m"})");
  for (const double height : {0.0, 1000.0}) {
    for (const Value& ground :
         {kFloor.with("/offset", -height), slab.with("/translate/1", height - 1)}) {
      check_pixels(painted(ground, checker, R"({"space": "world"})")
                       .with({{"/camera/position", {1.1, height + 4, 2.3}},
                              {"/camera/look_at", {0.0, height, 0.0}}}),
                   holds);
    }
  }
}

TEST_CASE("a solid grid draws lines on a floor that lies in one of its sheets") {
  const Scene scene = painted(kFloor, json(R"({"pattern": "grid", "line_width": 0.4,
                                               "colors": ["#ff0000", [0, 0, 2]]})"),
                              "{}");
  check_pixels(scene.with("/camera/position", {0.5, 4, 1}), [](const Pixel& pixel) {
    const Point p = pixel.point();
    const double gap = std::min(std::abs(p.x - std::round(p.x)), std::abs(p.z - std::round(p.z)));
    return std::abs(gap - 0.2) < 0.07 ||
           pixel.color.near(gap < 0.2 ? Point{0, 0, 2} : Point{1, 0, 0}, 1e-4);
  });
}

TEST_CASE("patterns are filtered, and fade to their means") {
  for (const auto& [name, mean] :
       {std::pair("checker", 0.5), {"grid", 1 - 0.95 * 0.95}, {"noise", 0.5}}) {
    for (const char* material : {R"({"scale": 2})", R"({"scale": 2, "mapping": "triplanar"})"}) {
      const std::string pattern = name;
      CAPTURE(pattern);
      const Scene scene =
          painted(kFloor, Record{{"pattern", pattern}}, material).with("/camera", kLowView);
      const Scene truth = scene.with("/image/samples", 1024);
      const Scene far = scene.with("/materials/m/scale", 1e4);
      CHECK(error_between(scene, truth) < 0.5 * error_between(far, truth));
      check_pixels(far, [&, mean = mean](const Pixel& pixel) {
        return !pixel.hit() || pixel.color.near(grey(mean), 1e-3);
      });
    }
  }
}

}  // namespace
}  // namespace raylane::test
