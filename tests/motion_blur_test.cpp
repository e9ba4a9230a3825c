#include <set>

#include "core/animation/shutter.h"
#include "tests/support/batch.h"

namespace raylane::test {
namespace {

/// A white wall fills the left of the view. Its edge is in the middle at 1 s, and moves 40 pixels
/// to the right in a frame.
Scene sliding_wall(double shutter) {
  return Scene::parse(R"({
    "image": {"width": 64, "height": 8, "samples": 256},
    "animation": {"fps": 2},
    "camera": {"position": [0, 0, 1000], "look_at": [0, 0, 0], "fx": 1000},
    "integrator": {"type": "albedo", "precision": 0.01},
    "materials": {"white": {"color": [1, 1, 1]}},
    "objects": [{"type": "box", "size": [400, 100, 2], "material": "white",
                 "translate": [{"keys": [[0, -280], [2, -120]]}, 0, -1]}]})")
      .with("/animation/shutter", shutter)
      .at(1);
}

TEST_CASE("the first 2^n times lie one in each of 2^n parts") {
  for (int count = 1; count <= 4096; count *= 2) {
    std::set<int> parts;
    for (int sample = 0; sample < count; ++sample)
      parts.insert(static_cast<int>(shutter_share(sample) * count));
    CHECK((std::ssize(parts) == count && *parts.begin() == 0 && *parts.rbegin() == count - 1));
  }
}

TEST_CASE("a moving edge blurs to a ramp as wide as the way that it goes") {
  for (const double shutter : {0.5, 1.0}) {
    const Image image = sliding_wall(shutter).render();
    for (int x = 0; x < 64; ++x) {
      const double covered = std::clamp(0.5 - (x + 0.5 - 32) / (40 * shutter), 0.0, 1.0);
      CHECK(std::abs(image.floats()[3 * (4 * 64 + x)] - covered) < 2.0 / 256);
    }
  }
}

TEST_CASE("geometric layers, and one sample, show the frame's own time") {
  const std::vector layers{Layer::color, Layer::depth, Layer::position};
  const Image blurred = sliding_wall(1).render(layers);
  const Image sharp = sliding_wall(0).render(layers);
  for (const Layer layer : layers)
    CHECK(same_bits(blurred.only(layer), sharp.only(layer)) == (layer != Layer::color));
  CHECK(same_bits(sliding_wall(1).with("/image/samples", 1).render(),
                  sliding_wall(0).with("/image/samples", 1).render()));
}

TEST_CASE("a shutter changes no bit of what stands still, even where the film has keyframes") {
  const Scene still =
      stage(json(R"({"type": "torus"})"),
            {{"/image/samples", 5},
             {"/image/width", json(R"({"keys": [[-1, 9], [0, 70]], "easing": "step"})")}});
  CHECK(same_bits(still.render(), still.with("/animation/shutter", 1).render()));
}

TEST_CASE("a blurred scene is not exported") {
  check_contains(error_of([] { to_glsl(sliding_wall(1)); }), "shutter");
}

TEST_CASE_FIXTURE(Studio, "a blurred frame is stale when the motion through it changes") {
  const std::string job =
      "raylane render film.json --frames 8 --set /animation/shutter=1 -o f.png --resume";
  REQUIRE(run(job + " && cp f.png before.png && " + job) == 0);
  check_contains(err, "1 up to date");
  CHECK(run("sed -i 's/1.1, 80/1.1, 170/' film.json && " + job + " && cmp f.png before.png") == 1);
}

}  // namespace
}  // namespace raylane::test
