// Mappings, filters, materials and the decoding of texture files.
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Value kBall = json(R"({"type": "sphere", "radius": 1.5})");

/// A texture of random colours on a node. Coordinates are scaled and offset by 0.5 by default.
struct Painted {
  Folder folder;
  Picture stored = noise(7, 5);
  Picture texture = stored.decoded();
  std::string file = folder.write("noise.png", png_of(stored));

  Scene scene(const Value& node, const char* material, const char* pointer = "/material") const {
    Record changes{{"/integrator", json(R"({"type": "albedo", "precision": 0.01})")},
                   {"/textures/t", Record{{"file", file}, {"filter", "bilinear"}}},
                   {"/materials/m", json(R"({"texture": "t", "scale": 0.5, "offset": 0.5})")}};
    const Value keys = json(material);
    for (const auto& [key, value] : keys.record())
      changes.emplace_back("/materials/m/" + key, value);
    return stage(node.with(pointer, "m"), changes);
  }
};

void check_albedo(const Scene& scene, const std::function<Point(Point, Point)>& color_at,
                  double allowed = 0) {
  const auto holds = [&](const Pixel& pixel) {
    return pixel.color.near(pixel.hit() ? color_at(pixel.point(), pixel.normal) : Point{}, 3e-3) &&
           pixel.albedo == pixel.color;
  };
  check_pixels(scene, holds, allowed);
}

Point normalized(Point weights) { return weights * (1 / weights.dot(grey(1))); }

/// What a texture file holds, read by rendering it with one pixel for each texel.
Picture as_rendered(const std::string& file, int width, int height, const Value& color_space = {}) {
  const Scene scene =
      stage(json(R"({"type": "plane", "normal": [0, 0, 1], "material": "m"})"),
            {{"/camera", json(R"({"position": [0, 0, 0.5], "look_at": [0, 0, 0], "fov": 90})")},
             {"/image/width", width},
             {"/image/height", height},
             {"/textures/t", Record{{"file", file}, {"filter", "nearest"}}},
             {"/textures/t/color_space", color_space},
             {"/materials/m", json(R"({"texture": "t", "mapping": "planar", "offset": 0.5})")},
             {"/materials/m/scale", {1.0 * height / width, 1}}});
  Picture picture{width, height, {}};
  for (const Pixel& pixel : pixels_of(scene)) picture.texels.push_back(pixel.albedo);
  return picture;
}

bool near(const Picture& a, const Picture& b, double tolerance) {
  return std::ranges::equal(a.texels, b.texels,
                            [&](Point p, Point q) { return p.near(q, tolerance); });
}

TEST_CASE_FIXTURE(Painted, "a planar map takes two coordinates, scaled, offset and tinted") {
  const Scene xy =
      scene(kBall, R"({"mapping": "planar", "scale": [1.3, -0.7], "offset": [-3.2, 0.4],
                                    "color": [1, 0.5, 0.25]})");
  const auto expected = [&](double u, double v) {
    return texture.bilinear(1.3 * u - 3.2, 0.4 - 0.7 * v) * Point{1, 0.5, 0.25};
  };
  check_albedo(xy, [&](Point p, Point) { return expected(p.x, p.y); });
  check_albedo(xy.with("/materials/m/axes", "xz"),
               [&](Point p, Point) { return expected(p.x, p.z); });
  check_albedo(xy.with("/materials/m/axes", "zy"),
               [&](Point p, Point) { return expected(p.z, p.y); });
}

TEST_CASE_FIXTURE(Painted, "the nearest filter takes the texel that holds the point") {
  check_albedo(
      scene(kBall, R"({"mapping": "planar", "scale": 1, "offset": 0})")
          .with("/textures/t/filter", "nearest"),
      [&](Point p, Point) { return texture.nearest(p.x, p.y); }, 0.002);
}

