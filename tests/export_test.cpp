// An exported shader must be valid GLSL, and must draw the picture that raylane draws.
#include <fmt/format.h>

#include <cstring>

#include "core/nodes/node.h"
#include "tests/support/every_type.h"
#include "tests/support/pixels.h"
#include "tests/support/shell.h"

namespace raylane::test {
namespace {

constexpr int kTextureSide = 8;

/// As Shadertoy wraps it.
void check_compiles(const std::string& shader) {
  Shell shell;
  shell.folder.write("scene.frag",
                     "#version 300 es\nprecision highp float;\nuniform vec3 iResolution;\n"
                     "uniform sampler2D iChannel0, iChannel1;\nout vec4 result;\n" +
                         shader + "void main() { mainImage(result, gl_FragCoord.xy); }\n");
  const int status = shell.run("glslangValidator scene.frag");
  CHECK_MESSAGE(status == 0, shell.out, shell.err);
}

/// Runs the shader as C++, as the benchmarks do. Returns three planes, bottom row first.
std::vector<float> draw(const std::string& shader, int width, int height, const Picture& texture) {
  std::string texels;
  for (int i = 0; i < kTextureSide * kTextureSide; ++i) {
    const Point color = texture.at(i % kTextureSide, kTextureSide - 1 - i / kTextureSide) * 1023;
    texels += fmt::format(
        "packed_texels[{}] = {};", i,
        std::lround(color.x) + (std::lround(color.y) << 10) + (std::lround(color.z) << 20));
  }
  Shell shell;
  shell.folder.write("scene.inc", shader.substr(0, shader.find("void mainImage")));
  shell.folder.write("main.cpp", fmt::format(R"(#include <cstdio>
    constexpr int WIDTH = {}, HEIGHT = {}, TEXTURE_WIDTH = {}, TEXTURE_HEIGHT = TEXTURE_WIDTH;
    #include "{}/../bench/peers/shader.inc"
    float planes[3 * WIDTH * HEIGHT];
    int main() {{
      {}
      draw_block(0, WIDTH, 0, HEIGHT, planes);
      std::fwrite(planes, sizeof planes, 1, stdout);
    }})",
                                             width, height, kTextureSide, RAYLANE_SCENES, texels));
  const int status =
      shell.run("g++ -std=c++17 -fsingle-precision-constant -I. main.cpp && ./a.out");
  REQUIRE_MESSAGE(status == 0, shell.err);
  std::vector<float> planes(shell.out.size() / sizeof(float));
  std::memcpy(planes.data(), shell.out.data(), shell.out.size());
  return planes;
}

void check_same_picture(const Scene& scene) {
  const std::string shader = to_glsl(scene);
  check_compiles(shader);
  const int width = scene.width();
  const int area = width * scene.height();
  const std::vector<float> planes =
      draw(shader, width, scene.height(), noise(kTextureSide, kTextureSide).decoded());
  const Image ours = scene.render();
  int wrong = 0;
  int varied = 0;
  for (int i = 0; i < 3 * area; ++i) {
    const int flipped = area - width - i / 3 / width * width + i / 3 % width;
    wrong += std::abs(planes[i % 3 * area + flipped] - ours.floats()[i]) < 0.015F ? 0 : 1;
    varied += ours.floats()[i] != ours.floats()[i % 3] ? 1 : 0;
  }
  CHECK(varied > 3 * area / 20);
  CHECK(wrong < 3 * area / 200);
}

TEST_CASE("a shader applies the exposure and the tone map") {
  const Scene scene = stage(
      json(R"({"type": "torus"})"),
      {{"/image/exposure", 1.5}, {"/image/tone_map", "filmic"}, {"/image/encoding", "linear"}});
  std::string shader = to_glsl(scene);
  check_compiles(shader);
  check_contains(shader, "(develop(pixel_color(fragCoord)))");
  shader.replace(shader.find("vec3 pixel_color"), 10, "vec3 raw");
  shader.insert(shader.find("void mainImage"),
                "vec3 pixel_color(vec2 p) { return develop(raw_color(p)); }\n");
  shader.insert(shader.find("float tone_map"), "#undef LINEAR_IO\n");
  const std::vector<float> planes =
      draw(shader, scene.width(), scene.height(), noise(kTextureSide, kTextureSide));
  const Image ours = scene.render({Layer::color}, {}, PixelType::uint8);
  const auto* bytes = static_cast<const uint8_t*>(ours.buffers()[0].data);
  const int width = scene.width();
  const int area = width * scene.height();
  int wrong = 0;
  for (int i = 0; i < area; ++i)
    wrong += std::abs(255 * planes[area - width - i / width * width + i % width] - bytes[3 * i]) < 4
                 ? 0
                 : 1;
  CHECK(wrong < area / 100);
}

Record textured(const Folder& folder, const char* filter) {
  const std::string file = folder.write("noise.png", png_of(noise(kTextureSide, kTextureSide)));
  return {{"/textures", Record{{"noise", Record{{"file", file}, {"filter", filter}}}}},
          {"/materials", json(R"({
            "red": {"color": [0.9, 0.1, 0.1]},
            "box": {"texture": "noise", "sharpness": 2.5, "scale": [0.4, 0.7], "offset": 0.2},
            "ring": {"texture": "noise", "mapping": "polar", "color": [1, 0.5, 1]},
            "flat": {"texture": "noise", "mapping": "planar", "axes": "zy", "space": "world"},
            "floor": {"texture": "noise", "sharpness": 3, "normalize": false, "scale": 0.1}})")}};
}

const char* const kStillLife = R"([
  {"type": "union", "blend": 0.4, "rotate": [10, 20, 30], "material": "box", "children": [
    {"type": "box", "round": 0.1, "size": [1, 1, 1]},
    {"type": "sphere", "radius": 0.5, "translate": [0.7, 0.2, 0.3], "material": "red"},
    {"type": "torus", "scale": 0.6, "translate": [-0.8, 0, 0], "material": "flat"}]},
  {"type": "plane", "normal": [0.1, 1, 0], "offset": 1.2, "material": "floor"},
  {"type": "repeat", "spacing": [0.8, 1, 1], "count": [4, 1, 1], "translate": [0, 1, 0],
   "child": {"type": "cylinder", "radius": 0.25, "height": 0.4, "material": "ring"}}])";

