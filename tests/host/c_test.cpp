// The C interface, held against mathematics and against the C++ one.
#include <raylane/raylane.h>

#include <cmath>
#include <cstring>
#include <thread>

#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

constexpr const char* kBall = R"({
  "image": {"width": 200, "height": 100, "samples": 2}, "animation": {"frames": 5, "fps": 10},
  "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 90}, "parameters": {"r": 1},
  "objects": [{"type": "sphere", "id": 9, "radius": {"parameter": "r"},
               "translate": {"keys": [[0, [0, 0, 0]], [1, [1, 0, 0]]]}}]})";

using Handle = std::unique_ptr<raylane_scene, decltype(&raylane_scene_free)>;

template <class Function, class... Arguments>
Handle made_by(Function function, Arguments... arguments) {
  raylane_scene* scene = nullptr;
  const raylane_status status = function(arguments..., &scene);
  REQUIRE_MESSAGE(status == RAYLANE_OK, std::string(raylane_last_error()));
  return {scene, raylane_scene_free};
}

Handle ball() { return made_by(raylane_scene_parse, kBall, nullptr, nullptr); }

bool looks_like(const Handle& handle, const Scene& scene) {
  const Image image(scene.width(), scene.height(), {Layer::color, Layer::depth});
  const raylane_buffer buffers[] = {{.data = image.buffers()[0].data},
                                    {.layer = "depth", .data = image.buffers()[1].data}};
  return raylane_render(handle.get(), buffers, 2, nullptr) == RAYLANE_OK &&
         same_bits(image, scene.render({Layer::color, Layer::depth}));
}

void check_error(raylane_status status, const std::string& part) {
  CHECK(status == RAYLANE_ERROR);
  check_contains(raylane_last_error(), part);
}

TEST_CASE("C makes and changes the scenes that C++ does") {
  const Scene scene = Scene::parse(kBall);
  const Handle first = ball();
  const double eye[] = {1, 2, 3};
  CHECK(looks_like(first, scene));
  CHECK(looks_like(made_by(raylane_scene_with, first.get(), R"({"/camera/fov": 30})"),
                   scene.with("/camera/fov", 30)));
  CHECK(looks_like(made_by(raylane_scene_with_numbers, first.get(), "/camera/position", eye, 3),
                   scene.with("/camera/position", {1, 2, 3})));
  CHECK(looks_like(made_by(raylane_scene_with_numbers, first.get(), "/parameters/r", eye + 1, 1),
                   scene.with_parameters({{"r", 2}})));
  CHECK(looks_like(made_by(raylane_scene_with_parameters, first.get(), R"({"r": 2})"),
                   scene.with_parameters({{"r", 2}})));
  const Handle later = made_by(raylane_scene_at, ball().get(), 0.5);  // outlives its origin
  CHECK(raylane_scene_prepare(later.get(), 0) == RAYLANE_OK);
  CHECK(looks_like(later, scene.at(0.5)));

  raylane_scene_info info;
  REQUIRE(raylane_scene_get_info(later.get(), &info) == RAYLANE_OK);
  CHECK(std::tuple(info.width, info.height, info.samples, info.frames, info.fps, info.time) ==
        std::tuple(200, 100, 2, 5, 10.0, 0.5));
  CHECK(info.intrinsics[0][0] == doctest::Approx(50));
  CHECK(info.camera_to_world[2][3] == 5);
  CHECK(raylane_version() == version());
}

