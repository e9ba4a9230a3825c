// Reading JSON, changing documents, and what a wrong scene is told.
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

std::string error_in(const std::string& text) {
  return error_of([&] { Scene(json(text)).prepare(); });
}

TEST_CASE("JSON may have comments and a byte order mark, and prints back") {
  const Value value =
      json("\xef\xbb\xbf{\"a\": [1, 2.5e3, true, null], // one\r\n /* two */ \"b\": \"\\\"\"}");
  CHECK(value.json() == R"({"a": [1, 2500, true, null], "b": "\""})");
  CHECK(json(value.json()) == value);
}

TEST_CASE("a pointer sets, makes, appends and removes, in a copy") {
  const Value value = json(R"({"a": [1, 2], "x/y": 0})");
  CHECK(value.with("/a/1", 5) == json(R"({"a": [1, 5], "x/y": 0})"));
  CHECK(value.with("/a/-", 3) == json(R"({"a": [1, 2, 3], "x/y": 0})"));
  CHECK(value.with("/b/c", "d") == json(R"({"a": [1, 2], "x/y": 0, "b": {"c": "d"}})"));
  CHECK(value.with("/x~1y", {}) == json(R"({"a": [1, 2]})"));
  CHECK(value == json(R"({"a": [1, 2], "x/y": 0})"));
  CHECK_THROWS_AS(value.with("/a/7", 1), Error);
  CHECK_THROWS_AS(value.with("a", 1), Error);
}

TEST_CASE("a wrong node is told the place, what was expected and the nearest name") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"type": "sphere", "radius": -1})",
       "/radius: expected a number greater than 0, found -1"},
      {R"({"type": "sphere", "radius": "1"})", "/radius: expected a number"},
      {R"({"type": "sphere", "radius": 1e99})", "/radius: 1e+99 is beyond the limit"},
      {R"({"type": "sphere", "raduis": 1})",
       R"(/raduis: unknown key "raduis"; did you mean "radius"?)"},
      {R"({"type": "sphere", "radius": 1, "radius": 2})",
       R"(/radius: the key "radius" is repeated)"},
      {R"({"type": "Spere"})", R"(/type: unknown type "Spere"; did you mean "sphere"?)"},
      {R"({"type": "teapot"})", R"(/type: unknown type "teapot"; expected one of: plane, )"},
      {R"({"radius": 1})", R"(: the key "type" is missing)"},
      {"7", ": expected an object, found 7"},
      {R"({"type": "box", "size": [1, 2]})", "/size: expected a list of 3 numbers"},
      {R"({"type": "box", "size": [1, null, 2]})", "/size/1: expected a number"},
      {R"({"type": "box", "round": 0.6})", "/round: expected at most half of the shortest side"},
      {R"({"type": "box", "material": "gold"})", R"(/material: unknown material "gold")"},
      {R"({"type": "box", "scale": 0})", "/scale: expected a number greater than 0"},
      {R"({"type": "plane", "normal": [0, 0, 0]})", "/normal: expected a direction"},
      {R"({"type": "union", "children": []})", "/children: expected at least one node"},
      {R"({"type": "union", "children": [{"type": "box"}, {"type": "box", "x": 1}]})",
       "/children/1/x: unknown key"},
      {R"({"type": "repeat", "child": {}, "spacing": [1, 1, 1], "count": [1, 2.5, 1]})",
       "/count/1: expected a whole number"},
      {R"({"type": "repeat", "child": {"type": "box"}, "spacing": [1e-3, 1e-3, 1e-3],
           "count": [999, 999, 999]})",
       ": more than 4194304 primitives"},
  };
  for (const auto& [node, message] : cases)
    check_contains(error_in(R"({"objects": [{"type": "box"}, )" + node + "]}"),
                   "/objects/1" + message);
}

TEST_CASE("a wrong setting is told the place and the cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("version": 2, "novelty": 1)", "/version: expected 1"},
      {R"("ligths": [])", R"(did you mean "lights"?)"},
      {R"("image": {"width": 0})", "/image/width: expected a whole number from 1 to 65535"},
      {R"("image": {"width": 60000, "height": 60000})", "/image: 60000x60000 is over the limit"},
      {R"("integrator": {"type": "dept"})", R"(did you mean "depth"?)"},
      {R"("lights": [{"type": "directional"}])", R"(/lights/0: the key "direction" is missing)"},
      {R"("background": [1, -1, 0])", "/background/1: expected a number"},
      {R"("materials": {"a/b": {"texture": "t"}})", "/materials/a~1b/texture: unknown texture"},
      {"\n\"image\": {,}", "line 2, column 11"},
  };
  for (const auto& [keys, message] : cases)
    check_contains(error_in(R"({"objects": [], )" + keys + "}"), message);
  check_contains(error_in("{}"), R"(the key "objects" is missing)");
  check_contains(error_in(""), "unexpected end of input");
}

TEST_CASE("numbers that JSON cannot hold are refused too") {
  for (const double radius : {std::nan(""), kMiss}) {
    check_contains(error_of([&] {
                     stage(Record{{"type", "sphere"}, {"radius", radius}});
                   }),
                   "/objects/0/radius");
  }
}

TEST_CASE("nesting past a limit is an error, not a crash") {
  check_contains(error_in(std::string(600'000, '[')), "nested more than 500000 levels");
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  CHECK(error_in(R"({"objects": )" + deep + "}").size() < 500);

  Value node = json(R"({"type": "sphere", "radius": 0.1})");
  for (int level = 0; level < 16; ++level) {
    node = Record{{"type", "repeat"},
                  {"child", node},
                  {"spacing", {std::pow(3, level), 0, 0}},
                  {"count", {2, 1, 1}}};
  }
  check_contains(error_of([&] { stage(node).prepare(); }), "nested more than 15 deep");
}

}  // namespace
}  // namespace raylane::test