TEST_CASE("export: mappings, blended materials, shadows and samples give the same picture") {
  const Folder folder;
  check_same_picture(
      stage(json(kStillLife), textured(folder, "bilinear")).with("/image/samples", 5));
  check_same_picture(
      stage(json(kStillLife), textured(folder, "nearest")).with("/integrator/type", "albedo"));
}

TEST_CASE("export: wraps, spherical and unmirrored maps give the same picture") {
  const Folder folder;
  const Scene scene = stage(json(kStillLife), textured(folder, "bilinear"));
  check_same_picture(scene.with({{"/textures/noise/wrap", "mirror"},
                                 {"/textures/noise/wrap_v", "clamp"},
                                 {"/materials/ring/mapping", "spherical"},
                                 {"/materials/box/unmirror", true},
                                 {"/materials/floor/unmirror", true}}));
  const auto error = [&](const Record& changes) {
    return error_of([&] { to_glsl(scene.with(changes)); });
  };
  check_contains(error({{"/materials/box/bump_texture", "noise"}}), "`bump_texture`");
  check_contains(error({{"/textures/noise", Record{{"pattern", "grid"}}}}), "`pattern`");
}

TEST_CASE("export: random trees give the same picture with each integrator") {
  unsigned seed = 0;
  for (const std::string integrator : {"direct", "depth", "facing", "normal"}) {
    CAPTURE(integrator);
    Trees trees(++seed);
    check_same_picture(stage(List{trees.tree(3), trees.tree(2), trees.chain(12)},
                             {{"/integrator/type", integrator}}));
  }
}

