// Puts the shader together: shared helpers, the things, then the way from a pixel to its colour.
#include <fmt/format.h>

#include <bit>

#include "core/animation/shutter.h"
#include "core/export/things.h"
#include "core/image/develop.h"
#include "core/render/frame.h"
#include "core/scene/state.h"
#include "core/system/files.h"
#include "core/system/threads.h"
#include "raylane/export.hpp"

namespace raylane {
namespace {

constexpr std::string_view kHead = R"(// A scene exported by raylane, as a Shadertoy image shader.
// Define LINEAR_IO if the channels hold linear light and the output should too.

const float FAR = 1e18;
const float SPREAD = {};  // the hit tolerance per unit of ray length
const int MAX_STEPS = 2000;  // a ray that needs more is grazing a surface, and hits it

#ifdef LINEAR_IO
#define decode(color) (color)
#define encode(color) (color)
#else
vec3 decode(vec3 c) {{
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}}

vec3 encode(vec3 c) {{
  c = clamp(c, 0.0, 1.0);
  return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}}
#endif

vec3 unit(vec3 v) {{
  return v * (1.0 / max(length(v), 1e-30));
}}

// Where a ray enters and leaves a box.
vec2 passage(vec3 origin, vec3 direction, vec3 low, vec3 high) {{
  vec3 pace = vec3(1.0, 1.0, 1.0) / (direction + vec3(1e-20, 1e-20, 1e-20));
  vec3 a = (low - origin) * pace, b = (high - origin) * pace;
  vec3 enter = min(a, b), leave = max(a, b);
  return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), leave.z));
}}
)";

constexpr std::string_view kTrace = R"(
// The distance to what a ray hits, and its number; -1 for nothing.
vec2 trace(vec3 origin, vec3 direction, float tolerance) {{
  vec2 nearest = vec2(FAR, -1.0);
{}  return nearest;
}}
)";

constexpr std::string_view kSunlight = R"(
// How much of a directional light falls on the point p, whose normal is n.
float sunlight(vec3 p, vec3 n, float tolerance, vec3 toward) {
  float cosine = max(dot(n, toward), 0.0);
  if (cosine > 0.0) {
    vec2 blocker = trace(p + n * (4.0 * tolerance), toward, tolerance);  // clear of the surface
    if (blocker.y >= 0.0) cosine = 0.0;
  }
  return cosine;
}
)";

constexpr std::string_view kRadiance = R"(
vec3 radiance(vec3 direction) {{
  vec3 eye = {};
  vec2 hit = trace(eye, direction, 0.0);
  float t = hit.x, object = hit.y;
  if (object < 0.0) return {};

  vec3 p = eye + direction * t;
  vec3 n = vec3(0.0, 0.0, 0.0), albedo = vec3(0.0, 0.0, 0.0);
  float tolerance = SPREAD * t;
{}{}}}
)";

constexpr std::string_view kCamera = R"(
vec3 camera_ray(vec2 pixel) {{
  float x = (pixel.x - 0.5 * iResolution.x) * (1.0 / iResolution.y);
  float y = (0.5 * iResolution.y - pixel.y) * (1.0 / iResolution.y);
{}}}
)";

constexpr std::string_view kOneSample = R"(
vec3 pixel_color(vec2 center) {
  return radiance(camera_ray(center));
}
)";

constexpr std::string_view kManySamples = R"(
// The mean over a Hammersley set of {0} points.
vec3 pixel_color(vec2 center) {{
  vec3 sum = vec3(0.0, 0.0, 0.0);
  for (int i = 0; i < {0}; ++i) {{
    float across = (float(i) + 0.5) / {0}.0, down = {1}, digit = 0.5;
    for (int rest = i; rest > 0; rest /= 2) {{
      down += float(rest & 1) * digit;
      digit *= 0.5;
    }}
    sum = sum + radiance(camera_ray(vec2(center.x - 0.5 + across, center.y + 0.5 - down)));
  }}
  return sum * (1.0 / {0}.0);
}}
)";

constexpr std::string_view kDevelop = R"(
float tone_map(float light) {{
#ifdef LINEAR_IO
  return light;
#else
{}#endif
}}

vec3 develop(vec3 color) {{
  vec3 exposed = color * {};
  return vec3(tone_map(exposed.x), tone_map(exposed.y), tone_map(exposed.z));
}}
)";

constexpr std::string_view kMain = R"(
void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
  fragColor = vec4({}({}), 1.0);
}}
)";

/// The shader keeps the scene's coordinates, unless a float could not resolve the objects there.
Vec3d shader_origin(const Description& description, const Frame& frame) {
  const Vector3d& eye = description.camera.position;
  const Box3& objects = description.geometry->box;
  const bool near = !objects.isEmpty() && eye.norm() < 10 * (eye - objects.center()).norm();
  return near ? Vec3d{} : frame.view.eye;
}

Vec3f color_of_miss(const Frame& frame) {
  if (frame.integrator == Integrator::direct)
    return frame.background.value_or(frame.environment.color);
  if (frame.integrator == Integrator::albedo) return frame.background.value_or(Vec3f{});
  return frame.integrator == Integrator::depth ? Vec3f{1, 1, 1} : Vec3f{};
}

