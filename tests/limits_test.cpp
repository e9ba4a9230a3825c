// What happens at the edges of what a render can do.
#include "core/scene/state.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

/// What a render says of a view down the gaps of an endless grid of balls.
std::string notices_of(const char* projection) {
  const Scene scene = Scene::parse(R"({
    "image": {"width": 8, "height": 8, "samples": 1}, "integrator": {"type": "depth"},
    "camera": {"position": [0.5, 0.5, 0.5], "look_at": [0.5, 0.5, -1], "fov": 5},
    "objects": [{"type": "repeat", "spacing": [1, 1, 1], "child": {"type": "sphere", "radius": 0.2}}]})");
  std::string notices;
  RenderOptions options;
  options.notify = [&](const std::string& message) { notices += message; };
  const Image image = scene.with("/camera/projection", projection).render({Layer::depth}, options);
  const bool all_hit = std::ranges::all_of(std::span(image.floats(Layer::depth), 64),
                                           [](float t) { return t < kMiss; });
  CHECK(all_hit == notices.empty());
  return notices;
}

TEST_CASE("a ray that runs out of steps is a hit, or else is reported") {
  CHECK(notices_of("perspective").empty());
  check_contains(notices_of("orthographic"), "ran out of steps");
}

TEST_CASE("a speck, or a plane's offset that is mere rounding, does not shorten the rays") {
  for (const char* objects :
       {R"([{"type": "plane", "offset": 1e-19}])", R"([{"type": "plane", "offset": 1e-41}])",
        R"([{"type": "plane"}, {"type": "sphere", "radius": 1e-22}])"}) {
    check_pixels(stage(json(objects)), [](const Pixel& pixel) {
      const double t = -pixel.ray.origin.y / pixel.ray.direction.y;
      return t > 0 ? std::abs(pixel.depth - t) < 1e-3 * t : !pixel.hit();
    });
  }
}

TEST_CASE("a camera that would have to stand beyond all floats is refused") {
  const char* scene = R"({"camera": {"fov": 1e-41}, "objects": [{"type": "sphere"}]})";
  check_contains(error_of([&] { Scene::parse(scene); }), "/camera: the camera would stand too far");
}

TEST_CASE("parts that overlap everywhere are not copied into every cell") {
  constexpr size_t kCount = 20'000;
  const Scene scene =
      stage(Record{{"type", "union"}, {"children", List(kCount, json(R"({"type": "torus"})"))}});
  const auto world = scene.state().world(kDetailForQueries);
  CHECK(world->objects[0].solid->code.size() <= 400 * kCount);
}

TEST_CASE("a chain of binary unions gives the bits of the flat form, in as few steps") {
  List parts;
  Value chain;
  for (int i = 0; i < 4096; ++i) {
    const Value place(i % 16 * 0.2 - 1.5, i / 16 % 16 * 0.2 - 1.5, i / 256 % 16 * 0.2 - 1.5);
    parts.emplace_back(Record{{"type", "sphere"}, {"radius", 0.08}, {"translate", place}});
    chain = i == 0 ? parts[0] : Record{{"type", "union"}, {"children", List{chain, parts.back()}}};
  }
  Statistics nested, flat;
  RenderOptions options;
  options.statistics = &nested;
  const Image image = stage(chain).render(kAllLayers, options);
  options.statistics = &flat;
  CHECK(same_bits(
      image, stage(Record{{"type", "union"}, {"children", parts}}).render(kAllLayers, options)));
  CHECK(static_cast<double>(nested.steps) < 1.1 * static_cast<double>(flat.steps));
}

}  // namespace
}  // namespace raylane::test
