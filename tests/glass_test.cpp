// Glass in `path` and `direct`, against the laws of Fresnel, Snell and Beer.
#include "tests/support/radiance.h"

namespace raylane::test {
namespace {

constexpr double kIndex = 1.5;

/// By the sines and tangents of the two angles.
double fresnel(double incident) {
  const double refracted = std::asin(std::sin(incident) / kIndex);
  return (std::pow(std::sin(incident - refracted) / std::sin(incident + refracted), 2) +
          std::pow(std::tan(incident - refracted) / std::tan(incident + refracted), 2)) /
         2;
}

Point at_angle(double angle) { return {-std::sin(angle), std::cos(angle), 0}; }

/// Runs `check` on a stage for each integrator. It has the materials "glass", "water" and "glow".
void in_both(std::string_view objects, const std::function<void(const Scene&)>& check) {
  const Scene scene = path_stage(R"({"materials": {
      "glass": {"color": [1, 1, 1], "transmission": 1, "ior": 1.5},
      "water": {"color": [1, 1, 1], "transmission": 1, "ior": 1.33},
      "glow": {"color": [0, 0, 0], "emission": [1, 1, 1]}}})",
                                 32)
                          .with("/objects", json(objects));
  for (const std::string integrator : {"path", "direct"}) {
    INFO(integrator);
    check(scene.with("/integrator/type", integrator));
  }
}

TEST_CASE("glass reflects by Fresnel's equations") {
  in_both(
      R"([{"type": "plane", "material": "glass"}, {"type": "plane", "offset": -9, "material": "glow"}])",
      [](const Scene& scene) {
        for (const double angle : {0.01, 0.5, std::atan(kIndex), 1.3, 1.5})
          check_close(radiance(scene, at_angle(angle), {}), grey(fresnel(angle)), 0.02);
        // From within, beyond the critical angle, nothing gets out.
        CHECK(radiance(scene, at_angle(0.74) * -1, {}) == Point{});
        const double outer = std::asin(kIndex * std::sin(0.6));
        check_close(radiance(scene, at_angle(0.6) * -1, {}),
                    grey((1 - fresnel(outer)) * kIndex * kIndex), 0.005);
      });
}

TEST_CASE("parts of one glass that meet face to face have no wall between them") {
  in_both(R"([{"type": "mirror", "axes": "y", "material": "glass",
               "child": {"type": "box", "size": [40, 0.5, 40], "translate": [0, 0.25, 0]}},
              {"type": "plane", "offset": 2, "material": "glow"}])",
          [](const Scene& scene) {
            const double reflected = fresnel(0.9);
            check_close(radiance(scene, at_angle(0.9) * 3, {}),
                        grey((1 - reflected) / (1 + reflected)), 0.01);
          });
}

TEST_CASE("unevenly scaled glass loses no light") {
  in_both(R"([{"type": "ellipsoid", "radii": [1, 0.1, 1], "material": "glass"}])",
          [](const Scene& scene) {
            const Scene furnace = scene.with("/environment", json(R"({"color": [1, 1, 1]})"));
            for (const double x : {0.0, 0.6, 0.8})
              check_close(radiance(furnace, {x, 3, 1}, {x, 0, 0}), grey(1), 0.03);
          });
}

TEST_CASE("a slab absorbs by Beer's law, along every way through it") {
  in_both(R"([{"type": "box", "size": [40, 0.5, 40], "scale": 2, "material": "glass"},
              {"type": "plane", "offset": 2, "material": "glow"}])",
          [](const Scene& scene) {
            for (const double angle : {0.01, 1.0}) {
              const auto through = [&](double extinction) {
                const double kept =
                    std::exp(-extinction / std::cos(std::asin(std::sin(angle) / kIndex)));
                return std::pow(1 - fresnel(angle), 2) * kept /
                       (1 - std::pow(fresnel(angle) * kept, 2));
              };
              check_close(radiance(scene.with("/materials/glass/absorption", {0, 0.5, 2}),
                                   at_angle(angle) * 3, {}),
                          {through(0), through(0.5), through(2)}, 0.006);
            }
          });
}

