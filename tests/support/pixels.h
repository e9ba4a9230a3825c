// Renders scenes and holds their pixels against expectations, on every SIMD target.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <raylane/raylane.hpp>

#include "tests/support/point.h"

namespace raylane::test {

struct Pixel {
  int x, y;
  Ray ray;  ///< by the documented formula, if the camera has `position` and `look_at`
  Point color, normal, albedo;
  double depth;

  bool hit() const { return depth < kMiss; }
  Point point() const { return ray.at(depth); }
};

inline const std::vector<Layer> kAllLayers{Layer::color, Layer::depth, Layer::normal,
                                           Layer::albedo};

inline Value json(std::string_view text) { return Value::parse(text); }

/// A small one-sample view of the space around the origin, of a size that leaves tiles part
/// filled. `objects` is a node or a list of nodes; `changes` are as for Scene::with.
Scene stage(const Value& objects, const Record& changes = {});

/// Row by row. Of a large image, a few thousand that are spread all over it.
std::vector<Pixel> pixels_of(const Scene& scene, const std::string& simd = "auto",
                             bool prune = true);

/// Checks that something is in view, and that no more than `allowed` of the pixels fail.
void check_pixels(const Scene& scene, const std::function<bool(const Pixel&)>& holds,
                  double allowed = 0);

/// Checks against field_of that each hit lies on the surface and has its normal, and that no ray
/// passed through a nearer surface. `steepness` is as for crosses_surface.
void check_surface(const Scene& scene, double steepness = 1);

/// The share of pixels whose colour or depth differs by more than the hit tolerance explains.
double share_different(const std::vector<Pixel>& a, const std::vector<Pixel>& b);

bool same_bits(const Image& a, const Image& b);

/// The message of the Error that the action throws, or "no error".
std::string error_of(const std::function<void()>& action);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

void check_contains(const std::string& text, const std::string& part);

}  // namespace raylane::test
