// The `path` integrator against closed forms.
#include "tests/support/radiance.h"

namespace raylane::test {
namespace {

const Point kUp{0, 1, 0};

/// The object is white, of the material "m", and under an even white sky.
Scene furnace(const Value& objects, const Value& material, int samples) {
  return path_stage(R"({"environment": {"color": [1, 1, 1]}})", samples)
      .with({{"/materials/m", material.with("/color", {1, 1, 1})}, {"/objects", objects}});
}

/// Six slabs of the material "m" around the cube from −1 to 1. With no `overlap` they just touch.
List walls(double thickness, double overlap, Point turn = {}) {
  List slabs;
  for (const Point axis : {Point{1, 0, 0}, kUp, Point{0, 0, 1}}) {
    for (const double side : {-1.0, 1.0}) {
      const Value slab =
          Record{{"type", "box"},
                 {"size", ((grey(1) - axis) * (2 + 2 * overlap) + axis * thickness).value()},
                 {"translate", (axis * (side + side * thickness / 2)).value()}};
      slabs.emplace_back(Record{{"type", "union"},
                                {"children", List(1, slab)},
                                {"rotate", turn.value()},
                                {"material", "m"}});
    }
  }
  return slabs;
}

/// Closed rooms of the material "m", built in every way. kInside is a camera within each.
std::vector<Value> rooms() {
  List planes;
  for (const Point normal : {Point{1, 1, 1}, Point{1, -1, -1}, Point{-1, 1, -1}, Point{-1, -1, 1}})
    planes.emplace_back(
        Record{{"type", "plane"}, {"normal", normal.value()}, {"offset", 1}, {"material", "m"}});
  return {json(R"([{"type": "sphere", "material": "m"}])"),
          json(R"([{"type": "box", "size": [2, 2, 2], "material": "m"}])"),
          json(R"([{"type": "difference", "material": "m", "children": [
                    {"type": "box", "size": [2.2, 2.2, 2.2]}, {"type": "box", "size": [2, 2, 2]}]}])"),
          walls(0.1, 0),
          walls(0.1, 0.1),
          walls(0.1, 0.1, {10, 20, 30}),
          walls(0.01, 0.01, {10, 20, 30}),
          List(1, Record{{"type", "union"}, {"children", walls(0.1, 0.1)}}),
          planes};
}
const Value kInside =
    json(R"({"position": [0.2, 0.1, 0.3], "projection": "equirectangular", "look_at": [0, 0, 0]})");

TEST_CASE("a white ball of any material vanishes in a furnace") {
  const Value ball = json(R"([{"type": "sphere", "material": "m"}])");
  std::vector<Value> materials{
      Record{}, json(R"({"transmission": 1})"), json(R"({"transmission": 1, "ior": 2.4})"),
      json(R"({"transmission": 1, "ior": 1})"), json(R"({"roughness": 0.4, "ior": 3})")};
  for (const double roughness : {0.0, 0.03, 0.2, 0.5, 1.0}) {
    for (const double metalness : {0.0, 0.5, 1.0})
      materials.emplace_back(Record{{"roughness", roughness}, {"metalness", metalness}});
  }
  for (const Value& material : materials) {
    for (const double aside : {0.0, 0.8, 0.99}) {
      INFO(material.json(), " at ", aside);
      check_close(radiance(furnace(ball, material, 32), {aside, 0, 4}, {aside, 0, 0}), grey(1),
                  0.008);
    }
  }
}

TEST_CASE("hollows and corners lose no light in a furnace") {
  List open_box = walls(0.1, 0.1, {10, 20, 30});
  open_box.pop_back();
  const Value bowl = json(R"([{"type": "difference", "material": "m", "children": [
      {"type": "sphere", "radius": 1.5}, {"type": "sphere", "radius": 1.2, "translate": [0.2, 0.3, 0.6]}]}])");
  const Value heap =
      json(R"([{"type": "plane", "offset": 1, "material": "m"}, {"type": "sphere", "material": "m"},
      {"type": "torus", "major_radius": 1.2, "minor_radius": 0.3, "material": "m"}])");
  for (const Value& objects : {Value(open_box), bowl, heap}) {
    for (const char* material : {"{}", R"({"metalness": 1})", R"({"roughness": 0.3})"}) {
      INFO(std::string(material), " on ", objects.json());
      const Scene scene = furnace(objects, json(material), 32).with("/camera/fov", 12);
      check_close(mean_of(colors_of(scene)), grey(1), 0.01);
    }
  }
}

TEST_CASE("no light leaks into a closed room") {
  const Scene outside = path_stage(R"({
    "environment": {"color": [1, 1, 1]}, "materials": {"m": {"color": [0.9, 0.9, 0.9]}},
    "lights": [{"type": "directional", "direction": [1, -2, 3]},
               {"type": "point", "position": [9, 9, 9], "size": 5, "intensity": 200}]})",
                                   16);
  for (const Value& room : rooms()) {
    INFO(room.json());
    CHECK(mean_of(colors_of(outside.with({{"/objects", room}, {"/camera", kInside}}))).x == 0);
  }
}

