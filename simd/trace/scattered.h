// Traces rays that have little in common. At each node of a tree, a list of rays is filtered into
// one for each child, so a cell is marched with full packets of just the rays that meet it.
#pragma once

#include <bit>

#include "simd/numbers/compress.h"
#include "simd/numbers/quads.h"
#include "simd/trace/columns.h"
#include "simd/trace/march.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Streams that are traced together. The more rays, the more of them meet in a cell.
constexpr int kWaveStreams = 16;
constexpr int kWaveRays = kWaveStreams * kStreamRays;

/// Rays as records, which are cheap to fetch in any order. A ray is named by its record's offset.
struct RayRecords {
  static constexpr int kSize = 12;
  // Three quads: the origin and start, the inverse direction and reach, the direction and
  // tolerance.
  static constexpr int kOrigin = 0, kInverse = 4, kReach = 7, kDirection = 8;
  /// A stopped ray, which fills the last packet of a list.
  static constexpr int32_t kNobody = kWaveRays * kSize;

  alignas(64) std::array<float, kNobody + kSize> floats;

  HWY_INLINE Quad read(int quad, const int32_t* rays) const { return gather4(&floats[quad], rays); }
  HWY_INLINE void write(const int32_t* rays, const Quad& origin, const Quad& inverse,
                        const Quad& direction) {
    scatter4(origin, &floats[kOrigin], rays);
    scatter4(inverse, &floats[kInverse], rays);
    scatter4(direction, &floats[kDirection], rays);
  }
};

/// Rays by name. There is room for a packet past the end.
struct RayList {
  int32_t* rays;
  int count = 0;

  HWY_INLINE void append(Int names, Mask lanes) { count += compress(names, lanes, rays + count); }
  HWY_INLINE Int packet_at(int first) const { return hn::LoadU(IntTag{}, rays + first); }
  HWY_INLINE void close() const {
    hn::StoreU(Int(RayRecords::kNobody).raw, IntTag{}, rays + count);
  }
  /// An empty list in the room after this one.
  HWY_INLINE RayList next() const { return {rays + count + kLanes}; }
};

struct ScatteredScratch {
  RayRecords world, local;
  std::array<int32_t, size_t{2 * TreeNode::kMaxDepth + 4} * (kWaveRays + kLanes)> lists;
  // The packets that are marched.
  PerPacket<Float3> origins, directions, inverses;
  PerPacket<Float> starts, reach, tolerances;
  Hits hits;
};

/// Yields the leaves of a tree, each with the rays that meet it. It uses up its list.
class ListTraversal {
 public:
  HWY_INLINE ListTraversal(const TreeNode* tree, const Vec3f& shift, const RayRecords& records,
                           RayList list)
      : tree_(tree), shift_(shift), records_(records) {
    stack_[0] = {0, list};
  }

  struct Visit {
    uint32_t node;
    RayList list;
  };

  HWY_INLINE bool next(Visit& visit) {
    while (size_ > 0) {
      visit = stack_[--size_];
      if (visit.list.count == 0) continue;
      visit.list.close();
      if (tree_[visit.node].axis == TreeNode::kLeaf) return true;
      split(visit);
    }
    return false;
  }

 private:
  /// The farther child's list takes the place of the parent's. The first ray says which that is.
  HWY_INLINE void split(const Visit& parent) {
    const TreeNode& node = tree_[parent.node];
    const bool ascends =
        records_.floats[parent.list.rays[0] + RayRecords::kInverse + node.axis] > 0;
    Visit near{ascends ? parent.node + 1 : node.index, parent.list.next()};
    Visit far{ascends ? node.index : parent.node + 1, {parent.list.rays}};
    const Bounds near_box{tree_[near.node].box.low + shift_, tree_[near.node].box.high + shift_};
    const Bounds far_box{tree_[far.node].box.low + shift_, tree_[far.node].box.high + shift_};
    for (int first = 0; first < parent.list.count; first += kLanes) {
      const Int names = parent.list.packet_at(first);
      const auto [origin, start] = records_.read(RayRecords::kOrigin, parent.list.rays + first);
      const auto [inverse, reach] = records_.read(RayRecords::kInverse, parent.list.rays + first);
      near.list.append(names, pass_through(near_box, origin, inverse, start, reach).passes);
      far.list.append(names, pass_through(far_box, origin, inverse, start, reach).passes);
    }
    stack_[size_++] = far;
    stack_[size_++] = near;
  }

  const TreeNode* tree_;
  Vec3f shift_;
  const RayRecords& records_;
  std::array<Visit, TreeNode::kMaxDepth + 2> stack_;
  int size_ = 1;
};