TEST_CASE("a slab shifts a ray by Snell's law") {
  in_both(R"([{"type": "box", "size": [40, 1, 40], "translate": [0, -0.5, 0], "material": "glass"},
              {"type": "sphere", "radius": 0.02, "material": "glow"}])",
          [](const Scene& scene) {
            const double angle = 0.9;
            const Point exit{std::tan(std::asin(std::sin(angle) / kIndex)), -1, 0};
            const Scene target =
                scene.with("/objects/1/translate", (exit - at_angle(angle)).value());
            check_close(radiance(target, at_angle(angle), {}),
                        grey(std::pow(1 - fresnel(angle), 2)), 0.006);
          });
}

/// What a wide view, which meets a surface at every phase of the march, sees of the point `at`.
Point seen_widely(const Scene& scene, Point from, Point at) {
  return mean_of(colors_of(scene.with(
      "/camera", Record{{"position", from.value()}, {"look_at", at.value()}, {"fov", 3}})));
}

TEST_CASE("glass that stands on a floor shows the floor") {
  for (
      const std::string floor :
      {R"({"type": "plane"})", R"({"type": "box", "size": [9, 1, 9], "translate": [0, -0.5, 0]})",
       R"({"type": "difference", "children": [{"type": "sphere", "radius": 5}, {"type": "plane", "normal": [0, -1, 0]}]})"}) {
    in_both(
        R"([{"type": "box", "size": [4, 1, 4], "translate": [0, 0.5, 0], "material": "glass"}])",
        [&](const Scene& glass) {
          const Scene scene = glass.with("/objects/-", json(floor).with("/material", "glow"));
          for (const double angle : {0.1, 0.6, 1.0}) {
            INFO(floor, " at ", angle);
            // No air lies between them, so the floor's light spreads as it leaves.
            check_close(seen_widely(scene, at_angle(angle) * 4 + Point{0, 1, 0}, {0, 1, 0}),
                        grey((1 - fresnel(angle)) / (kIndex * kIndex)), 0.005);
          }
        });
  }
}

TEST_CASE("glasses that touch, overlap or nest vanish in a furnace") {
  in_both(R"([{"type": "box", "size": [2, 2, 2], "material": "glass"},
              {"type": "cylinder", "radius": 0.8, "height": 1, "material": "water"}])",
          [](const Scene& scene) {
            for (const double height : {1.5, 1.2, 0.0}) {
              const Scene furnace = scene.with({{"/environment/color", {1, 1, 1}},
                                                {"/integrator/bounces", 100},
                                                {"/objects/1/translate", {0, height, 0}}});
              check_close(seen_widely(furnace, {5, 20, 10}, {0, 1, 0}), grey(1), 0.01);
            }
          });
}

TEST_CASE("rough glass makes no light, and loses little at a low roughness") {
  in_both(R"([{"type": "sphere", "material": "glass"}])", [](const Scene& scene) {
    for (const auto& [roughness, least] :
         {std::pair(0.1, 0.98), std::pair(0.3, 0.9), std::pair(1.0, 0.2)}) {
      const Scene furnace = scene.with(
          {{"/environment/color", {1, 1, 1}}, {"/materials/glass/roughness", roughness}});
      const double found = radiance(furnace, {0.5, 0, 4}, {0.5, 0, 0}).x;
      CHECK(found > least);
      CHECK(found < 1.005);
    }
  });
}

TEST_CASE("`absorption` does nothing to a material that lets no light in") {
  const Scene scene = path_stage(R"({"environment": {"color": [1, 1, 1]}, "materials": {"m": {}},
      "objects": [{"type": "plane", "offset": 1}, {"type": "sphere", "material": "m"}]})",
                                 8);
  const Scene absorbing = scene.with("/materials/m/absorption", {1, 2, 3});
  colors_of(absorbing.with("/materials/m/transmission", 1));  // fills the scratch memory
  check_close(mean_of(colors_of(absorbing)), mean_of(colors_of(scene)), 1e-5);
}

}  // namespace
}  // namespace raylane::test
