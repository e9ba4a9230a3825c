#include "core/scene/description.h"

namespace raylane {
namespace {

const Form& environment_form() {
  static const Form form{{"color", rules::color, "Of the light from every side.", {0, 0, 0}}};
  return form;
}

const Form& light_form() {
  static const Form form{
      required({"type", rules::one_of({"directional"}), "What the light is."}),
      required({"direction", rules::vector, "The way that the light travels."}),
      {"color", rules::color, "What a white matte surface that faces the light shows.", {1, 1, 1}},
  };
  return form;
}

/// A cool sky, and a warm sun over the viewer's left shoulder.
Lighting default_lighting(const Camera& camera) {
  const Vector3d toward =
      (camera.up * 0.6 - camera.right * 0.55 - camera.forward * 0.6).normalized();
  return {.environment = {0.25F, 0.29F, 0.36F},
          .lights = {{to_vec3f(toward), {0.9F, 0.84F, 0.74F}}}};
}

}  // namespace

Lighting read_lighting(const Fields& scene, const Camera& camera, Integrator integrator) {
  Lighting lighting =
      scene.has("lights") || scene.has("environment") ? Lighting{} : default_lighting(camera);
  if (scene.has("environment"))
    lighting.environment =
        to_vec3f(Fields(scene["environment"], environment_form()).vector("color"));
  for (const Value& light : scene["lights"].list()) {
    const Fields fields(light, light_form());
    lighting.lights.push_back(
        {to_vec3f(-fields.unit_vector("direction")), to_vec3f(fields.vector("color"))});
  }
  if (integrator == Integrator::direct) lighting.background = lighting.environment;
  if (scene.has("background")) lighting.background = to_vec3f(scene.vector("background"));
  return lighting;
}

Rule environment_rule() { return rules::object(environment_form); }
Rule light_rule() { return rules::object(light_form); }

}  // namespace raylane
