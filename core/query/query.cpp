// Spreads a batch of queries over threads.
#include "raylane/query.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "core/query/ray_order.h"
#include "core/render/frame.h"
#include "core/scene/state.h"
#include "core/system/targets.h"
#include "core/system/threads.h"
#include "core/system/workspace.h"

namespace raylane {
namespace {

/// Rays and points are sorted in blocks small enough to stay in the cache.
constexpr size_t kRaysPerBlock = size_t{1} << 16;

template <class T> T* advanced(T* pointer, size_t count) {
  return pointer != nullptr ? pointer + count : nullptr;
}

template <class Work> void for_each_part(size_t count, size_t part_size, const Work& work) {
  tbb::parallel_for(size_t{0}, (count + part_size - 1) / part_size, [&](size_t part) {
    work(part * part_size, std::min(part_size, count - part * part_size));
  });
}

template <class Query, class Work>
void for_each_stream(const Query& block, std::span<const uint32_t> order, const Work& work) {
  for_each_part(order.size(), kQueryBatch, [&](size_t first, size_t count) {
    Query stream = block;
    stream.indices = order.subspan(first, count);
    work(stream);
  });
}

Bounds box_of(const Description& description) {
  const Box3& objects = description.geometry->box;
  return to_bounds(objects.isEmpty() ? everywhere() : objects);
}

void trace(const Scene& scene, const Rays& rays, const RayHits& hits, uint8_t* blocked,
           const QueryOptions& options) {
  const Kernels& kernels = kernels_named(options.simd);
  if (rays.count == 0) return;
  if (rays.origins == nullptr || rays.directions == nullptr)
    throw Error("the origins or the directions of the rays are null");
  run_on_threads(options.threads, [&] {
    const Description& description = scene.state().description;
    const auto world = scene.state().world(kDetailForQueries);
    Frame frame;
    frame.view = {.world = world.get(), .spread = static_cast<float>(widest_spread(description))};
    frame.materials = description.palette->materials;
    const Bounds box = box_of(description);

    for_each_part(rays.count, kRaysPerBlock, [&](size_t first, size_t count) {
      const RayQuery block{{},
                           rays.origins + 3 * first,
                           rays.directions + 3 * first,
                           advanced(rays.t_min, first),
                           advanced(rays.t_max, first),
                           advanced(hits.distance, first),
                           advanced(hits.normal, 3 * first),
                           advanced(hits.id, first),
                           advanced(blocked, first)};
      const std::vector<uint32_t> order =
          coherent_order(block.origins, block.directions, static_cast<uint32_t>(count), box);
      for_each_stream(block, order, [&](const RayQuery& stream) {
        kernels.query_rays(frame, stream, thread_workspace(kernels));
      });
    });
  });
}

}  // namespace

void intersect(const Scene& scene, const Rays& rays, const RayHits& hits,
               const QueryOptions& options) {
  trace(scene, rays, hits, nullptr, options);
}

void occluded(const Scene& scene, const Rays& rays, uint8_t* blocked, const QueryOptions& options) {
  if (rays.count > 0 && blocked == nullptr) throw Error("the array for the results is null");
  trace(scene, rays, {}, blocked, options);
}

void distance(const Scene& scene, size_t count, const float* points, float* distances,
              float* gradients, const QueryOptions& options) {
  const Kernels& kernels = kernels_named(options.simd);
  if (count == 0) return;
  if (points == nullptr || distances == nullptr)
    throw Error("the points or the array for their distances are null");
  run_on_threads(options.threads, [&] {
    const auto world = scene.state().world(Detail{});
    const Bounds box = box_of(scene.state().description);
    // With few objects, sorting costs more than all that it lets the points skip.
    const bool sorts = world->objects.size() > 16;
    for_each_part(count, kRaysPerBlock, [&](size_t first, size_t size) {
      const PointQuery block{
          {}, points + 3 * first, distances + first, advanced(gradients, 3 * first)};
      std::vector<uint32_t> order(sorts ? 0 : size);
      std::iota(order.begin(), order.end(), 0);
      if (sorts) order = coherent_order(block.points, nullptr, static_cast<uint32_t>(size), box);
      for_each_stream(block, order, [&](const PointQuery& stream) {
        kernels.query_points(*world, stream, thread_workspace(kernels));
      });
    });
  });
}

}  // namespace raylane
