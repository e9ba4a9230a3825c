// The scenes of the tutorials, each against the formula that its tutorial gives.
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

Scene load(const std::string& name) {
  const Scene scene =
      Scene::load(RAYLANE_SCENES "/" + name + ".json",
                  {{"/image/width", 64}, {"/image/height", 48}, {"/image/samples", 1}});
  // The formulas are for a point, not for a pixel's footprint.
  const Value* textures = scene.document().find("textures");
  const bool has_chart = textures != nullptr && textures->find("chart") != nullptr;
  return has_chart ? scene.with("/textures/chart/filter", "bilinear") : scene;
}

Picture stored_chart() { return read_picture(RAYLANE_SCENES "/textures/chart.png"); }

/// Rays along (u, 1.5, v), from (0, −6.5, 2).
Ray plane_ray(const Pixel& pixel) {
  return {{0, -6.5, 2}, Point{(pixel.x - 31.5) / 24, 1.5, (23.5 - pixel.y) / 24}.unit()};
}

double hit_plane(const Ray& ray, Point normal, double offset) {
  const double t = -(normal.dot(ray.origin) + offset) / normal.dot(ray.direction);
  return t > 0 ? t : kMiss;
}

struct Hit {
  Point point, normal;
};

std::optional<Hit> hit_cube(const Ray& ray) {
  for (const Point axis : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
    const Point normal = axis * (axis.dot(ray.direction) < 0 ? 1 : -1);
    const Point p = ray.at(hit_plane(ray, normal, -1));
    if (p.near({}, 2) && p.abs().largest() < 1 + 1e-9) return Hit{p, normal};
  }
  return {};
}

std::optional<Hit> hit_sphere(const Ray& ray) {
  const double nearest = -ray.origin.dot(ray.direction);
  const double half_chord_squared = 1.5 * 1.5 - ray.at(nearest).dot(ray.at(nearest));
  if (half_chord_squared < 0) return {};
  const Point p = ray.at(nearest - std::sqrt(half_chord_squared));
  return Hit{p, p.unit()};
}

Point normalized_weights(const Hit& hit) {
  return hit.normal.abs() * (1 / hit.normal.abs().dot(grey(1)));
}

TEST_CASE("scenes/planes: shading by angle and by distance") {
  check_pixels(load("planes/facing"), [](const Pixel& pixel) {
    return pixel.color.near(grey(std::max(-plane_ray(pixel).direction.z, 0.0)), 1e-5);
  });
  const auto check_depth = [](const char* name, double ground, double wall) {
    check_pixels(load(name), [&](const Pixel& pixel) {
      const double t = std::min(hit_plane(plane_ray(pixel), {0, 0, 1}, ground),
                                hit_plane(plane_ray(pixel), {0, -1, 0}, wall));
      return pixel.color.near(grey(std::min(t / 50, 1.0)), 1e-5);
    });
  };
  check_depth("planes/depth", 0, kMiss);
  check_depth("planes/wall", 0, 4);
  check_depth("planes/offset", 3, 16);
}

TEST_CASE("scenes/planes: a texture from the hit point") {
  const Picture chart = stored_chart().decoded();
  const auto check_view = [&](const char* name, double pitch, double yaw) {
    check_pixels(load(name), [&](const Pixel& pixel) {
      Ray ray = plane_ray(pixel);
      ray.direction = ray.direction.turned({1, 0, 0}, pitch).turned({0, 0, 1}, -yaw);
      const double ground = hit_plane(ray, {0, 0, 1}, 0);
      const double wall = hit_plane(ray, {0, -1, 0}, 4);
      const Point p = ray.at(std::min(ground, wall));
      return pixel.color.near(chart.bilinear(p.x / 4, (ground < wall ? p.y : p.z) / 4), 0.01);
    });
  };
  check_view("planes/textured", 0, 0);
  check_view("planes/look-around", -15, 30);
}

TEST_CASE("scenes/mapping: each mapping on a cube or a sphere") {
  const Picture chart = stored_chart().decoded();
  const auto shows = [](const std::string& name, const auto& intersect, const auto& color) {
    const auto holds = [&](const Pixel& pixel) {
      const std::optional<Hit> hit = intersect(pixel.ray);
      return pixel.color.near(hit ? color(*hit) : Point{}, 0.02);
    };
    check_pixels(load("mapping/" + name), holds, 0.003);  // at edges
  };
  const auto triplanar = [&](const Hit& hit) {
    return chart.triplanar(hit.point, normalized_weights(hit));
  };
  const auto hit_turned_cube = [](const Ray& ray) {
    return hit_cube({ray.origin.unrotated({0, -15, -25}), ray.direction.unrotated({0, -15, -25})});
  };
  const auto to_world = [](Point p) { return p.turned({0, 1, 0}, -15).turned({0, 0, 1}, -25); };

  shows("planar", hit_cube, [&](const Hit& hit) {
    return chart.bilinear(hit.point.x / 2 + 0.5, hit.point.y / 2 + 0.5);
  });
  shows("normals", hit_cube, [](const Hit& hit) { return hit.normal.abs(); });
  shows("triplanar", hit_cube, triplanar);
  shows("sticking", hit_turned_cube, triplanar);
  shows("sliding", hit_turned_cube, [&](const Hit& hit) {
    return triplanar({to_world(hit.point), to_world(hit.normal)});
  });
  shows("normalized", hit_sphere, triplanar);
  shows("unnormalized", hit_sphere,
        [&](const Hit& hit) { return chart.triplanar(hit.point, hit.normal.abs()); });
  shows("polar", hit_sphere, [&](const Hit& hit) {
    const double turns = std::atan2(hit.point.z, hit.point.x) / (2 * kPi) + 0.5;
    return chart.bilinear(0.5 - 4 * turns, hit.point.y / 2 + 0.5);
  });
}

TEST_CASE("scenes/mapping: with linear textures and encoding, the bytes are a plain shader's") {
  const Folder folder;
  const Picture chart = stored_chart();
  const Scene scene = load("mapping/shader");
  scene.render().save(folder / "shader.png");
  const Picture written = read_picture(folder / "shader.png");
  int off = 0;
  for (const Pixel& pixel : pixels_of(scene)) {
    const std::optional<Hit> hit = hit_sphere(pixel.ray);
    const Point c = hit ? chart.triplanar(hit->point, hit->normal.abs()) : Point{};
    const Point clamped{std::min(c.x, 1.0), std::min(c.y, 1.0), std::min(c.z, 1.0)};
    off += (written.at(pixel.x, pixel.y) - clamped).abs().largest() <= 0.6 / 255 ? 0 : 1;
  }
  CHECK(off <= 6);
}

TEST_CASE("scenes/demo has its surface") {
  check_surface(load("demo").with("/integrator/precision", 0.01));
}

}  // namespace
}  // namespace raylane::test