TEST_CASE_FIXTURE(Painted, "a tri-planar map weights three maps by a power of the normal") {
  for (const double sharpness : {1.0, 2.5, 4.0, 40.0}) {
    const Scene sharp = scene(kBall, "{}").with("/materials/m/sharpness", sharpness);
    const auto weights = [&](Point n) {
      const Point a = n.abs();
      return Point{std::pow(a.x, sharpness), std::pow(a.y, sharpness), std::pow(a.z, sharpness)};
    };
    check_albedo(sharp,
                 [&](Point p, Point n) { return texture.triplanar(p, normalized(weights(n))); });
    check_albedo(sharp.with("/materials/m/normalize", false),
                 [&](Point p, Point n) { return texture.triplanar(p, weights(n)); });
  }
}

TEST_CASE_FIXTURE(Painted, "a polar map has no seam at the wrap and no NaN at a pole") {
  const Scene polar = scene(kBall, R"({"mapping": "polar", "scale": 1, "offset": 0})");
  const auto expected = [&](Point p, Point) {
    return texture.bilinear(std::atan2(p.z, p.x) / (2 * kPi) + 0.5, p.y);
  };
  check_albedo(polar, expected);
  check_albedo(polar.with("/camera/position", {-5, 0, 0}), expected);
  const Scene pole = polar.with("/camera/position", {0, 5, 0});
  check_albedo(pole, expected, 0.0005);  // the pole itself has every angle
  check_pixels(pole, [](const Pixel& pixel) { return pixel.color.length() < 2; });
}

TEST_CASE_FIXTURE(Painted, "a spherical map takes longitude and latitude") {
  check_albedo(
      scene(kBall, R"({"mapping": "spherical", "scale": [2, 3], "offset": 0})"),
      [&](Point p, Point) {
        return texture.bilinear(2 * (std::atan2(-p.z, p.x) / (2 * kPi) + 0.5),
                                3 * (std::asin(p.unit().y) / kPi + 0.5));
      },
      0.001);
}

TEST_CASE_FIXTURE(Painted, "coordinates are clamped or mirrored, each on its own") {
  const auto clamped = [](double x, int size) { return std::clamp(x, 0.5 / size, 1 - 0.5 / size); };
  const auto mirrored = [&](double x, int size) {
    return clamped(std::abs(std::remainder(x, 2)), size);
  };
  const Scene flat = scene(kBall, R"({"mapping": "planar", "scale": 2, "offset": 0})");
  check_albedo(flat.with("/textures/t/wrap", "clamp"), [&](Point p, Point) {
    return texture.bilinear(clamped(2 * p.x, 7), clamped(2 * p.y, 5));
  });
  check_albedo(flat.with({{"/textures/t/wrap", "mirror"}, {"/textures/t/wrap_v", "repeat"}}),
               [&](Point p, Point) { return texture.bilinear(mirrored(2 * p.x, 7), 2 * p.y); });
  check_albedo(
      flat.with({{"/textures/t/wrap", "mirror"}, {"/textures/t/filter", "nearest"}}),
      [&](Point p, Point) { return texture.nearest(mirrored(2 * p.x, 7), mirrored(2 * p.y, 5)); },
      0.004);
}

TEST_CASE_FIXTURE(Painted, "unmirrored, a picture reads from left to right on every side") {
  const Scene ball = scene(kBall, R"({"unmirror": true})");
  const auto expected = [&](Point p, Point n) {
    Point sum{};
    for (const Point axis : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
      const Point outward = axis * (n.dot(axis) < 0 ? -1 : 1);
      const Point up = axis.y == 0 ? Point{0, 1, 0} : Point{0, 0, -outward.y};
      sum = sum + texture.bilinear(p.dot(up.cross(outward)) / 2 + 0.5, p.dot(up) / 2 + 0.5) *
                      normalized(n.abs()).dot(axis);
    }
    return sum;
  };
  check_albedo(ball, expected);
  check_albedo(ball.with("/camera/position", {-3, -3, -3}), expected);
  check_albedo(
      ball.with("/materials/m/mapping", "polar"),
      [&](Point p, Point) {
        return texture.bilinear((std::atan2(-p.z, p.x) / (2 * kPi) + 0.5) / 2 + 0.5, p.y / 2 + 0.5);
      },
      0.001);
}