TEST_CASE("export: every type of node gives the same picture") {
  EveryType random(1);
  List objects;
  for (const NodeType& type : node_types()) {
    if (type.name == "glsl") continue;  // it is refused
    const auto place = static_cast<int>(objects.size());
    const int row = place / 6;
    objects.emplace_back(Record{{"type", "union"},
                                {"children", List(1, random.around(type.name, 0))},
                                {"scale", 0.45},
                                {"translate", {0.9 * (place % 6) - 2.2, 0.8 * row - 1.6, 0}}});
  }
  check_same_picture(
      stage(objects, {{"/shapes", random.shapes()}, {"/integrator/type", "facing"}}));
}

TEST_CASE("export: colours follow warps, morphs, shells and chamfers") {
  const Folder folder;
  const Value objects = json(R"([
    {"type": "radial", "count": 5, "translate": [0, -0.8, 0], "child": {"type": "mirror", "axes": "z",
      "child": {"type": "box", "size": [0.9, 0.5, 0.7], "rotate": [30, 10, 0],
                "translate": [1.5, 0, 0.1], "material": "box"}}},
    {"type": "difference", "chamfer": 0.2, "translate": [0, 0.6, 0], "children": [
      {"type": "shell", "thickness": 0.3, "child": {"type": "morph", "amount": 0.3, "children": [
        {"type": "sphere", "material": "red"}, {"type": "twist", "rate": 40, "child": {"type": "box"}}]}},
      {"type": "sphere", "translate": [0.3, 0.5, 0.8], "radius": 0.7, "material": "flat"}]}])");
  check_same_picture(
      stage(objects, textured(folder, "bilinear")).with("/integrator/type", "albedo"));
}

TEST_CASE("export: the camera may be inside a tiny solid, far from the origin") {
  check_same_picture(stage(json(R"({"type": "sphere", "radius": 1e-6, "translate": [100, 0, 0]})"),
                           {{"/camera/position", Value{100.0, 0.0, 5e-7}},
                            {"/camera/look_at", Value{100.0, 0.0, 0.0}},
                            {"/integrator/type", "normal"}}));
}

TEST_CASE("export: a plain sphere prints as its formula") {
  const std::string shader = to_glsl(stage(json(R"({"type": "sphere", "radius": 0.75})")));
  check_contains(shader, "float sphere0 = length(p) - 0.75;");
}

TEST_CASE("export: names stay in their comments") {
  const std::string name = "a */ é\r\n#error out\\";
  const Folder folder;
  const std::string file = folder.write("b\n#error out\\", png_of(noise(2, 2)));
  const std::string shader =
      to_glsl(stage(Record{{"type", "sphere"}, {"material", name}},
                    {{"/textures", Record{{"t", Record{{"file", file}}}}},
                     {"/materials", Record{{name, Record{{"texture", "t"}}}}}}));
  check_contains(shader, R"(\n#error out\\")");
  check_compiles(shader);
}

TEST_CASE("export: the command writes a file, and says what it cannot do") {
  Shell shell;
  REQUIRE(shell.run("raylane export ball.json --format glsl -o out/ball.glsl") == 0);
  check_compiles(contents_of(shell.folder / "out/ball.glsl"));
  CHECK(shell.run("raylane export ball.json --format hlsl -o ball.hlsl") == 2);
  CHECK(shell.run("raylane export ball.json -o ./ball.json") == 2);
  check_contains(shell.err, "its own scene");
  const Scene heat_map = stage(json(R"({"type": "sphere"})"), {{"/integrator/type", "steps"}});
  check_contains(error_of([&] { to_glsl(heat_map); }), "cannot be exported");
}

}  // namespace
}  // namespace raylane::test
