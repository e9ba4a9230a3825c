// Reads the lights, the environment and the background.
#include "core/scene/description.h"
#include "core/scene/sky.h"

namespace raylane {
namespace {

const Key& intensity_key() {
  static const Key key{"intensity", {.low = 0, .high = 1e18}, "Multiplies the colour.", 1};
  return key;
}

Vec3f color_of(const Fields& fields, const Vector3d& color) {
  return to_vec3f((color * fields.number("intensity")).cwiseMin(rules::color.high));
}

const Form& environment_form() {
  static const Form form{
      {"color", rules::color, "Of the light from every side. With a gradient or a map, a tint."},
      intensity_key(),
      {"zenith", rules::color, "Makes a gradient, with this colour straight up."},
      {"horizon", rules::color, "A gradient's colour all round; `zenith` by default."},
      {"ground", rules::color, "A gradient's colour straight down; `horizon` by default."},
      {"texture", rules::text, "A name from `textures`: a map of longitudes and latitudes."},
      {"rotate", rules::number, "Turns the map about y, in degrees.", 0},
  };
  return form;
}

template <class Origin>
std::shared_ptr<const Sky> sky_from(const Origin& source, const Lighting* earlier) {
  const bool kept = earlier != nullptr && earlier->sky && earlier->sky->is_from(source);
  return kept ? earlier->sky : std::make_shared<const Sky>(source);
}

void read_environment(const Value& object, const Palette& palette, const Lighting* earlier,
                      Lighting& lighting) {
  const Fields fields(object, environment_form());
  for (const char* key : {"zenith", "horizon", "ground"}) {
    if (fields.has(key) && fields.has("texture"))
      fields.fail(key, "an environment cannot have both a texture and a gradient");
    if (fields.has(key) && !fields.has("zenith"))
      fields.fail(key, "a gradient needs a `zenith` too");
  }
  if (fields.has("texture")) {
    lighting.sky = sky_from(texture_named(fields["texture"], palette, TextureUse::color), earlier);
  } else if (fields.has("zenith")) {
    const Vector3d horizon = fields.vector(fields.has("horizon") ? "horizon" : "zenith");
    lighting.sky = sky_from(Gradient{fields.has("ground") ? fields.vector("ground") : horizon,
                                     horizon, fields.vector("zenith")},
                            earlier);
  }
  Environment& environment = lighting.environment;
  environment = lighting.sky ? lighting.sky->environment() : Environment{};
  environment.color =
      color_of(fields, fields.has("color") ? fields.vector("color") : to_eigen(environment.color));
  environment.turn = static_cast<float>(std::fmod(fields.number("rotate"), 360) / 360);
}

void read_directional(const Fields& fields, LightSource& source) {
  source.light.toward = to_vec3f(-fields.unit_vector("direction"));
  source.radius = std::sin(radians(fields.number("size")) / 2);
}

void read_point(const Fields& fields, LightSource& source) {
  source.light.distant = false;
  source.position = fields.vector("position");
  source.radius = fields.number("size") / 2;
}

void read_spot(const Fields& fields, LightSource& source) {
  read_point(fields, source);
  if (fields.has("look_at") && fields.has("direction"))
    fields.fail("look_at", "a spot light cannot have both direction and look_at");
  if (fields.has("look_at") && fields.vector("look_at") == source.position)
    fields.fail("look_at", "look_at equals position, so the light has no direction");
  source.light.toward = to_vec3f(
      fields.has("look_at") ? (source.position - fields.vector("look_at")).stableNormalized()
                            : -fields.unit_vector("direction"));
  const double outer = radians(fields.number("angle")) / 2;
  const double slope =
      1 / std::max(std::cos(outer * (1 - fields.number("softness"))) - std::cos(outer), 1e-6);
  source.light.fade_slope = static_cast<float>(slope);
  source.light.fade_offset = static_cast<float>(-std::cos(outer) * slope);
}

struct LightType {
  std::string_view name, help;
  Form form;
  void (*read)(const Fields&, LightSource&);
};

const std::vector<LightType>& light_types() {
  static const std::vector<LightType> types = [] {
    const Form common{required({"type", rules::text, "What the light is."}),
                      {"color",
                       rules::color,
                       "What a white matte surface that faces the light shows; for a point or a "
                       "spot, from one unit away.",
                       {1, 1, 1}},
                      intensity_key()};
    const Form ball =
        common + Form{required({"position", rules::vector, "Of the light's middle."}),
                      {"size", rules::not_negative, "The diameter. 0 casts hard shadows.", 0}};
    return std::vector<LightType>{
        {"directional", "Light from infinitely far away, like the sun's.",
         common + Form{required({"direction", rules::vector, "The way that the light travels."}),
                       {"size",
                        {.low = 0, .high = 180},
                        "The angle across its disc, in degrees. The sun's is 0.53.",
                        0}},
         read_directional},
        {"point", "A glowing ball.", ball, read_point},
        {"spot", "A glowing ball that shines into a cone.",
         ball + Form{{"direction", rules::vector, "The cone's axis.", {0, -1, 0}},
                     {"look_at", rules::vector, "A point on the axis, in place of `direction`."},
                     {"angle", {.low = 1, .high = 360}, "Across the cone, in degrees.", 45},
                     {"softness",
                      {.low = 0, .high = 1},
                      "The share of the angle over which the light fades.",
                      0.2}},
         read_spot},
    };
  }();
  return types;
}

LightSource read_light(const Value& object) {
  const LightType& type = type_of(object, light_types());
  const Fields fields(object, type.form);
  LightSource source{.light = {.color = color_of(fields, fields.vector("color"))}};
  type.read(fields, source);
  return source;
}

/// A cool sky, and a warm sun over the viewer's left shoulder.
Lighting default_lighting(const Camera& camera) {
  const Vector3d toward =
      (camera.up * 0.6 - camera.right * 0.55 - camera.forward * 0.6).normalized();
  return {.environment = {.color = {0.25F, 0.29F, 0.36F}},
          .sources = {{.light = {.toward = to_vec3f(toward), .color = {0.9F, 0.84F, 0.74F}}}}};
}

}  // namespace

Lighting read_lighting(const Fields& scene, const Camera& camera, const Palette& palette,
                       const Lighting* earlier) {
  Lighting lighting =
      scene.has("lights") || scene.has("environment") ? Lighting{} : default_lighting(camera);
  if (scene.has("environment")) read_environment(scene["environment"], palette, earlier, lighting);
  for (const Value& light : scene["lights"].list()) lighting.sources.push_back(read_light(light));
  lighting.transparent = scene["background"] == Value("transparent");
  if (scene.has("background"))
    lighting.background = lighting.transparent ? Vec3f{} : to_vec3f(scene.vector("background"));
  return lighting;
}

Rule environment_rule() { return rules::object(environment_form); }
Rule light_rule() { return rules::typed<light_types>(); }

}  // namespace raylane
