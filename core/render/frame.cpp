#include "core/render/frame.h"

namespace raylane {
namespace {

/// A small picture is traced as finely as a large one, so that its depths and normals are as good.
constexpr double kWidestPixel = 1.0 / 1600;

std::vector<Light> lights_seen_from(const Vector3d& eye, std::vector<Light> lights,
                                    const World& world) {
  for (Light& light : lights) {
    light.behind_planes = std::ranges::any_of(world.planes, [&](const Plane& plane) {
      const Vector3d normal = to_eigen(plane.normal);
      return (normal.dot(eye) + plane.offset) * normal.dot(to_eigen(light.toward)) <= 0;
    });
  }
  return lights;
}

}  // namespace

double widest_spread(const Description& description) {
  return description.method.precision * kWidestPixel;
}

double spread_of(const Description& description) {
  return std::max(
      description.method.precision * std::min(description.camera.pixel.minCoeff(), kWidestPixel),
      double{kNarrowestSpread});
}

Frame make_frame(const Description& description, const World& world) {
  const auto& [film, method, palette, geometry, camera, lighting, subject] = description;
  return {
      .view = {.world = &world,
               .eye = to_vec3d(camera.position / world.unit),
               .spread = static_cast<float>(spread_of(description))},
      .camera = {to_vec3f(camera.forward), to_vec3f(camera.right * camera.pixel.x()),
                 to_vec3f(camera.up * -camera.pixel.y()), static_cast<float>(camera.center.x()),
                 static_cast<float>(camera.center.y())},
      .integrator = method.integrator,
      .samples = film.samples,
      .range = static_cast<float>(method.integrator == Integrator::depth ? method.range / world.unit
                                                                         : method.range),
      .environment = lighting.environment,
      .background = lighting.background,
      .materials = palette->materials,
      .channels = palette->channels,
      .lights = lights_seen_from(camera.position / world.unit, lighting.lights, world),
  };
}

}  // namespace raylane
