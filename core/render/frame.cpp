#include "core/render/frame.h"

namespace raylane {
namespace {

/// A small picture is traced as finely as a large one, so that its depths and normals are as good.
constexpr double kWidestPixel = 1.0 / 1600;
/// A few times the rounding of a float.
constexpr double kNarrowestSpread = 5e-7;

}  // namespace

Frame make_frame(const Description& description, const World& world) {
  const auto& [film, method, palette, geometry, camera, lighting] = description;
  const double pixel = 2 * std::tan(radians(camera.fov) / 2) / film.height;
  const double spread =
      std::max(method.precision * std::min(pixel, kWidestPixel), kNarrowestSpread);
  return {
      .view = {.world = &world,
               .eye = to_vec3d(camera.position / world.unit),
               .spread = static_cast<float>(spread)},
      .camera = {to_vec3f(camera.forward), to_vec3f(camera.right * pixel),
                 to_vec3f(camera.up * -pixel), static_cast<float>(film.width) / 2,
                 static_cast<float>(film.height) / 2},
      .integrator = method.integrator,
      .samples = film.samples,
      .range = static_cast<float>(method.integrator == Integrator::depth ? method.range / world.unit
                                                                         : method.range),
      .environment = lighting.environment,
      .background = lighting.background,
      .materials = palette->materials,
      .lights = lighting.lights,
  };
}

}  // namespace raylane