TEST_CASE("C gives textures from memory") {
  const Folder folder;
  const std::string file = folder.write("s.json", R"({"image": {"width": 40, "height": 30},
    "materials": {"m": {"texture": "t"}}, "objects": [{"type": "box", "material": "m"}]})");
  const uint16_t words[] = {65535, 0, 300, 5, 40000, 20000};
  const float floats[] = {0.5F, 2};
  raylane_textures* textures = nullptr;
  REQUIRE(raylane_textures_create(&textures) == RAYLANE_OK);
  raylane_pixels pixels{.data = words, .type = RAYLANE_UINT16, .width = 2, .height = 1};
  CHECK(raylane_textures_set(textures, "t", &pixels) == RAYLANE_OK);
  const Handle first = made_by(raylane_scene_load, file.c_str(), textures);
  pixels = {.data = floats + 1, .width = 1, .height = 2, .channels = 1, .row_stride = -4};
  CHECK(raylane_textures_set(textures, "t", &pixels) == RAYLANE_OK);
  const Handle second = made_by(raylane_scene_with_textures, first.get(), textures);
  raylane_textures_free(textures);

  CHECK(looks_like(first, Scene::load(file, {}, {{"t", Texture({words, 2, 1})}})));
  CHECK(looks_like(second, Scene::load(file, {}, {{"t", Texture({floats + 1, 1, 2, 1, -4})}})));
}

TEST_CASE("C renders a crop into strided bytes, and into a file") {
  const raylane_region crop{90, 40, 20, 10};
  const raylane_render_options options{.crop = &crop, .threads = 1, .simd = "scalar"};
  const Image expected = Scene::parse(kBall).render(
      {Layer::color}, {.crop = Region{90, 40, 20, 10}, .simd = "scalar"}, PixelType::uint8);
  uint8_t rgba[200][4] = {};
  const raylane_buffer buffer{.data = rgba, .type = RAYLANE_UINT8, .pixel_stride = 4};
  REQUIRE(raylane_render(ball().get(), &buffer, 1, &options) == RAYLANE_OK);
  const auto* rgb = static_cast<const uint8_t*>(expected.buffers()[0].data);
  for (int i = 0; i < 200; ++i)
    CHECK((std::memcmp(rgba[i], rgb + 3 * i, 3) == 0 && rgba[i][3] == 0));

  const Folder folder;
  expected.save(folder / "expected.png");
  REQUIRE(raylane_render_file(ball().get(), (folder / "c.png").c_str(), nullptr, 0, &options) ==
          RAYLANE_OK);
  CHECK((contents_of(folder / "c.png") == contents_of(folder / "expected.png")));

  int channels = 0;
  CHECK(raylane_layer_channels("uv", &channels) == RAYLANE_OK);
  CHECK(channels == 2);
}

TEST_CASE("a C callback sees the progress and can cancel, and no exception escapes") {
  std::vector<float> color(size_t{200} * 100 * 3);
  const raylane_buffer buffer{.data = color.data()};
  double last = 0;
  const auto render_with = [&](int (*progress)(double, void*)) {
    const raylane_render_options options{.progress = progress, .user = &last};
    return raylane_render(ball().get(), &buffer, 1, &options);
  };
  CHECK(render_with([](double share, void* user) -> int {
          return share > std::exchange(*static_cast<double*>(user), share);
        }) == RAYLANE_OK);
  CHECK(last == 1);
  CHECK(render_with([](double, void*) { return 0; }) == RAYLANE_CANCELLED);
  CHECK(render_with([](double, void*) -> int { throw std::bad_alloc(); }) == RAYLANE_OUT_OF_MEMORY);
  CHECK(render_with([](double, void*) -> int { throw 1; }) == RAYLANE_UNEXPECTED);
}

TEST_CASE("C gives the schema") {
  const char* text = nullptr;
  REQUIRE(raylane_scene_schema(&text) == RAYLANE_OK);
  CHECK(*Value::parse(text).find("required") == Value(List{"objects"}));
}

TEST_CASE("C stops at a time limit, and hears of it") {
  raylane_scene* slow = nullptr;
  REQUIRE(raylane_scene_with(ball().get(), R"({"/image/samples": 1000000})", &slow) == RAYLANE_OK);
  const Folder folder;
  int samples = 0;
  std::string heard;
  const raylane_render_options options{.user = &heard,
                                       .time_limit = 1e-6,
                                       .samples = &samples,
                                       .notify = [](const char* message, void* user) {
                                         *static_cast<std::string*>(user) = message;
                                       }};
  CHECK(raylane_render_file(slow, (folder / "a.png").c_str(), nullptr, 0, &options) == RAYLANE_OK);
  raylane_scene_free(slow);
  CHECK(samples == 2);
  CHECK(heard == "the time limit allowed 2 of 1000000 samples");
}