TEST_CASE_FIXTURE(Painted, "a tri-planar map may have a texture for each axis") {
  const Scene mixed =
      scene(kBall, "{}")
          .with(
              {{"/textures/green",
                json(R"({"pattern": "noise", "colors": ["#00ff00", "#00ff00"]})")},
               {"/textures/blue", json(R"({"pattern": "grid", "colors": ["#0000ff", "#0000ff"]})")},
               {"/materials/m/texture", json(R"(["t", "green", "blue"])")}});
  check_albedo(mixed, [&](Point p, Point n) {
    const Point w = normalized(n.abs());
    return texture.triplanar(p, {w.x, 0, 0}) + Point{0, w.y, w.z};
  });
}

TEST_CASE_FIXTURE(Painted, "keys that do not go together are refused") {
  const Scene ball = scene(kBall, "{}").with("/textures/p/pattern", "checker");
  const auto error = [&](const char* changes) {
    return error_of([&] { ball.with(json(changes).record()); });
  };
  check_contains(error(R"({"/materials/m/mapping": "solid"})"), "takes patterns, not pictures");
  check_contains(error(R"({"/materials/m/texture": ["t", "t"]})"), "one name or a list of 3");
  check_contains(
      error(R"({"/materials/m/texture": ["t", "t", "t"], "/materials/m/mapping": "polar"})"),
      "only a tri-planar map");
  check_contains(error(R"({"/materials/m/scale": [1, 2, 3]})"), "a list of 2");
  check_contains(error(R"({"/materials/m/bump_texture": "lost"})"), "/materials/m/bump_texture");
  check_contains(error(R"({"/textures/p/file": "a.png"})"), "only a picture");
  check_contains(error(R"({"/textures/p/octaves": 2})"), "only noise");
  check_contains(error(R"({"/textures/p/colors": ["#000000"]})"), "2 colours");
  const uint8_t white = 255;
  check_contains(error_of([&] {
                   ball.with_textures({{"tt", Texture({&white, 1, 1, 1})}});
                 }),
                 "unknown texture");
}

TEST_CASE_FIXTURE(Painted, "a file is decoded once, however its path is spelled") {
  std::filesystem::create_symlink(file, folder / "link.png");
  const Scene thrice = scene(kBall, "{}")
                           .with({{"/textures/u/file", folder / "./noise.png"},
                                  {"/textures/v/file", folder / "link.png"}});
  const std::string shader =
      to_glsl(thrice.with("/materials/m/texture", json(R"(["t", "u", "v"])")));
  CHECK(contains(shader, "iChannel0"));
  CHECK_FALSE(contains(shader, "iChannel1"));
}

TEST_CASE_FIXTURE(Painted, "a texture lies in the space of the node that names the material") {
  const Value nested =
      json(R"({"type": "union", "scale": 1.5, "rotate": [20, 40, -10], "children": [
      {"type": "sphere", "rotate": [0, -70, 30], "translate": [0.2, 0.1, 0]}]})");
  const auto outer = [](Point v) { return v.unrotated({20, 40, -10}); };
  const auto inner = [](Point v) { return v.unrotated({0, -70, 30}); };
  const auto paint = [&](Point p, Point n) { return texture.triplanar(p, normalized(n.abs())); };
  check_albedo(scene(nested, "{}"),
               [&](Point p, Point n) { return paint(outer(p) * (1 / 1.5), outer(n)); });
  check_albedo(scene(nested, "{}", "/children/0/material"), [&](Point p, Point n) {
    return paint(inner(outer(p) * (1 / 1.5) - Point{0.2, 0.1, 0}), inner(outer(n)));
  });
  check_albedo(scene(nested, R"({"space": "world"})", "/children/0/material"), paint);

  const Value plane = json(R"({"type": "plane", "offset": 0.5, "rotate": [20, 40, -10]})");
  check_albedo(scene(plane, R"({"mapping": "planar", "axes": "xz"})"), [&](Point p, Point) {
    return texture.bilinear(outer(p).x / 2 + 0.5, outer(p).z / 2 + 0.5);
  });
}

TEST_CASE_FIXTURE(Painted, "each copy of a repeat carries its child's texture") {
  const Value row = json(R"({"type": "repeat", "spacing": [1.3, 0, 0], "count": [3, 1, 1],
                             "child": {"type": "sphere", "radius": 0.6}})");
  const auto paint = [&](Point p, Point n) { return texture.triplanar(p, normalized(n.abs())); };
  check_albedo(scene(row, "{}"), paint);
  check_albedo(scene(row, "{}", "/child/material"), [&](Point p, Point n) {
    return paint(p - Point{1.3 * std::round(p.x / 1.3), 0, 0}, n);
  });
}

TEST_CASE_FIXTURE(Painted, "an object that moves with the camera gives the same picture") {
  const Scene still = scene(json(R"({"type": "box", "size": [2, 2, 2], "round": 0.5})"), "{}");
  const Point shift{30, -20, 10};
  const auto turn = [](Point p) { return p.turned({1, 0, 0}, 35).turned({0, 0, 1}, 70); };
  const Point eye = point_in(*still.document().find("camera"), "position");
  const Scene moved = still.with({{"/objects/0/rotate", {35, 0, 70}},
                                  {"/objects/0/translate", shift.value()},
                                  {"/camera/position", (turn(eye) + shift).value()},
                                  {"/camera/look_at", shift.value()},
                                  {"/camera/up", turn({0, 1, 0}).value()}});
  CHECK(share_different(pixels_of(still), pixels_of(moved)) < 0.001);
}

TEST_CASE("children inherit or override a material, and blends mix colours") {
  const Scene pair = stage(json(R"({"type": "union", "material": "red", "children": [
      {"type": "sphere", "translate": [-0.8, 0, 0]},
      {"type": "sphere", "translate": [0.8, 0, 0], "material": "blue"}]})"),
                           {{"/integrator/type", "albedo"},
                            {"/materials/red/color", {1, 0, 0}},
                            {"/materials/blue/color", {0, 0, 1}}});
  const auto mixed = [](double blue) { return Point{1 - blue, 0, blue}; };
  const auto lead = [](Point p) {
    return (p + Point{0.8, 0, 0}).length() - (p - Point{0.8, 0, 0}).length();
  };
  check_albedo(
      pair, [&](Point p, Point) { return mixed(p.x > 0 ? 1 : 0); }, 0.001);
  // The derivative of smin(a, b) by b.
  check_albedo(pair.with("/objects/0/blend", 0.6), [&](Point p, Point) {
    return mixed(std::clamp(0.5 + lead(p) / (2 * 0.6), 0.0, 1.0));
  });
  check_albedo(
      pair.with("/objects/0/type", "difference"),
      [&](Point p, Point) {
        return mixed((p + Point{0.8, 0, 0}).length() < 0.998 ? 1 : 0);
      },
      0.002);
}

TEST_CASE("8-bit and 16-bit textures keep every level, through the sRGB curve or none") {
  const Folder folder;
  for (const int bits : {8, 16}) {
    Picture ramp{32, 8, {}};
    const double top = (1 << bits) - 1;
    for (int i = 0; i < 256; ++i) ramp.texels.push_back(Point{1.0 * i, top - i, 77} * (1 / top));
    const std::string file = folder.write("ramp.png", png_of(ramp, bits));
    CHECK(near(as_rendered(file, 32, 8), ramp.decoded(), 2e-7));
    CHECK(near(as_rendered(file, 32, 8, "linear"), ramp, 2e-7));
  }
}

TEST_CASE("a Radiance HDR texture is linear and keeps its range") {
  const Folder folder;
  // Three mantissas in 256ths, and an exponent plus 128.
  const std::string file = folder.write(
      "range.hdr",
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x95\x80\xc0\x40\x6d");
  const Picture picture = as_rendered(file, 2, 1);
  CHECK(picture.at(0, 0) == Point{1, 0.5, 0.25} * 0x1p20);
  CHECK(picture.at(1, 0) == Point{1, 1.5, 0.5} * 0x1p-20);
}

TEST_CASE("an OpenEXR texture keeps every bit") {
  const Folder folder;
  const Scene source = stage(kBall, {{"/environment/color", {1e-7, 3.3, 4e6}}});
  source.render().save(folder / "t.exr");
  Picture expected{source.width(), source.height(), {}};
  for (const Pixel& pixel : pixels_of(source)) expected.texels.push_back(pixel.color);
  CHECK(as_rendered(folder / "t.exr", expected.width, expected.height).texels == expected.texels);
}

TEST_CASE("a photograph is turned upright by its EXIF orientation") {
  using namespace std::string_literals;
  const Folder folder;
  stage(json(R"({"type": "torus", "translate": [1, 1, 0]})")).render().save(folder / "plain.jpg");
  const Picture stored = read_picture(folder / "plain.jpg");
  // For each orientation, the sides of the upright picture on which row 0 and column 0 lie.
  const std::vector<std::string> sides{"TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB"};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string& side = sides[orientation - 1];
    const bool on_its_side = side[0] == 'L' || side[0] == 'R';
    Picture upright = stored;
    if (on_its_side) std::swap(upright.width, upright.height);
    for (int y = 0; y < upright.height; ++y) {
      for (int x = 0; x < upright.width; ++x) {
        const int across = contains(side, "R") ? upright.width - 1 - x : x;
        const int down = contains(side, "B") ? upright.height - 1 - y : y;
        upright.texels[y * upright.width + x] =
            on_its_side ? stored.at(down, across) : stored.at(across, down);
      }
    }
    const std::string exif = "\xff\xe1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01"s +
                             "\x01\x12\0\x03\0\0\0\x01\0"s + orientation + std::string(6, '\0');
    const std::string file =
        folder.write("turned.jpg", contents_of(folder / "plain.jpg").insert(2, exif));
    CHECK_MESSAGE(near(as_rendered(file, upright.width, upright.height, "linear"), upright, 1e-6),
                  side);
  }
}

TEST_CASE("a texture that cannot be read is an error that names the file and the cause") {
  const Folder folder;
  const auto error = [](const std::string& file) {
    return error_of([&] { as_rendered(file, 1, 1); });
  };
  check_contains(error(folder / "lost.png"),
                 "/textures/t/file: cannot read " + folder / "lost.png");
  check_contains(error(folder.write("words.png", "words")), "not a whole PNG");
  check_contains(error(folder.write("cut.png", png_of(noise(9, 9)).substr(0, 99))), "cut short");
  check_contains(
      error(folder.write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 99999 +X 99999\n")),
      "over the limit");
}

TEST_CASE("a texture file that is cut short is an error") {
  const Folder folder;
  for (const int width : {5, 40}) {  // Radiance HDR packs only rows of 8 or more
    for (const std::string name : {"cut.hdr", "cut.jpg", "cut.png"}) {
      stage(kBall, {{"/image/width", width}}).render().save(folder / name);
      const std::string whole = contents_of(folder / name);
      CHECK(error_of([&] { as_rendered(folder / name, 1, 1); }) == "no error");
      for (const size_t size : {whole.size() / 2, whole.size() - 30, whole.size() - 2}) {
        if (name == "cut.png" && size == whole.size() - 2) continue;  // only a checksum is lost
        const std::string file = folder.write(name, whole.substr(0, size));
        check_contains(error_of([&] { as_rendered(file, 1, 1); }), "cannot read " + file);
      }
    }
  }
}

}  // namespace
}  // namespace raylane::test
