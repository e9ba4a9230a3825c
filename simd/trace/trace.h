// Finds what a stream of rays hits: planes, then the tree of objects, then each object's cells.
#pragma once

#include "simd/trace/planes.h"
#include "simd/trace/scattered.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct TraceScratch {
  PerPacket<Float3> world_inverses, origins, directions, inverses;
  MarchScratch march;
  ScatteredScratch scattered;
};

/// Books the rays that are about to be traced, for benchmarks.
HWY_INLINE void count_rays(const TraceScratch& scratch, const Float* reach, PacketList packets) {
  if (Tally* tally = scratch.march.counter.tally) {
    for (const int packet : packets) tally->rays += count_true(reach[packet] > 0.0F);
  }
}

template <Goal kGoal, class Rays>
void trace_object(const View& view, const TreeLeaf& leaf, const Probes<Rays> world, Hits* hits,
                  TraceScratch& scratch, Girth girth) {
  // A box that the first and the last packet both meet is probably met by most.
  const Bounds box = leaf.box;
  PacketList packets = leaf.packets;
  PerPacket<uint16_t> near_object;
  if (!any(world.through(box, packets.front()).passes) ||
      !any(world.through(box, packets.back()).passes)) {
    size_t count = 0;
    for (const uint16_t packet : leaf.packets) {
      if (any(world.through(box, packet).passes)) near_object[count++] = packet;
    }
    if (count == 0) return;
    packets = {near_object.data(), count};
  }

  const Object& object = view.world->objects[leaf.index];
  const Solid& solid = *object.solid;
  const Affine to_object = to_object_space(object.placement, view.eye);
  Probes<Rays> probes = world;
  probes.rays.origin = world.rays.origin.map(to_object, packets, scratch.origins);
  if (object.placement.turned) {
    probes.rays.direction = world.rays.direction.map(to_object.linear, packets, scratch.directions);
    probes = make_probes(probes.rays, packets, scratch.inverses);
  }
  March<kGoal, Rays> march(view, quarry_of(*view.world, leaf.index, to_object, hits), probes,
                           scratch.march);
  girth.apex = to_object(girth.apex);
  if (solid.tree.size() == 1)
    return march.through({0, girth.widen<kGoal>(solid.tree[0].box), packets});
  const Beam beam(probes.rays, packets);
  Traversal<kGoal> cells(solid.tree.data(), {}, girth, packets);
  for (TreeLeaf cell{}; cells.next(beam, probes, cell);) march.through(cell);
}

/// `girth` is needed only for Goal::first_touch.
template <Goal kGoal, class Rays>
void trace_objects(const View& view, const Rays rays, PacketList packets, Hits* hits,
                   TraceScratch& scratch, const Girth& girth = {}) {
  const std::vector<TreeNode>& tree = view.world->tree;
  if (tree.empty() || packets.empty()) return;
  if constexpr (kGoal != Goal::first_touch && !std::is_same_v<Rays, CameraRays>) {
    if (view.scattered) {
      ScatteredRays<kGoal> scattered(view, scratch.scattered, scratch.march);
      scattered.add(rays, packets, hits);
      return scattered.trace();
    }
  }
  const Vec3f shift = -convert<float>(view.eye);
  // A turned object's widened box reaches √3 times as far along the world's axes.
  const Girth outer{girth.apex, girth.radius * 1.8F, girth.slope * 1.8F};
  const Beam beam(rays, packets);
  if (!beam.may_hit(outer.widen<kGoal>({tree[0].box.low + shift, tree[0].box.high + shift})))
    return;
  const Probes<Rays> probes = make_probes(rays, packets, scratch.world_inverses);
  Traversal<kGoal> objects(tree.data(), shift, outer, packets);
  for (TreeLeaf leaf{}; objects.next(beam, probes, leaf);)
    trace_object<kGoal>(view, leaf, probes, hits, scratch, girth);
}

/// Shortens each ray to its nearest hit. Only `near_objects`, a part of `packets`, can meet an
/// object. Every lane must be finite, also where it holds no ray.
template <class Rays>
void trace_nearest(const View& view, const Rays rays, PacketList packets, PacketList near_objects,
                   Hits& hits, TraceScratch& scratch) {
  for (const int packet : packets) hits.thing[packet] = kNothing;
  trace_planes<Goal::nearest_hit>(view, rays, packets, &hits);
  trace_objects<Goal::nearest_hit>(view, rays, near_objects, &hits, scratch);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