/// The statements that end radiance().
std::string print_integrator(const Frame& frame) {
  const auto grey = [](const std::string& value) {
    return fmt::format("  float grey = {};\n  return vec3(grey, grey, grey);\n", value);
  };
  switch (frame.integrator) {
    case Integrator::albedo: return "  return albedo;\n";
    case Integrator::depth: return grey(fmt::format("min(t / {}, 1.0)", literal(frame.range)));
    case Integrator::facing: return grey("abs(dot(n, direction))");
    case Integrator::normal: return "  return n;\n";
    case Integrator::absolute_normal: return "  return abs(n);\n";
    case Integrator::steps:
      throw Error("the `steps` integrator shows raylane's own work, so it cannot be exported");
    case Integrator::path: throw Error("the `path` integrator cannot be exported");
    case Integrator::direct: break;
  }
  if (!frame.is_plain()) {
    throw Error(
        "a shader is exported with matte materials, one colour of environment and directional "
        "lights of no size; gloss, emission, normal maps, ambient occlusion and other lights "
        "cannot be");
  }
  std::string text = fmt::format("  vec3 light = {};\n", literal(frame.environment.color));
  for (const Light& light : frame.lights) {
    text += fmt::format("  light = light + {} * sunlight(p, n, tolerance, {});\n",
                        literal(light.color), literal(light.toward));
  }
  return text + "  return albedo * light;\n";
}

std::string print_shading(const Frame& frame, const Vec3d& origin,
                          const std::vector<PrintedThing>& things) {
  std::string hits;
  std::string surfaces;
  for (const PrintedThing& thing : things) {
    hits +=
        fmt::format("  nearest = hit{}(origin, direction, tolerance, nearest);\n", thing.number);
    surfaces += fmt::format(
        "  if (object == {0}.0) {{ {1}n = normal{0}(p, tolerance); albedo = albedo{0}(p, n); }}\n",
        thing.number, thing.is_plane ? "" : fmt::format("tolerance += {}; ", literal(thing.noise)));
  }
  return fmt::format(kTrace, hits) +
         std::string(frame.integrator == Integrator::direct ? kSunlight : "") +
         fmt::format(kRadiance, literal(convert<float>(frame.view.eye - origin)),
                     literal(color_of_miss(frame)), surfaces, print_integrator(frame));
}

std::string print_main(const Frame& frame, const Film& film) {
  const char* encode = film.encoding == Encoding::srgb ? "encode" : "";
  if (frame.exposure == 1 && film.tone_map == ToneMap::none)
    return fmt::format(kMain, encode, "pixel_color(fragCoord)");
  Listing listing;
  const Symbol light = listing.add("light", {});
  const Symbol shown = film.tone_map == ToneMap::filmic ? filmic(light) : light;
  return fmt::format(kDevelop, listing.print("return {};", {shown}), literal(frame.exposure)) +
         fmt::format(kMain, encode, "develop(pixel_color(fragCoord))");
}

std::string print_film(const Frame& frame, const Film& film) {
  if (frame.lens.projection != Projection::perspective || frame.lens.radius > 0)
    throw Error("only a perspective camera with no aperture can be exported");
  if (frame.transparent) throw Error("a transparent background cannot be exported");
  // Positions in picture heights from the centre suit any resolution.
  const auto height = static_cast<float>(film.height);
  const Pinhole camera{frame.camera.forward, frame.camera.right * height,
                       frame.camera.down * height,
                       (frame.camera.center_x - static_cast<float>(film.width) / 2) / height,
                       (frame.camera.center_y - height / 2) / height};
  Listing listing;
  const Symbol3 ray = camera.direction(listing.add("x", {}), listing.add("y", {}));
  const auto strata = static_cast<float>(std::bit_ceil(static_cast<unsigned>(frame.samples)));
  return fmt::format(kCamera, listing.print("return vec3({}, {}, {});", {ray.x, ray.y, ray.z})) +
         (frame.samples == 1 ? std::string(kOneSample)
                             : fmt::format(kManySamples, frame.samples, literal(0.5F / strata))) +
         print_main(frame, film);
}

}  // namespace

std::string to_glsl(const Scene& scene) {
  const Description& description = scene.state().description;
  if (is_blurred(scene)) throw Error("motion blur from `animation.shutter` cannot be exported");
  std::string shader;
  run_on_threads(0, [&] {
    const auto world = scene.state().world(scene.state().detail());
    Frame frame = make_frame(description, *world);
    // Normals are differences over one tolerance, so a finer one would drown them in rounding.
    frame.view.spread = max(frame.view.spread, 2e-5F);
    refuse_unprintable(*description.palette);
    const Vec3d origin = shader_origin(description, frame);
    ShaderChannels channels(*description.palette);
    const std::vector<PrintedThing> things = print_things(description, frame, origin, channels);
    shader = fmt::format(kHead, literal(frame.view.spread)) + channels.functions();
    for (const PrintedThing& thing : things) shader += thing.functions;
    shader += print_shading(frame, origin, things) + print_film(frame, description.film);
  });
  return shader;
}

void save_glsl(const Scene& scene, const std::filesystem::path& file) {
  write_file(file, to_glsl(scene));
}

}  // namespace raylane
