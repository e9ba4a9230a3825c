// Colours as "#rrggbb".
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

Scene sky(const char* background) {
  return Scene(Record{{"image", Record{{"width", 1}, {"height", 1}}},
                      {"parameters", Record{{"tint", "#00Ff80"}}},
                      {"background", json(background)},
                      {"objects", List{}}});
}

void check_color(const Scene& scene, Point expected) {
  const Image image = scene.render();
  CHECK(image.floats()[0] == doctest::Approx(expected.x));
  CHECK(image.floats()[1] == doctest::Approx(expected.y));
  CHECK(image.floats()[2] == doctest::Approx(expected.z));
}

TEST_CASE("a hexadecimal colour is sRGB, also as a parameter") {
  const double grey = srgb_to_linear(128 / 255.0);
  check_color(sky(R"("#ff8005")"), {1, grey, srgb_to_linear(5 / 255.0)});
  check_color(sky(R"({"parameter": "tint"})"), {0, 1, grey});
}

TEST_CASE("keyframes mix hexadecimal colours in linear light") {
  const Scene scene = sky(R"({"keys": [[0, "#000000"], [4, "#ffffff"], [6, [0, 0, 3]]]})");
  check_color(scene.at(1), {0.25, 0.25, 0.25});
  check_color(scene.at(5), {0.5, 0.5, 2});
}

TEST_CASE("any other string is no colour, and a colour is no vector") {
  for (const char* wrong : {R"("#fff")", R"("ff8000")", R"("#ff80zz")", R"("#-f8000")", R"("")"})
    check_contains(error_of([&] { sky(wrong); }), "\"#rrggbb\"");
  check_contains(error_of([] { stage(json(R"({"type": "sphere", "translate": "#ffffff"})")); }),
                 "/translate: expected a list of 3 numbers");
}

}  // namespace
}  // namespace raylane::test
