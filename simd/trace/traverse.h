// Walks a tree of boxes with a whole stream. This only ever skips work that would find nothing,
// so a ray's result does not depend on the company that it travels in.
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A packet's rays in the space of a tree.
struct Probe {
  Float3 origin, direction, inverse_direction;
};

HWY_INLINE Float safe_inverse(Float x) { return 1.0F / select(abs(x) < 1e-18F, Float(1e-18F), x); }

HWY_INLINE Probe make_probe(const Float3& origin, const Float3& d) {
  return {origin, d, {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)}};
}

/// The stretch of each ray that lies in a box.
struct Passage {
  Float enter, exit;

  HWY_INLINE Mask begins_within(Float reach) const { return enter <= min(exit, reach); }
};

HWY_INLINE Passage pass_through(const Bounds& box, const Probe& probe) {
  const Float3 to_low = (broadcast(box.low) - probe.origin) * probe.inverse_direction;
  const Float3 to_high = (broadcast(box.high) - probe.origin) * probe.inverse_direction;
  return {max(largest(min(to_low, to_high)), 0.0F), smallest(max(to_low, to_high))};
}

/// Bounds on all rays of a stream. One scalar test against it spares a test of each packet.
class Beam {
 public:
  /// `rays` holds an origin and a direction for each packet.
  template <class Rays>
  HWY_INLINE Beam(const Rays& rays, const Stream& stream, PacketList packets) {
    const Float3 far{kFar, kFar, kFar};
    Float3 origin_low = far, origin_high = -far, direction_low = far, direction_high = -far;
    Float reach = 0.0F;
    for (const int packet : packets) {
      const auto& ray = rays[packet];
      origin_low = min(origin_low, ray.origin);
      origin_high = max(origin_high, ray.origin);
      direction_low = min(direction_low, ray.direction);
      direction_high = max(direction_high, ray.direction);
      reach = max(reach, stream.rays[packet].reach);
    }
    reach_ = highest_lane(reach);
    for (int axis = 0; axis < 3; ++axis) {
      origins_.low[axis] = lowest_lane(origin_low[axis]);
      origins_.high[axis] = highest_lane(origin_high[axis]);
      // The margin covers the rounding of the packets' own tests.
      const float low = lowest_lane(direction_low[axis]) - 1e-6F;
      const float high = highest_lane(direction_high[axis]) + 1e-6F;
      inverse_.low[axis] = 1 / (low == 0 ? -1e-6F : low);
      inverse_.high[axis] = 1 / (high == 0 ? 1e-6F : high);
      ascends_[axis] = low + high > 0;
    }
  }

  HWY_INLINE bool ascends(uint32_t axis) const { return ascends_[axis]; }

  /// At distance t the rays lie between low + t·lowest direction and high + t·highest direction.
  /// Each face of the box thus bounds t from one side.
  HWY_INLINE bool may_hit(const Bounds& box) const {
    const Vec3f top_meets = (box.low - origins_.high) * inverse_.high;
    const Vec3f bottom_meets = (box.high - origins_.low) * inverse_.low;
    float enter = 0;
    float exit = reach_;
    for (int axis = 0; axis < 3; ++axis) {
      const bool top_rises = inverse_.high[axis] > 0;
      const bool bottom_falls = inverse_.low[axis] < 0;
      enter =
          max(enter, max(top_rises ? top_meets[axis] : 0, bottom_falls ? bottom_meets[axis] : 0));
      exit = min(exit,
                 min(top_rises ? kFar : top_meets[axis], bottom_falls ? kFar : bottom_meets[axis]));
    }
    return enter <= exit;
  }

 private:
  Bounds origins_, inverse_;
  std::array<bool, 3> ascends_;
  float reach_;
};

/// Yields, near to far, the leaves that a stream may hit. It keeps a range of the packet list and
/// trims it from both ends, so a box that most packets hit costs two tests.
class Traversal {
 public:
  struct Leaf {
    uint32_t index;
    Bounds box;
    PacketList packets;
  };

  /// Boxes are moved by `shift` into the space of the probes.
  HWY_INLINE Traversal(const TreeNode* tree, const Vec3f& shift, PacketList packets)
      : tree_(tree), shift_(shift), packets_(packets.data()) {
    stack_[0] = {0, 0, static_cast<uint16_t>(packets.size())};
  }

  HWY_INLINE bool next(const Beam& beam, const PerPacket<Probe>& probes, const Stream& stream,
                       Leaf& leaf) {
    while (size_ > 0) {
      auto [index, begin, end] = stack_[--size_];
      const TreeNode& node = tree_[index];
      const Bounds box{node.box.low + shift_, node.box.high + shift_};
      if (!beam.may_hit(box)) continue;
      if (node.axis == TreeNode::kLeaf) {
        leaf = {node.index, box, {packets_ + begin, packets_ + end}};
        return true;
      }
      while (begin < end && misses(box, probes, stream, packets_[begin])) ++begin;
      if (begin == end) continue;
      while (end - 1 > begin && misses(box, probes, stream, packets_[end - 1])) --end;
      const bool lower_first = beam.ascends(node.axis);
      stack_[size_++] = {lower_first ? node.index : index + 1, begin, end};
      stack_[size_++] = {lower_first ? index + 1 : node.index, begin, end};
    }
    return false;
  }

 private:
  struct Pending {
    uint32_t index;
    uint16_t begin, end;
  };

  static HWY_INLINE bool misses(const Bounds& box, const PerPacket<Probe>& probes,
                                const Stream& stream, int packet) {
    return !any(pass_through(box, probes[packet]).begins_within(stream.rays[packet].reach));
  }

  const TreeNode* tree_;
  Vec3f shift_;
  const uint16_t* packets_;
  std::array<Pending, TreeNode::kMaxDepth + 2> stack_;
  int size_ = 1;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
