// Finds what a stream of rays hits: planes, then the tree of objects, then each object's cells.
#pragma once

#include "simd/trace/march.h"
#include "simd/trace/planes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct TraceScratch {
  PerPacket<Probe> world_probes, object_probes;
  MarchScratch march;
};

template <Goal kGoal>
void trace_object(const View& view, const Traversal::Leaf& leaf, Stream& stream,
                  TraceScratch& scratch) {
  const Object& object = view.world->objects[leaf.index];
  const Solid& solid = *object.solid;
  const Affine to_object = to_object_space(object.placement, view.eye);

  PerPacket<uint16_t> near_object;
  size_t count = 0;
  for (const uint16_t packet : leaf.packets) {
    const RayPacket& ray = stream.rays[packet];
    near_object[count] = packet;
    count +=
        any(pass_through(leaf.box, scratch.world_probes[packet]).begins_within(ray.reach)) ? 1 : 0;
  }
  if (count == 0) return;
  const PacketList packets(near_object.data(), count);
  for (const int packet : packets) {
    const RayPacket& ray = stream.rays[packet];
    scratch.object_probes[packet] =
        make_probe(to_object(ray.origin), to_object.linear(ray.direction));
  }

  const auto thing = static_cast<int32_t>(view.world->planes.size() + leaf.index);
  March<kGoal> march(view, solid, thing, rounding_noise(solid, to_object), scratch.object_probes,
                     stream, scratch.march);
  if (solid.tree.size() == 1) return march.through({0, solid.tree[0].box, packets});
  const Beam beam(scratch.object_probes, stream, packets);
  Traversal cells(solid.tree.data(), {}, packets);
  for (Traversal::Leaf cell{}; cells.next(beam, scratch.object_probes, stream, cell);)
    march.through(cell);
}

/// Shortens each ray to its nearest hit, or for Goal::any_hit stops it if it has one.
/// Every lane of the listed packets must be finite, also where it holds no ray.
template <Goal kGoal>
void trace(const View& view, Stream& stream, PacketList packets, TraceScratch& scratch) {
  if (Tally* tally = scratch.march.counter.tally) {
    for (const int packet : packets) tally->rays += count_true(stream.rays[packet].reach >= 0.0F);
  }
  if constexpr (kGoal == Goal::nearest_hit) {
    for (const int packet : packets) stream.hits[packet] = {kNothing, 0};
  }
  trace_planes<kGoal>(view, stream, packets);

  const std::vector<TreeNode>& tree = view.world->tree;
  if (tree.empty() || packets.empty()) return;
  const Vec3f shift = -convert<float>(view.eye);
  const Beam beam(stream.rays, stream, packets);
  if (!beam.may_hit({tree[0].box.low + shift, tree[0].box.high + shift})) return;
  for (const int packet : packets) {
    scratch.world_probes[packet] =
        make_probe(stream.rays[packet].origin, stream.rays[packet].direction);
  }
  Traversal objects(tree.data(), shift, packets);
  for (Traversal::Leaf leaf{}; objects.next(beam, scratch.world_probes, stream, leaf);) {
    trace_object<kGoal>(view, leaf, stream, scratch);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
