// The C interface to ray and point queries.
#include "core/c/boundary.h"
#include "raylane/query.hpp"

using namespace raylane;
using namespace raylane::c;

namespace {

Rays rays_of(const raylane_rays* given) {
  const raylane_rays& rays = *required(given, "rays");
  return {rays.count, rays.origins, rays.directions, rays.t_min, rays.t_max};
}

QueryOptions options_of(const raylane_query_options* given) {
  if (given == nullptr) return {};
  return {given->threads, given_or(given->simd, "auto")};
}

}  // namespace

raylane_status raylane_intersect(const raylane_scene* scene, const raylane_rays* rays,
                                 const raylane_hits* hits, const raylane_query_options* options) {
  return guarded([&] {
    const raylane_hits& out = *required(hits, "hits");
    intersect(scene_of(scene), rays_of(rays), {out.distance, out.normal, out.id},
              options_of(options));
  });
}

raylane_status raylane_occluded(const raylane_scene* scene, const raylane_rays* rays,
                                uint8_t* blocked, const raylane_query_options* options) {
  return guarded([&] { occluded(scene_of(scene), rays_of(rays), blocked, options_of(options)); });
}

raylane_status raylane_distance(const raylane_scene* scene, size_t count, const float* points,
                                float* distances, float* gradients,
                                const raylane_query_options* options) {
  return guarded(
      [&] { distance(scene_of(scene), count, points, distances, gradients, options_of(options)); });
}
