// The glsl node in scenes, and on the command line.
#include <algorithm>
#include <array>
#include <cstring>

#include "tests/support/pixels.h"
#include "tests/support/shell.h"

namespace raylane::test {
namespace {

Value script(const std::string& body, const Record& keys = {}) {
  Record node{{"type", "glsl"}, {"source", "float map(vec3 p) { return " + body + "; }"}};
  node.insert(node.end(), keys.begin(), keys.end());
  return node;
}

Record::value_type within(double half) {
  return {"bounds", List{Value(-half, -half, -half), Value(half, half, half)}};
}

/// Where the ray first meets the sphere around the origin, or kMiss.
double sphere_depth(const Ray& ray, double radius) {
  const double middle = -ray.origin.dot(ray.direction);
  const double square = radius * radius - ray.at(middle).dot(ray.at(middle));
  if (square < 0) return kMiss;
  return middle > std::sqrt(square) ? middle - std::sqrt(square) : middle + std::sqrt(square);
}

/// Rays that nearly graze it may do either.
void check_unit_ball(const Scene& scene, bool has_normals = true) {
  check_pixels(scene, [&](const Pixel& pixel) {
    if (sphere_depth(pixel.ray, 1.005) == kMiss) return !pixel.hit();
    if (sphere_depth(pixel.ray, 0.99) == kMiss) return true;
    return std::abs(pixel.depth - sphere_depth(pixel.ray, 1)) < (has_normals ? 1e-3 : 1e-2) &&
           (!has_normals || std::abs(pixel.normal.dot(pixel.point())) > 0.9999);
  });
}

void check_alike(const Scene& scene, const Scene& reference) {
  const std::vector<Pixel> pixels = pixels_of(scene);
  CHECK(std::ranges::count_if(pixels, &Pixel::hit) > 50);
  CHECK(share_different(pixels, pixels_of(reference)) < 0.005);
}

TEST_CASE("a ball is a ball, however its field misstates the distance") {
  for (const std::string field :
       {"length(p) - 1.", "1.5 * (length(p) - 1.)", "200. * (length(p) - 1.)",
        ".002 * (length(p) - 1.)", "dot(p, p) - 1.", "pow(length(p), 6.) - 1.",
        "length(p) > 1.3 ? 1.2 * length(p) - 1. : length(p) - 1.",
        "length(p) - 1. + 0. / sqrt(1.6 - p.x)"}) {
    INFO(field);
    check_unit_ball(stage(script(field, {within(2)})));
    check_unit_ball(stage(script(field)));
  }
  // A sheet with no inside, and a solid that is NaN within.
  for (const std::string field : {"abs(length(p) - 1.)", "pow(sqrt(length(p) - 1.), 2.)"}) {
    INFO(field);
    check_unit_ball(stage(script(field, {within(2)})), false);
  }
}

TEST_CASE("an overshoot is caught and refined") {
  const Record camera{{"/camera/position", {0, 0, 2}}};
  check_unit_ball(stage(script("1.5 * (length(p) - 1.)", {within(3)}), camera));
  // No sample can tell that the field is too steep along this one ray.
  const Scene scene =
      stage(script("(length(p) - 1.) * (length(p.xy) < 1e-4 ? 1.5 : 1.)", {within(3)}));
  const std::array<float, 3> origin{0, 0, 2};
  const std::array<float, 3> direction{0, 0, -1};
  float depth = 0;
  intersect(scene, {.count = 1, .origins = origin.data(), .directions = direction.data()},
            {.distance = &depth});
  CHECK(depth == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("a camera inside a field sees the inner wall") {
  check_unit_ball(stage(script("length(p) - 1."), {{"/camera/position", {0.2, 0.1, 0.3}}}));
}

TEST_CASE("a warped field has no holes") {
  const Record view{
      {"/image/width", 200}, {"/image/height", 150}, {"/camera/position", {1, 1.3, 2}}};
  const Scene warped = stage(script("length(vec2(length(p.xz) - .6, p.y)) - .2 +"
                                    ".045 * sin(20. * p.x) * sin(20. * p.y) * sin(20. * p.z)"),
                             view);
  const std::vector<Pixel> outer = pixels_of(warped);
  const std::vector<Pixel> core = pixels_of(
      stage(json(R"({"type": "torus", "major_radius": 0.6, "minor_radius": 0.155})"), view));
  int holes = 0;
  for (size_t i = 0; i < core.size(); ++i) holes += outer[i].depth > core[i].depth + 1e-3 ? 1 : 0;
  CHECK(std::ranges::count_if(core, &Pixel::hit) > 300);
  CHECK(holes == 0);
}

TEST_CASE("a field is cut to its bounds, and is endless without them") {
  check_alike(stage(script("p.y", {within(1)})),
              stage(json(R"({"type": "box", "size": [2, 1, 2], "translate": [0, -0.5, 0]})")));
  check_alike(stage(script("p.y")), stage(json(R"({"type": "plane"})")));
  for (const std::string ground : {"p.y", "min(p.y, 10.)"}) {
    check_pixels(stage(script(ground), {{"/camera/look_at", {0, 2.5, 0}}}), [](const Pixel& pixel) {
      return pixel.hit() == (pixel.ray.direction.y < 0) || std::abs(pixel.ray.direction.y) < 3e-3;
    });
  }
  // A small part far from the rest is found too.
  const Record aside{{"/camera/position", {200, 0, 1}}, {"/camera/look_at", {200, 0, 0}}};
  check_alike(stage(script("min(length(p) - 1., length(p - vec3(200, 0, 0)) - .2)"), aside),
              stage(json(R"({"type": "sphere", "radius": 0.2, "translate": [200, 0, 0]})"), aside));
}

TEST_CASE("a field transforms, blends, repeats and casts shadows like a primitive") {
  const Value box = json(R"({"type": "box", "size": [1.2, 0.8, 0.6], "round": 0.1})");
  const Value same = script(
      "length(max(abs(p) - vec3(.5, .3, .2), 0.)) - .1 +"
      "min(max(abs(p.x) - .5, max(abs(p.y) - .3, abs(p.z) - .2)), 0.)");
  const Value ball = json(R"({"type": "sphere", "radius": 0.7, "translate": [0.6, 0.3, 0]})");
  const auto scene_with = [&](const Value& node, const std::string& how) {
    const Value moved = node.with("/rotate", {20, 40, 10}).with("/scale", 1.5);
    const Value object =
        how == "repeat"
            ? Record{{"type", how}, {"child", node}, {"spacing", {1.5, 1, 1}}, {"count", {3, 2, 2}}}
            : Record{{"type", how}, {"blend", 0.3}, {"children", List{ball, moved}}};
    return stage(List{object, json(R"({"type": "plane", "offset": 1.2})")});
  };
  for (const std::string how : {"union", "difference", "intersection", "repeat"}) {
    INFO(how);
    check_alike(scene_with(same, how), scene_with(box, how));
  }
}

TEST_CASE("the second value picks a material") {
  const Value node = json(R"({"type": "glsl", "materials": ["red", "green", "blue"],
    "source": "vec2 map(vec3 p) { return vec2(length(p) - 1.5, 3. * p.x + 1.); }"})");
  const Value materials = json(
      R"({"red": {"color": [1, 0, 0]}, "green": {"color": [0, 1, 0]}, "blue": {"color": [0, 0, 1]}})");
  check_pixels(stage(node, {{"/materials", materials}}), [](const Pixel& pixel) {
    if (!pixel.hit()) return true;
    const double x = pixel.point().x;
    if (std::abs(x) < 0.01 || std::abs(x - 1.0 / 3) < 0.01) return true;
    return pixel.albedo == (x < 0 ? Point{1, 0, 0} : x < 1.0 / 3 ? Point{0, 1, 0} : Point{0, 0, 1});
  });
}

float field_at(const Scene& scene, float x, float y = 0) {
  const std::array point{x, y, 0.0F};
  float value = 0;
  distance(scene, 1, point.data(), &value, nullptr);
  return value;
}

TEST_CASE("the scene gives the time, the uniforms and the textures") {
  const Scene timed = stage(script("length(p) - 1. - iTime - float(iFrame) / 100.", {within(9)}));
  CHECK(field_at(timed, 5) == doctest::Approx(4));
  CHECK(field_at(timed.at(0.5), 5) == doctest::Approx(3.38));
  CHECK(field_at(stage(script("p.x - iResolution.x / 10.", {within(9)})), 6) ==
        doctest::Approx(0.7));

  const Value set =
      script("on ? p.x - sizes[n].y - kept - unset : 0.",
             {within(9),
              {"prelude",
               "uniform vec2 sizes[2]; uniform int n; uniform bool on;"
               "uniform float kept = .5, unset;"},
              {"uniforms", json(R"({"sizes": [[1, 2], [3, 4]], "n": 1, "on": true})")}});
  CHECK(field_at(stage(set), 6) == doctest::Approx(1.5));

  const Folder folder;
  const Picture picture = noise(4, 2);
  const Value texture = Record{{"file", folder.write("noise.png", png_of(picture))}};
  const Scene textured = stage(script("p.z - texture(iChannel1, p.xy).g * 1e-3",
                                      {within(9), {"uniforms", Record{{"iChannel1", "noise"}}}}),
                               {{"/textures/noise", texture}});
  CHECK(field_at(textured, 0.3F, -1.4F) * -1e3 ==
        doctest::Approx(picture.bilinear(0.3, -1.4).y).epsilon(1e-3));
}

TEST_CASE("a wrong node is refused with its place and cause") {
  const auto refusal = [](const Record& keys) {
    return error_of([&] { stage(script("p.x", keys)).prepare(); });
  };
  check_contains(refusal({{"file", "a.glsl"}}), "/objects/0: expected either");
  check_contains(refusal({{"function", "mapp"}}), R"(unknown distance function "mapp")");
  check_contains(refusal({{"prelude", "\nfloat = 1;"}}), "prelude:2:");
  check_contains(refusal({within(-1)}), "/objects/0/bounds");
  check_contains(refusal({{"uniforms", Record{{"iMous", 1}}}}), "iMouse");
  check_contains(refusal({{"uniforms", Record{{"iMouse", 1}}}}), "takes 4 numbers, found 1");
  check_contains(refusal({{"uniforms", Record{{"iChannel0", 1}}}}), "the name of a texture");
  check_contains(refusal({{"materials", List{"red"}}}), "no second value");
}

TEST_CASE("pixels depend on neither the crop, the threads nor a target with FMA") {
  const Scene scene =
      Scene::load(RAYLANE_SCENES "/glsl/owl.json",
                  {{"/image/width", 96}, {"/image/height", 64}, {"/image/samples", 1}});
  RenderOptions options;
  options.crop = Region{37, 9, 30, 41};
  const Image part = scene.render({Layer::color}, options);
  const Image whole = scene.render({Layer::color});
  const auto row = [](const Image& image, int y) {
    const Buffer& buffer = image.buffer(Layer::color);
    return static_cast<const char*>(buffer.data) + y * buffer.row_stride;
  };
  const size_t pixel = sizeof(float) * channel_count(Layer::color);
  for (int y = 0; y < 41; ++y)
    CHECK(std::memcmp(row(part, y), row(whole, y + 9) + 37 * pixel, 30 * pixel) == 0);
  for (const SimdTarget& target : simd_targets()) {
    options.simd = target.name;
    options.threads = 1;
    if (target.fused_multiply_add) CHECK(same_bits(scene.render({Layer::color}, options), part));
  }
}

TEST_CASE_FIXTURE(Shell, "the command renders a source with no scene") {
  folder.write("parts.glsl", "float ball(vec3 p) { return length(p - 40.) - 3.; }");
  folder.write("shape.glsl", "#include \"parts.glsl\"\nfloat map(vec3 p) { return ball(p); }");
  REQUIRE(run("raylane render shape.glsl --size 40x40 --integrator facing -o out.png") == 0);
  const Picture picture = read_picture(folder / "out.png");
  CHECK(picture.at(20, 20).x > 0.95);
  CHECK(picture.at(13, 20).x > 0);
  CHECK(picture.at(1, 20).x == 0);
  CHECK(Scene::load(folder / "shape.glsl").files().size() == 2);

  CHECK(run("raylane export shape.glsl --format glsl -o out.glsl") == 2);
  check_contains(err, "glsl node");
  folder.write("parts.glsl", "\nfloat ball(vec3 p) { return fwidth(p.x); }");
  CHECK(run("raylane check shape.glsl") == 2);
  check_contains(err, "parts.glsl:2: the derivative fwidth");
}

TEST_CASE_FIXTURE(Shell, "a source as Windows saves it gives the same picture, on a small stack") {
  const std::string braces = std::string(2000, '{') + std::string(2000, '}');
  folder.write("a.glsl", "float map(vec3 p) {\nreturn length(p) - 1.;\n}\n");
  folder.write("\u00e9 B.GLSL", "\xef\xbb\xbf#define R \\\r\n1.\r\nfloat map(vec3 p) {\r\n" +
                                    braces + "return length(p) - R;\r\n}");
  CHECK(run("ulimit -s 512 && for name in *.*[lL]; do raylane render \"$name\" --size 32x18 -o "
            "\"$name.png\"; done && cmp *.png") == 0);
}

TEST_CASE("a room with no scene is seen and lit from within") {
  const Folder folder;
  const Scene scene = Scene::load(
      folder.write("room.glsl", "float map(vec3 p) { return 3. - length(p - vec3(1, 2, 0)); }"),
      {{"/image/width", 40}, {"/image/height", 30}, {"/image/samples", 1}});
  check_pixels(scene, [](const Pixel& pixel) { return pixel.depth < 6 && pixel.color.x > 0.3; });
}

TEST_CASE_FIXTURE(Shell, "frames that differ only in iTime are not taken for one another") {
  folder.write("grow.glsl", "float map(vec3 p) { return length(p) - 1. - iTime; }");
  const std::string render =
      "raylane render grow.glsl --size 32x32 --resume -o f_#.png "
      "--set /animation/frames=2 --set /animation/fps=";
  REQUIRE(run(render + "4") == 0);
  const std::string second = contents_of(folder / "f_1.png");
  CHECK(second != contents_of(folder / "f_0.png"));
  REQUIRE(run(render + "2") == 0);
  CHECK(second != contents_of(folder / "f_1.png"));
}

}  // namespace
}  // namespace raylane::test
