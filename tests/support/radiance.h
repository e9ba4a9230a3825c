// Measures light in scenes that are written as text.
#pragma once

#include "tests/support/pixels.h"

namespace raylane::test {

inline Point mean_of(const std::vector<Point>& colors) {
  Point sum;
  for (const Point& color : colors) sum = sum + color;
  return sum * (1 / static_cast<double>(colors.size()));
}

/// Row by row.
inline std::vector<Point> colors_of(const Scene& scene, const RenderOptions& options = {}) {
  const Image image = scene.render({Layer::color}, options);
  const float* rgb = image.floats(Layer::color);
  std::vector<Point> colors(static_cast<size_t>(image.width()) * image.height());
  for (Point& color : colors) {
    color = {rgb[0], rgb[1], rgb[2]};
    rgb += 3;
  }
  return colors;
}

/// A stage of one tile, for the `path` integrator and with no light. The keys of `document` replace
/// its own.
inline Scene path_stage(std::string_view document, int samples = 64) {
  Record changes{{"/image", Record{{"width", 32}, {"height", 16}, {"samples", samples}}},
                 {"/integrator/type", "path"},
                 {"/lights", List{}}};
  const Value keys = json(document);
  for (const auto& [key, value] : keys.record()) changes.emplace_back("/" + key, value);
  return stage(List{}, changes);
}

/// What leaves the point `at` toward `from`.
inline Point radiance(const Scene& scene, Point from, Point at) {
  return mean_of(colors_of(scene.with(
      "/camera", Record{{"position", from.value()}, {"look_at", at.value()}, {"fov", 0.1}})));
}

/// Each colour must be within this share of the expected one.
inline void check_close(Point found, Point expected, double share) {
  INFO("found ", found.value().json(), ", expected ", expected.value().json());
  CHECK(((found - expected).abs() - expected * share).largest() <= 1e-7);
  CHECK(std::isfinite(found.length()));
}

/// Adds the texture "sky": a 128 x 64 map of longitudes and latitudes.
inline Scene with_sky(const Scene& scene, const std::function<Point(Point)>& radiance_from) {
  constexpr int kRows = 64;
  std::vector<float> texels;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < 2 * kRows; ++column) {
      const Point color = radiance_from(Point{0, 0, -1}
                                            .turned({1, 0, 0}, 90 - (row + 0.5) * 180 / kRows)
                                            .turned({0, 1, 0}, 180 - (column + 0.5) * 180 / kRows));
      for (const double value : {color.x, color.y, color.z})
        texels.push_back(static_cast<float>(value));
    }
  }
  const Texture map(Pixels{.data = texels.data(), .width = 2 * kRows, .height = kRows});
  return Scene(scene.document(), {}, Textures{{"sky", map}});
}

/// The share of a matte point's light that comes from a ball wholly above its horizon.
inline double form_factor(Point point, Point normal, Point center, double radius) {
  const Point offset = center - point;
  return radius * radius * normal.dot(offset.unit()) / offset.dot(offset);
}

/// How far a ray goes to a ball, or kMiss.
inline double distance_to_ball(const Ray& ray, Point center, double radius) {
  const Point offset = center - ray.origin;
  const double along = offset.dot(ray.direction);
  const double square = radius * radius - offset.dot(offset) + along * along;
  return square > 0 && along > 0 ? along - std::sqrt(square) : kMiss;
}

}  // namespace raylane::test