TEST_CASE("a closed glowing room shows a geometric series") {
  const Scene empty =
      path_stage(R"({"materials": {"m": {"color": [0.2, 0.5, 0.8], "emission": [1, 1, 1]}}})", 16);
  for (const Value& room : rooms()) {
    for (const int bounces : {0, 1, 2, 5, 10'000}) {
      const auto series = [&](double albedo) {
        return (1 - std::pow(albedo, bounces + 1)) / (1 - albedo);
      };
      INFO(bounces, " bounces in ", room.json());
      const Scene scene =
          empty.with({{"/objects", room}, {"/camera", kInside}, {"/integrator/bounces", bounces}});
      check_close(mean_of(colors_of(scene)), {series(0.2), series(0.5), series(0.8)}, 0.015);
    }
  }
}

/// A white floor under an object of the material "glow".
Scene under(const Value& lamp, int samples = 64) {
  return path_stage(R"({"objects": [{"type": "plane", "material": "white"}],
    "materials": {"white": {"color": [1, 1, 1]}, "black": {"color": [0, 0, 0]},
                  "glow": {"color": [0, 0, 0], "emission": [1, 2, 3]}}})",
                    samples)
      .with("/objects/-", lamp);
}

TEST_CASE("a glowing ball lights a floor by its form factor") {
  for (const double radius : {0.1, 0.5, 1.4}) {
    const Scene scene = under(Record{{"type", "sphere"},
                                     {"radius", radius},
                                     {"translate", {0, 1.5, 0}},
                                     {"rotate", {10, 20, 30}},
                                     {"material", "glow"}});
    for (const Point point : {Point{}, Point{2, 0, 1}}) {
      check_close(radiance(scene, point + Point{0, 0.1, 1}, point),
                  Point{1, 2, 3} * form_factor(point, kUp, {0, 1.5, 0}, radius), 0.01);
    }
  }
}

TEST_CASE("emitters of any shape light a floor by their form factors") {
  const auto check = [](const char* lamp, double factor) {
    INFO(std::string(lamp));
    check_close(radiance(under(json(lamp)), {0, 0.2, 1}, {}), Point{1, 2, 3} * factor, 0.01);
  };
  check(
      R"({"type": "cylinder", "radius": 0.5, "height": 0.1, "translate": [0, 1.05, 0], "material": "glow"})",
      0.2);
  check(
      R"({"type": "box", "size": [2, 0.5, 2], "rotate": [0, 25, 0], "translate": [0, 1.25, 0], "material": "glow"})",
      4 / kPi * std::atan(std::sqrt(0.5)) * std::sqrt(0.5));
  // A ring fills the band between two cones.
  const double middle = kPi / 4;
  const double half = std::asin(0.2 / std::sqrt(2.0));
  check(
      R"({"type": "torus", "major_radius": 1, "minor_radius": 0.2, "translate": [0, 1, 0], "material": "glow"})",
      std::pow(std::sin(middle + half), 2) - std::pow(std::sin(middle - half), 2));
  const double pair = 2 * form_factor({}, kUp, {1, 2, 0}, 0.5);
  check(
      R"({"type": "repeat", "spacing": [2, 1, 1], "count": [2, 1, 1], "scale": 1, "translate": [0, 2, 0],
            "material": "glow", "child": {"type": "sphere", "radius": 0.5}})",
      pair);
  // A black part of the same object hides the middle of the glowing one.
  check(R"({"type": "union", "scale": 2, "children": [
            {"type": "sphere", "radius": 0.5, "translate": [0, 1, 0], "material": "glow"},
            {"type": "sphere", "radius": 0.1, "translate": [0, 0.3, 0], "material": "black"}]})",
        0.25 - 1.0 / 9);
  check(R"({"type": "plane", "offset": -3, "material": "glow"})", 1);
}