TEST_CASE("C queries rays and points") {
  const Handle scene = ball();
  const float origins[] = {0, 0, 5, 0, 0, 5, 0, 0, 5};
  const float directions[] = {0, 0, -2, 0, 0, -1, 0, 0, -1};
  const float t_min[] = {0, 0, 5};
  const float t_max[] = {9, 3, 9};
  const raylane_rays rays{3, origins, directions, t_min, t_max};
  float t[3], normals[9];
  uint32_t ids[3];
  const raylane_hits hits{t, normals, ids};
  REQUIRE(raylane_intersect(scene.get(), &rays, &hits, nullptr) == RAYLANE_OK);
  CHECK(t[0] == doctest::Approx(2).epsilon(1e-3));
  CHECK(std::isinf(t[1]));
  CHECK(t[2] == doctest::Approx(6).epsilon(1e-3));
  CHECK(normals[2] == doctest::Approx(1));
  CHECK(ids[0] == 9);

  std::array<uint8_t, 3> blocked{};
  const raylane_query_options options{.threads = 1, .simd = "scalar"};
  REQUIRE(raylane_occluded(scene.get(), &rays, blocked.data(), &options) == RAYLANE_OK);
  CHECK(blocked == std::array<uint8_t, 3>{1, 0, 1});

  REQUIRE(raylane_distance(scene.get(), 1, origins, t, normals, nullptr) == RAYLANE_OK);
  CHECK(t[0] == doctest::Approx(4));
  CHECK(normals[2] == doctest::Approx(1));
}

TEST_CASE("a C call that fails names the cause") {
  const Handle scene = ball();
  raylane_scene* result = scene.get();
  check_error(raylane_scene_load("absent.json", nullptr, &result), "absent.json");
  CHECK(result == nullptr);
  check_error(raylane_scene_parse("{", nullptr, nullptr, &result), "line 1");
  check_error(raylane_scene_parse(nullptr, nullptr, nullptr, &result), "json is null");
  check_error(raylane_scene_parse(kBall, nullptr, nullptr, nullptr), "result is null");
  check_error(raylane_scene_with(scene.get(), "[]", &result), "changes: expected an object");
  check_error(raylane_scene_with(scene.get(), R"({"/camera/fow": 1})", &result), "fov");
  check_error(raylane_scene_at(nullptr, 0, &result), "scene is null");

  float pixel = 0;
  const auto render_into = [&](raylane_buffer buffer) {
    return raylane_render(scene.get(), &buffer, 1, nullptr);
  };
  check_error(render_into({.layer = "deep", .data = &pixel}), "depth");
  check_error(render_into({.data = &pixel, .type = RAYLANE_UINT16}), "type");
  check_error(render_into({}), "null");
  check_error(raylane_render(scene.get(), nullptr, 1, nullptr), "buffers is null");
  const raylane_rays no_arrays{.count = 1};
  const raylane_hits hits{.distance = &pixel};
  check_error(raylane_intersect(scene.get(), &no_arrays, &hits, nullptr), "null");
  check_error(raylane_distance(scene.get(), 1, nullptr, &pixel, nullptr, nullptr), "null");

  check_error(raylane_scene_get_info(scene.get(), nullptr), "info is null");
  std::thread([] { raylane_scene_prepare(nullptr, 0); }).join();
  check_contains(raylane_last_error(), "info is null");  // each thread has its own message
  raylane_scene_free(nullptr);
  raylane_textures_free(nullptr);
}

}  // namespace
}  // namespace raylane::test
