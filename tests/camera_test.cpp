#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const Value kBox = json(R"({"type": "box", "size": [3, 1, 2], "rotate": [10, 20, 30]})");

TEST_CASE("rays follow the camera's keys") {
  for (const char* camera : {
           R"({"position": [1, 2, 6], "look_at": [0.5, 0, 0], "fov": 110})",
           R"({"position": [1, 2, 600], "look_at": [0.5, 0, 0], "fov": 0.3})",
           R"({"position": [1, 2, 6], "look_at": [0, 0, 0], "up": [2, 1, 0]})",
           R"({"position": [0, 6, 0], "look_at": [0, 0, 0]})",
           R"({"position": [0, -6, 0], "look_at": [0, 0, 0]})",
           R"({"position": [1, 3, 6], "look_at": [0, 0, 0], "pitch": 12, "yaw": -17})",
       })
    check_surface(stage(kBox, {{"/camera", json(camera)}}));
}

TEST_CASE("pitch looks up and yaw looks to the right") {
  const Scene scene = stage(json(R"({"type": "sphere", "translate": [6, 6, 0]})"),
                            {{"/camera", json(R"({"position": [0, 0, 0], "look_at": [0, 0, -1],
                                                  "pitch": 45, "yaw": 90})")}});
  const std::vector<Pixel> pixels = pixels_of(scene);
  CHECK(pixels[pixels.size() / 2].depth == doctest::Approx(std::sqrt(72) - 1).epsilon(1e-4));
}

TEST_CASE("with no camera the objects fill the view and none is cut off") {
  for (const double scale : {1e-9, 1.0, 1e9}) {
    for (const int width : {20, 90}) {
      const Value box = kBox.with("/scale", scale).with("/translate", {50 * scale, 0, -9 * scale});
      const Scene scene = stage(box, {{"/camera", {}}, {"/image/width", width}});
      int hits = 0;
      for (const Pixel& pixel : pixels_of(scene)) {
        if (!pixel.hit()) continue;
        ++hits;
        REQUIRE(
            (pixel.x > 0 && pixel.y > 0 && pixel.x < width - 1 && pixel.y < scene.height() - 1));
      }
      CHECK(hits > width * scene.height() / 20);
    }
  }
}

TEST_CASE("a degenerate camera is an error that names the key") {
  check_contains(error_of([] {
                   stage(kBox, {{"/camera/position", {0, 0, 0}}});
                 }),
                 "/camera/look_at");
  check_contains(error_of([] { stage(kBox, {{"/camera/up", {2.1, 2.6, 5.3}}}); }), "/camera/up");
  check_contains(error_of([] { stage(kBox, {{"/camera/up", {0, 0, 0}}}); }), "/camera/up");
  check_contains(error_of([] { stage(kBox, {{"/camera/fov", 180}}); }), "/camera/fov");
}

}  // namespace
}  // namespace raylane::test