/// Does for up to kWaveStreams streams at once what trace_objects does for one.
template <Goal kGoal> class ScatteredRays {
 public:
  /// The world must have objects.
  HWY_INLINE ScatteredRays(const View& view, ScatteredScratch& scratch, MarchScratch& marching)
      : view_(view),
        shift_(-convert<float>(view.eye)),
        scratch_(scratch),
        marching_(marching),
        list_{scratch.lists.data()} {
    constexpr std::array<float, RayRecords::kSize> kStoppedRay{0, 0,        0, 0, 1, 1,
                                                               1, kStopped, 1, 1, 1, 0};
    std::ranges::copy(kStoppedRay, &scratch.world.floats[RayRecords::kNobody]);
    std::ranges::copy(kStoppedRay, &scratch.local.floats[RayRecords::kNobody]);
  }

  /// `hits` is needed only for Goal::nearest_hit.
  template <class Rays> void add(const Rays rays, PacketList packets, Hits* hits) {
    const Bounds& root = view_.world->tree[0].box;
    const Bounds box{root.low + shift_, root.high + shift_};
    const Int first_names =
        (Int(hn::Iota(IntTag{}, 0)) + stream_count_ * kStreamRays) * RayRecords::kSize;
    RayList list = list_;
    for (const int packet : packets) {
      const Float3 inverse = Reciprocal{}(rays.direction[packet]);
      const Mask passes =
          pass_through(box, rays.origin[packet], inverse, rays.start[packet], rays.reach[packet])
              .passes;
      if (!any(passes)) continue;
      const Int names = first_names + packet * kLanes * RayRecords::kSize;
      scratch_.world.write(to_array(names).data(), {rays.origin[packet], rays.start[packet]},
                           {inverse, rays.reach[packet]},
                           {rays.direction[packet], rays.tolerance[packet]});
      list.append(names, passes);
    }
    list_ = list;
    streams_[stream_count_++] = {rays.reach, hits};
  }

  HWY_NOINLINE void trace() {
    const TreeNode* tree = view_.world->tree.data();
    ListTraversal objects(tree, shift_, scratch_.world, list_);
    for (ListTraversal::Visit leaf{}; objects.next(leaf);)
      trace_object(tree[leaf.node].index, leaf.list);
  }

 private:
  void trace_object(uint32_t index, RayList list) {
    const Object& object = view_.world->objects[index];
    const Affine to_object = to_object_space(object.placement, view_.eye);
    const Quarry quarry = quarry_of(*view_.world, index, to_object, &scratch_.hits);
    for (int first = 0; first < list.count; first += kLanes) {
      const int32_t* rays = list.rays + first;
      Quad origin = scratch_.world.read(RayRecords::kOrigin, rays);
      Quad inverse = scratch_.world.read(RayRecords::kInverse, rays);
      Quad direction = scratch_.world.read(RayRecords::kDirection, rays);
      origin.xyz = to_object(origin.xyz);
      if (object.placement.turned) {
        direction.xyz = to_object.linear(direction.xyz);
        inverse.xyz = Reciprocal{}(direction.xyz);
      }
      scratch_.local.write(rays, origin, inverse, direction);
    }
    trace_cells(quarry, list);
  }

  void trace_cells(const Quarry& quarry, RayList list) {
    ScatteredScratch& room = scratch_;
    const FreeRays rays{{room.origins.data()},
                        {room.tolerances.data()},
                        {room.directions.data()},
                        {room.starts.data()},
                        room.reach.data()};
    March<kGoal, FreeRays> march(view_, quarry, {rays, {room.inverses.data()}}, marching_);
    ListTraversal cells(quarry.solid.tree.data(), {}, room.local, list);
    for (ListTraversal::Visit leaf{}; cells.next(leaf);) {
      const TreeNode& cell = quarry.solid.tree[leaf.node];
      for (int first = 0; first < leaf.list.count; first += kStreamRays) {
        const int packets = (std::min(leaf.list.count - first, kStreamRays) + kLanes - 1) / kLanes;
        fill_packets(leaf.list.rays + first, packets);
        march.through({cell.index, cell.box, PacketList(kAllPackets).first(packets)});
        report_hits(leaf.list.rays + first, packets, quarry.thing,
                    static_cast<int32_t>(cell.index));
      }
    }
  }

  HWY_INLINE void fill_packets(const int32_t* rays, int packets) {
    ScatteredScratch& room = scratch_;
    const auto unpack = [&](int quad, Float3& xyz, Float& w) HWY_ATTR {
      const Quad values = room.local.read(quad, rays);
      xyz = values.xyz;
      w = values.w;
    };
    for (int packet = 0; packet < packets; ++packet, rays += kLanes) {
      unpack(RayRecords::kOrigin, room.origins[packet], room.starts[packet]);
      unpack(RayRecords::kInverse, room.inverses[packet], room.reach[packet]);
      unpack(RayRecords::kDirection, room.directions[packet], room.tolerances[packet]);
      room.hits.thing[packet] = kNothing;
    }
  }

  HWY_INLINE void report_hits(const int32_t* rays, int packets, int32_t thing, int32_t cell) {
    for (int packet = 0; packet < packets; ++packet, rays += kLanes) {
      const Mask hit = kGoal == Goal::any_hit
                           ? equal(scratch_.reach[packet], kStopped) &
                                 (Int(hn::LoadU(IntTag{}, rays)) < RayRecords::kNobody)
                           : scratch_.hits.thing[packet] < kNothing;
      for_lanes(hit, [&](int lane) HWY_ATTR {
        report(rays[lane], lane_of<float>(scratch_.reach.data(), packet * kLanes + lane), thing,
               cell);
      });
    }
  }

  HWY_INLINE void report(int32_t name, float found, int32_t thing, int32_t cell) {
    const unsigned ray = static_cast<unsigned>(name) / RayRecords::kSize;
    const Stream& stream = streams_[ray / kStreamRays];
    auto& reach = lane_of<float>(stream.reach, ray % kStreamRays);
    if constexpr (kGoal == Goal::nearest_hit) {
      auto& best_thing = lane_of<int32_t>(stream.hits->thing.data(), ray % kStreamRays);
      auto& best_cell = lane_of<int32_t>(stream.hits->cell.data(), ray % kStreamRays);
      if (found == reach && std::pair(thing, cell) > std::pair(best_thing, best_cell)) return;
      best_thing = thing;
      best_cell = cell;
    }
    reach = scratch_.world.floats[name + RayRecords::kReach] =
        scratch_.local.floats[name + RayRecords::kReach] = found;
  }

  struct Stream {
    Float* reach;
    Hits* hits;
  };

  const View& view_;
  Vec3f shift_;
  ScatteredScratch& scratch_;
  MarchScratch& marching_;
  RayList list_;
  std::array<Stream, kWaveStreams> streams_;
  int stream_count_ = 0;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