TEST_CASE("several emitters and lamps add up") {
  const Scene scene =
      under(
          json(R"({"type": "sphere", "radius": 0.6, "translate": [2, 2, 0], "material": "glow"})"))
          .with(
              {{"/objects/-",
                json(
                    R"({"type": "sphere", "radius": 0.3, "translate": [-1, 1, 0], "material": "glow"})")},
               {"/lights", json(R"([{"type": "point", "position": [0, 2, -2], "size": 2},
                                      {"type": "point", "position": [0, 3, 0]}])")}});
  const double balls = form_factor({}, kUp, {2, 2, 0}, 0.6) + form_factor({}, kUp, {-1, 1, 0}, 0.3);
  check_close(radiance(scene, {0, 0.2, 1}, {}),
              Point{1, 2, 3} * balls + grey(form_factor({}, kUp, {0, 2, -2}, 1) + 1.0 / 9), 0.005);
}

TEST_CASE("a map's small sun lights a floor by its power") {
  const Point sun = Point{1, 2, -1}.unit();
  Point expected;
  const Scene floor = with_sky(path_stage(R"({"objects": [{"type": "plane"}]})", 16), [&](Point d) {
    const Point color = d.dot(sun) > 0.999 ? Point{2000, 1000, 500} : Point{0.1, 0.2, 0.4};
    const double solid_angle = std::sqrt(1 - d.y * d.y) * std::pow(kPi / 64, 2);
    expected = expected + color * (std::max(d.y, 0.0) * solid_angle / kPi * 0.8);
    return color;
  });
  const Scene scene = floor.with("/environment", json(R"({"texture": "sky", "rotate": 77})"));
  for (const char* integrator : {R"({"type": "path"})", R"({"ambient_occlusion": true})", "{}"}) {
    INFO(std::string(integrator));
    check_close(radiance(scene.with("/integrator", json(integrator)), {0, 1, 1}, {}), expected,
                0.01);
  }
}

TEST_CASE("aiming at a source gives gloss the light that bounces alone find") {
  // Each source fills the upper half of the sky with a radiance of 1.
  const Scene floor = with_sky(path_stage(R"({"objects": [{"type": "plane", "material": "m"}],
      "materials": {"m": {}, "glow": {"color": [0, 0, 0], "emission": [1, 1, 1]}}})",
                                          32),
                               [](Point) { return grey(1); });
  const Value ceiling =
      json(R"({"type": "box", "size": [400, 1, 400], "translate": [0, 2, 0], "material": "glow"})");
  for (const char* material : {R"({"color": [0.9, 0.6, 0.2], "metalness": 1, "roughness": 0.6})",
                               R"({"color": [0.02, 0.1, 0.5], "roughness": 0.3})",
                               R"({"color": [0.9, 0.6, 0.2], "metalness": 1, "roughness": 0})"}) {
    for (const char* integrator : {"path", "direct"}) {
      const Scene dark =
          floor.with({{"/materials/m", json(material)}, {"/integrator/type", integrator}});
      const auto seen = [&](const char* pointer, const Value& source) {
        return radiance(dark.with(pointer, source), {0, 1, 2}, {});
      };
      INFO(std::string(material), " in ", std::string(integrator));
      const Point expected = seen("/environment/color", {1, 1, 1});
      check_close(seen("/environment/texture", "sky"), expected, 0.01);
      check_close(seen("/lights/-",
                       json(R"({"type": "directional", "direction": [0, -1, 0], "size": 180})")),
                  expected, 0.01);
      if (integrator == std::string("path"))
        check_close(seen("/objects/-", ceiling), expected, 0.01);
    }
  }
}

TEST_CASE("a highlight follows the GGX formula") {
  // Seen and lit from straight above, a facet reflects F · D / 4, and D is 1 / (π α²).
  for (const double roughness : {0.1, 0.2}) {
    const Scene scene = path_stage(R"({"objects": [{"type": "plane", "material": "m"}],
        "lights": [{"type": "directional", "direction": [0, -1, 0]}],
        "materials": {"m": {"color": [0.2, 0.4, 0.6], "metalness": 1}}})",
                                   1);
    check_close(radiance(scene.with("/materials/m/roughness", roughness), {0, 1, 0}, {}),
                Point{0.2, 0.4, 0.6} * (0.25 / std::pow(roughness, 4)), 0.01);
  }
}

TEST_CASE("with one bounce, `path` shows what `direct` does") {
  const Scene path = path_stage(R"({
    "integrator": {"type": "path", "bounces": 1},
    "environment": {"zenith": [0.1, 0.2, 0.5], "horizon": [0.4, 0.3, 0.2]},
    "lights": [{"type": "directional", "direction": [1, -1, 0], "size": 20},
               {"type": "directional", "direction": [0, -1, -1], "intensity": 0.2},
               {"type": "spot", "position": [2, 3, 0], "look_at": [0, 0, 0], "size": 1, "intensity": 5}],
    "objects": [{"type": "plane", "offset": 1}, {"type": "torus"}, {"type": "sphere", "radius": 0.6}]})",
                                256);
  const std::vector<Point> ours = colors_of(path);
  const std::vector<Point> theirs =
      colors_of(path.with("/integrator", json(R"({"ambient_occlusion": true})")));
  check_close(mean_of(ours), mean_of(theirs), 0.002);
  for (size_t i = 0; i < ours.size(); ++i) CHECK(ours[i].near(theirs[i], 0.08));
}

TEST_CASE("`clamp` limits indirect light, and leaves direct light alone") {
  // The light of each bounce is 8 · 0.5^n.
  const Scene scene = path_stage(R"({"integrator": {"type": "path", "bounces": 2, "clamp": 0.5},
      "materials": {"m": {"color": [0.5, 0.5, 0.5], "emission": [8, 4, 2]}},
      "objects": [{"type": "sphere", "radius": 9, "material": "m"}]})",
                                 4);
  check_close(mean_of(colors_of(scene)), Point{8, 4, 2} * 1.5 + Point{0.5, 0.25, 0.125}, 1e-4);
  check_close(mean_of(colors_of(scene.with("/integrator/clamp", 3))), Point{8, 4, 2} * 1.75, 1e-4);
}

}  // namespace
}  // namespace raylane::test
