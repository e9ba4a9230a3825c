// Keyframes, parameters and turntables.
#include "core/scene/state.h"
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Value kBall = json(R"({"type": "sphere"})");

Point eye_of(const Scene& scene) {
  const auto pose = scene.camera().camera_to_world;
  return {pose[0][3], pose[1][3], pose[2][3]};
}

double eye_x(const char* keyframes, double seconds) {
  return eye_of(stage(kBall, {{"/camera/position/0", json(keyframes)}}).at(seconds)).x;
}

TEST_CASE("keyframes are linear by default, and hold at both ends") {
  const char* keys = R"({"keys": [[1, 10], [3, 20], [4, -4]]})";
  for (const auto& [seconds, x] :
       {std::pair{-5.0, 10.0}, {1, 10}, {1.5, 12.5}, {3, 20}, {3.75, 2}, {4, -4}, {99, -4}})
    CHECK(eye_x(keys, seconds) == x);
}

TEST_CASE("each easing follows its curve, and a key may have its own") {
  CHECK(eye_x(R"({"keys": [[0, 0], [4, 64]], "easing": "step"})", 3.9) == 0);
  CHECK(eye_x(R"({"keys": [[0, 0], [4, 64]], "easing": "ease_in"})", 1) == 4);
  CHECK(eye_x(R"({"keys": [[0, 0], [4, 64]], "easing": "ease_out"})", 1) == 28);
  CHECK(eye_x(R"({"keys": [[0, 0], [4, 64]], "easing": "ease_in_out"})", 1) == 10);
  CHECK(eye_x(R"({"keys": [[0, 0, "linear"], [4, 64], [5, 0]], "easing": "step"})", 1) == 16);
  CHECK(eye_x(R"({"keys": [[0, 0, "linear"], [4, 64], [5, 0]], "easing": "step"})", 4.5) == 64);
}

TEST_CASE("a frame has the pixels of the still scene that it stands for") {
  const Value moving = json(R"({"type": "union", "children": [{"type": "torus"},
    {"type": "box", "round": {"parameter": "edge"}, "material": {"parameter": "paint"},
     "translate": {"keys": [[0, [0, 0, 0]], [1, [{"parameter": "reach"}, 1, 0]]]}}]})");
  const Value still = json(R"({"type": "union", "children": [{"type": "torus"},
    {"type": "box", "round": 0.125, "material": "keys", "translate": [0.5, 0.25, 0]}]})");
  const Value materials = json(R"({"keys": {"color": [1, 0, 0]}, "parameter": {}})");
  const Scene scene = stage(moving, {{"/materials", materials},
                                     {"/animation", json(R"({"frames": 9, "fps": 8})")},
                                     {"/parameters", json(R"({"reach": 7, "paint": "keys",
                                        "edge": {"keys": [[0, 0], [1, 0.5]]}})")}});
  CHECK(scene.frames() == 9);
  CHECK(same_bits(scene.at_frame(2).with_parameters({{"reach", 2}}).render(),
                  stage(still, {{"/materials", materials}}).render()));
  CHECK(scene.at(1).document() == scene.document());
}

TEST_CASE("a turntable goes once around the target, and its last frame leads into its first") {
  const Scene scene = stage(kBall, {{"/camera/position", {1, 2, 5}},
                                    {"/camera/look_at", {1, 0, 0}},
                                    {"/animation", json(R"({"frames": 4, "turntable": 1})")}});
  const std::array<Point, 4> eyes{{{1, 2, 5}, {6, 2, 0}, {1, 2, -5}, {-4, 2, 0}}};
  for (int frame = 0; frame < 4; ++frame) {
    const Point eye = eyes[frame];
    const Scene placed =
        stage(kBall, {{"/camera/position", {eye.x, eye.y, eye.z}}, {"/camera/look_at", {1, 0, 0}}});
    CHECK((eye_of(scene.at_frame(frame)) - eye).abs().largest() < 1e-12);
    CHECK(share_different(pixels_of(scene.at_frame(frame)), pixels_of(placed)) == 0);
  }
}

TEST_CASE("a default camera stays where it started, by any route") {
  const Value rising = kBall.with("/translate", json(R"({"keys": [[0, [0,0,0]], [1, [0,1,0]]]})"));
  const Scene scene = stage(rising, {{"/camera", {}}});
  CHECK(scene.at(1).camera().camera_to_world == scene.camera().camera_to_world);
  CHECK(scene.at(1).with("/objects/0/radius", 3).camera().camera_to_world ==
        scene.with("/objects/0/radius", 3).camera().camera_to_world);
}

TEST_CASE("what does not move is neither read nor built again") {
  const Folder folder;
  const std::string file = folder.write("noise.png", png_of(noise(4, 4)));
  const Scene scene = stage(kBall.with("/radius", json(R"({"parameter": "r"})")),
                            {{"/parameters/r", 1},
                             {"/textures/noise/file", file},
                             {"/materials/m/scale", json(R"({"keys": [[0, 1], [1, 2]]})")},
                             {"/animation/turntable", 1}});
  std::filesystem::remove(file);
  CHECK(scene.at(0.5).state().worlds == scene.state().worlds);
  CHECK(scene.at(0.5).files() == std::vector<std::filesystem::path>{file});
  CHECK(scene.with_parameters({{"r", 2}}).state().worlds != scene.state().worlds);
}

TEST_CASE("keyframes may lie deeper than a stack could go") {
  Value node = kBall.with("/radius", json(R"({"keys": [[0, 1], [1, 2]]})"));
  for (int depth = 0; depth < 50'000; ++depth)
    node = Record{{"type", "union"}, {"children", List{node}}};
  CHECK(stage(node).at(1).state().description.geometry->box.max().x() == doctest::Approx(2));
}

TEST_CASE("a fault in an animation is given with its place") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"keys": []})", "/objects/0/radius/keys: expected at least one"},
      {R"({"keys": [1]})", "/objects/0/radius/keys/0: expected [seconds, value]"},
      {R"({"keys": [[1, 1], [1, 2]]})", "/objects/0/radius/keys/1/0: expected a time after 1"},
      {R"({"keys": [[0, 1], [8, 1], [9, [1, 2]]]})", "/objects/0/radius/keys/2/1: cannot move"},
      {R"({"keys": [[0, 1, "ease_inn"]]})", "/objects/0/radius/keys/0/2: unknown value"},
      {R"({"keys": [[0, 1], [1, -1]]})",
       "/objects/0/radius: expected a number greater than 0, "
       "found -0.5 (at 0.75 s)"},
      {R"({"parameter": "sise"})", R"(/radius/parameter: unknown parameter "sise"; did you mean)"},
  };
  for (const auto& [radius, message] : cases) {
    const Value ball = kBall.with("/radius", json(radius));
    check_contains(error_of([&] { stage(ball, {{"/parameters/size", 1}}).at(0.75); }), message);
  }
  check_contains(error_of([] { stage(kBall, {{"/animation/fps", 0}}); }), "/animation/fps");
  check_contains(error_of([] { stage(kBall, {{"/parameters/p", kBall}}); }), "/parameters/p");
  check_contains(error_of([] { stage(kBall).with_parameters({{"p", 1}}); }), "unknown parameter");
}

}  // namespace
}  // namespace raylane::test
