#include "core/render/frame.h"

#include "core/render/emitters.h"

namespace raylane {
namespace {

/// A small picture is traced as finely as a large one, so that its depths and normals are as good.
constexpr double kWidestPixel = 1.0 / 1600;
/// The same for an orthographic one, as a share of its height.
constexpr double kTallestPixel = 1.0 / 1080;

/// A length in world units, as far as a float can square it.
float in_world(double length, const World& world) {
  return static_cast<float>(std::min(length / world.unit, 1e18));
}

void set_camera(const Description& description, Frame& frame) {
  const Camera& camera = description.camera;
  const World& world = *frame.view.world;
  const bool orthographic = camera.projection == Projection::orthographic;
  const Eigen::Vector2d pixel = camera.pixel / (orthographic ? world.unit : 1);
  frame.camera = {to_vec3f(camera.forward), to_vec3f(camera.right * pixel.x()),
                  to_vec3f(camera.up * -pixel.y()), static_cast<float>(camera.center.x()),
                  static_cast<float>(camera.center.y())};
  frame.view.parallel = orthographic;
  frame.lens = {camera.projection,
                to_vec3f(camera.right),
                to_vec3f(camera.up),
                static_cast<float>(pixel.y()),
                in_world(camera.aperture / 2, world),
                max(in_world(camera.focus, world), 1e-18F),
                in_world(tolerance_of(description), world)};
}

Light place_light(const LightSource& source, const Frame& frame) {
  const World& world = *frame.view.world;
  const Vector3d eye = to_eigen(frame.view.eye);
  Light light = source.light;
  light.position = to_vec3f((source.position / world.unit - eye).cwiseMax(-1e18).cwiseMin(1e18));
  light.radius = light.distant ? static_cast<float>(source.radius) : in_world(source.radius, world);
  if (light.radius < 1e-12F) light.radius = 0;
  // Glass lets paths through a plane, and a wide camera may straddle one.
  light.behind_planes =
      frame.has(Channel::glass) || !frame.lens.has_one_origin() ||
      std::ranges::any_of(world.planes, [&](const Plane& plane) {
        const Vector3d normal = to_eigen(plane.normal);
        return (normal.dot(eye) + plane.offset) * normal.dot(to_eigen(light.toward)) <= 0;
      });
  return light;
}

/// Whether two estimates of the light at one point can differ.
bool leaves_light_to_chance(const Frame& frame) {
  const auto scatters = [](const Material& material) {
    const Vec3f& finish = material.plain[Channel::finish];
    return (finish.x > 0 && finish.z > 0) || material.channels.has(Channel::glass);
  };
  return frame.occlusion_range > 0 || std::ranges::any_of(frame.materials, scatters) ||
         std::ranges::any_of(frame.lights, [](const Light& light) { return light.radius > 0; });
}

void set_method(const Method& method, Frame& frame) {
  const World& world = *frame.view.world;
  frame.integrator = method.integrator;
  frame.range =
      static_cast<float>(*method.range / (method.integrator == Integrator::depth ? world.unit : 1));
  frame.bounces = method.bounces;
  frame.occlusion_range = in_world(method.occlusion_range, world);
  frame.clamp = static_cast<float>(method.clamp);
  frame.seed = method.seed;
  if (method.integrator == Integrator::direct && leaves_light_to_chance(frame))
    frame.branches = (method.rays + frame.samples - 1) / frame.samples;
  if (method.integrator == Integrator::path && frame.has(Channel::emission))
    frame.emitters = find_emitters(frame.view, frame.materials);
  if (method.integrator == Integrator::steps)
    std::erase_if(frame.lights, std::not_fn(&Light::is_parallel));
}

}  // namespace

double widest_spread(const Description& description) {
  return description.method.precision * kWidestPixel;
}

double spread_of(const Description& description) {
  const Camera& camera = description.camera;
  const double angle = camera.projection == Projection::orthographic ? 0 : camera.pixel.minCoeff();
  return std::max(description.method.precision * std::min(angle, kWidestPixel),
                  double{kNarrowestSpread});
}

double tolerance_of(const Description& description) {
  const Camera& camera = description.camera;
  if (camera.projection != Projection::orthographic) return 0;
  return description.method.precision * camera.pixel.y() *
         std::min(1.0, description.film.height * kTallestPixel);
}

Frame make_frame(const Description& description, const World& world) {
  const Lighting& lighting = description.lighting;
  Frame frame{.view = {.world = &world,
                       .eye = to_vec3d(description.camera.position / world.unit),
                       .spread = static_cast<float>(spread_of(description)),
                       .sided = description.palette->channels.has(Channel::glass) ||
                                description.palette->channels.has(Channel::normal) ||
                                description.palette->channels.has(Channel::absorption)},
              .samples = description.film.samples,
              .noise_target = static_cast<float>(description.film.noise),
              .exposure = static_cast<float>(description.film.exposure),
              .transparent = lighting.transparent,
              .background = lighting.background,
              .environment = lighting.environment,
              .materials = description.palette->materials,
              .channels = description.palette->channels};
  // Only what light passes through can absorb it.
  if (frame.has(Channel::absorption)) frame.channels.add(Channel::glass);
  set_camera(description, frame);
  for (const LightSource& source : lighting.sources)
    frame.lights.push_back(place_light(source, frame));
  set_method(description.method, frame);
  frame.view.sends_on =
      !frame.is_plain() || std::ranges::any_of(frame.lights, [&](const Light& light) {
        return frame.may_be_shadowed(light);
      });
  return frame;
}

}  // namespace raylane
