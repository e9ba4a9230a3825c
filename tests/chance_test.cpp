// Pictures that take random numbers have the same bits however they are rendered, and are finite.
#include <random>

#include "tests/support/radiance.h"

namespace raylane::test {
namespace {

/// Every kind of material and light.
Scene showroom(const std::string& integrator) {
  const Scene scene = path_stage(R"({
    "image": {"width": 53, "height": 41, "samples": 5},
    "camera": {"position": [1, 2, 6], "look_at": [0, 0, 0], "aperture": 0.1},
    "lights": [{"type": "directional", "direction": [1, -2, -1]},
               {"type": "directional", "direction": [-1, -1, 0], "size": 20},
               {"type": "spot", "position": [0, 3, 2], "look_at": [0, 0, 0], "size": 1, "intensity": 5},
               {"type": "point", "position": [2, 2, 2]}],
    "materials": {"gold": {"color": [1, 0.8, 0.3], "metalness": 1, "roughness": 0.3},
                  "mirror": {"metalness": 1, "roughness": 0},
                  "plastic": {"color": [0.7, 0.1, 0.1], "roughness": 0.2},
                  "glass": {"transmission": 1, "absorption": [1, 0.2, 0.5]},
                  "frosted": {"transmission": 0.8, "roughness": 0.4, "ior": 1.3},
                  "glow": {"emission": [4, 3, 2]}},
    "objects": [
      {"type": "plane", "offset": 1},
      {"type": "sphere", "radius": 0.6, "translate": [-2, -0.4, 0], "material": "gold"},
      {"type": "box", "size": [3, 2, 0.2], "translate": [0, 0, -2], "material": "mirror"},
      {"type": "box", "size": [1, 1, 1], "translate": [0, -0.5, 1.5], "material": "glass"},
      {"type": "torus", "scale": 0.5, "translate": [2, 0, 1], "rotate": [60, 0, 0], "material": "frosted"},
      {"type": "union", "blend": 0.4, "children": [
        {"type": "sphere", "radius": 0.6}, {"type": "sphere", "radius": 0.3, "translate": [0, 0.8, 0], "material": "glow"},
        {"type": "cylinder", "radius": 0.3, "height": 1.5, "translate": [0.8, 0, 0], "material": "plastic"}]}]})");
  return with_sky(scene, [](Point d) { return grey(d.y > 0.9 ? 2 : 0.2); })
      .with({{"/environment/texture", "sky"},
             {"/integrator",
              json(integrator == "path" ? R"({"type": "path"})"
                                        : R"({"ambient_occlusion": true, "rays": 12})")}});
}

TEST_CASE("chance gives the same bits on any threads, crops, packets in flight and FMA targets") {
  for (const std::string integrator : {"path", "direct"}) {
    INFO(integrator);
    const Scene scene = showroom(integrator);
    const std::vector<Point> whole = colors_of(scene);
    for (const auto& [threads, packets] : {std::pair(1, 1), std::pair(3, 7)}) {
      RenderOptions options;
      options.threads = threads;
      options.packets_in_flight = packets;
      CHECK((colors_of(scene, options) == whole));
    }
    for (const Region crop : {Region{3, 5, 41, 30}, Region{26, 27, 1, 1}, Region{17, 0, 3, 41}}) {
      RenderOptions options;
      options.crop = crop;
      const std::vector<Point> part = colors_of(scene, options);
      int different = 0;
      for (int i = 0; i < std::ssize(part); ++i)
        different +=
            part[i] == whole[(crop.y + i / crop.width) * 53 + crop.x + i % crop.width] ? 0 : 1;
      CHECK(different == 0);
    }
    for (const SimdTarget& target : simd_targets()) {
      INFO(target.name);
      RenderOptions options;
      options.simd = target.name;
      const std::vector<Point> colors = colors_of(scene, options);
      check_close(mean_of(colors), mean_of(whole), 0.02);
      if (target.fused_multiply_add) CHECK((colors == whole));
    }
    CHECK((colors_of(scene.with("/integrator/seed", 1)) != whole));
  }
}

TEST_CASE("extreme values give finite light") {
  const Value extremes = json(R"({
    "/lights/0/intensity": [0, 1e18], "/lights/1/size": [1e-30, 1e-9, 1e-4, 180],
    "/lights/1/intensity": [1e-30, 1e18], "/lights/2/size": [1e-30, 1e-9, 20, 1e18],
    "/lights/2/angle": [1, 360], "/lights/2/softness": [0, 1], "/lights/2/color": [[1e18, 0, 1]],
    "/lights/3/position": [[0, -1, 0], [1, 2, 6], [1e18, 1e18, 0]], "/lights/3/intensity": [1e18],
    "/environment/intensity": [0, 1e-38, 1e18], "/environment/rotate": [1e18, -180],
    "/materials/gold/roughness": [1e-20, 0.02, 0.021, 1], "/materials/gold/color": [[0, 0, 0], [1e18, 1, 0]],
    "/materials/plastic/color": [[0, 0, 0], [1e18, 1e18, 1e18]], "/materials/plastic/ior": [1, 10],
    "/materials/glass/ior": [1, 1.0000001, 10], "/materials/glass/absorption": [[1e18, 0, 1e-30]],
    "/materials/frosted/ior": [1, 10], "/materials/frosted/roughness": [0.02, 1],
    "/materials/glow/emission": [[1e18, 1e18, 0], [1e-38, 0, 0]],
    "/objects/0/material": ["glass", "frosted", "mirror", "glow"], "/objects/5/scale": [1e-9, 30, 1e9],
    "/camera/aperture": [1e-30, 1e18], "/camera/focus": [1e-30, 1e18],
    "/camera/position": [[0, -1, 3], [0, -0.5, 1.5], [0, 1e9, 0]],
    "/camera/projection": ["orthographic"], "/integrator/precision": [0.001, 10],
    "/integrator/bounces": [0, 1], "/integrator/clamp": [1e-30, 1e18]})");
  std::mt19937 random(1);
  for (const std::string integrator : {"path", "direct"}) {
    const Scene scene =
        showroom(integrator).with("/image", json(R"({"width": 16, "height": 12, "samples": 2})"));
    for (int round = 0; round < 60; ++round) {
      Record changes;
      for (const auto& [pointer, values] : extremes.record()) {
        if (random() % 6 == 0)
          changes.emplace_back(pointer, values.list()[random() % values.list().size()]);
      }
      INFO(integrator, " with ", Value(changes).json());
      CHECK(std::ranges::all_of(colors_of(scene.with(changes)), [](Point color) {
        return color == color.abs() && color.largest() < kMiss;
      }));
    }
  }
}

}  // namespace
}  // namespace raylane::test
