// Walks a tree of boxes with a whole stream. This only ever skips work that would find nothing,
// so a ray's result does not depend on the company that it travels in.
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// One over each component, kept finite, for the price of one division.
struct Reciprocal {
  static HWY_INLINE Float nonzero(Float x) { return select(abs(x) < 1e-12F, Float(1e-12F), x); }
  HWY_INLINE Float3 operator()(const Float3& v) const {
    const Float3 a{nonzero(v.x), nonzero(v.y), nonzero(v.z)};
    const Float3 others{a.y * a.z, a.x * a.z, a.x * a.y};
    return others * (1.0F / (a.x * others.x));
  }
};

/// The stretch of each ray that lies in a box.
struct Passage {
  Float enter, exit;
  Mask passes;  ///< within the ray's reach
  Float face;   ///< where its line enters, even if the ray starts later
};

HWY_INLINE Passage pass_through(const Bounds& box, const Float3& origin,
                                const Float3& inverse_direction, Float start, Float reach) {
  const Float3 to_low = (broadcast(box.low) - origin) * inverse_direction;
  const Float3 to_high = (broadcast(box.high) - origin) * inverse_direction;
  const Float face = largest(min(to_low, to_high));
  const Float enter = max(face, start);
  const Float exit = smallest(max(to_low, to_high));
  return {enter, exit, enter <= min(exit, reach), face};
}

/// Rays that are ready to be tested against boxes.
template <class Rays> struct Probes {
  Rays rays;
  decltype(Rays::direction) inverse_direction;

  HWY_INLINE Passage through(const Bounds& box, int packet) const {
    return pass_through(box, rays.origin[packet], inverse_direction[packet], rays.start[packet],
                        rays.reach[packet]);
  }
};

template <class Rays>
HWY_INLINE Probes<Rays> make_probes(const Rays& rays, PacketList packets, PerPacket<Float3>& room) {
  return {rays, rays.direction.map(Reciprocal{}, packets, room)};
}

template <class Vectors> HWY_INLINE Bounds bounds_of(const Vectors& vectors, PacketList packets) {
  Float3 low = vectors[packets[0]];
  Float3 high = low;
  for (const int packet : Vectors::distinct(packets)) {
    low = min(low, vectors[packet]);
    high = max(high, vectors[packet]);
  }
  return {{lowest_lane(low.x), lowest_lane(low.y), lowest_lane(low.z)},
          {highest_lane(high.x), highest_lane(high.y), highest_lane(high.z)}};
}

/// Bounds on all rays of a stream. One scalar test against it spares a test of each packet.
class Beam {
 public:
  template <class Rays>
  HWY_INLINE Beam(const Rays& rays, PacketList packets)
      : origins_(bounds_of(rays.origin, packets)) {
    Float start = kFar;
    Float reach = 0.0F;
    for (const int packet : packets) {
      start = min(start, rays.start[packet]);
      reach = max(reach, rays.reach[packet]);
    }
    start_ = lowest_lane(start);
    reach_ = highest_lane(reach);
    const Bounds directions = bounds_of(rays.direction, packets);
    for (int axis = 0; axis < 3; ++axis) {
      // The margin covers the rounding of the packets' own tests.
      const float low = directions.low[axis] - 1e-6F;
      const float high = directions.high[axis] + 1e-6F;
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
    float enter = start_;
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
  float start_, reach_;
};

/// A cone meets a box only if its axis meets the box widened by the cone's radius there.
struct Girth {
  Vec3f apex{};
  float radius = 0, slope = 0;

  template <Goal kGoal> HWY_INLINE Bounds widen(const Bounds& box) const {
    if constexpr (kGoal != Goal::first_touch) return box;
    const float margin = radius + slope * length(max(abs(box.low - apex), abs(box.high - apex)));
    return {box.low - Vec3f{margin, margin, margin}, box.high + Vec3f{margin, margin, margin}};
  }
};

struct TreeLeaf {
  uint32_t index;
  Bounds box;
  PacketList packets;
};

/// Yields, near to far, the leaves that a stream may hit. It keeps a range of the packet list and
/// trims it from both ends, so a box that most packets hit costs two tests.
template <Goal kGoal> class Traversal {
 public:
  /// Boxes are moved by `shift` into the space of the probes.
  HWY_INLINE Traversal(const TreeNode* tree, const Vec3f& shift, const Girth& girth,
                       PacketList packets)
      : tree_(tree), shift_(shift), girth_(girth), packets_(packets.data()) {
    stack_[0] = {0, 0, static_cast<uint16_t>(packets.size())};
  }

  template <class Rays>
  HWY_INLINE bool next(const Beam& beam, const Probes<Rays>& probes, TreeLeaf& leaf) {
    while (size_ > 0) {
      auto [index, begin, end] = stack_[--size_];
      const TreeNode& node = tree_[index];
      const Bounds box = girth_.widen<kGoal>({node.box.low + shift_, node.box.high + shift_});
      if (!beam.may_hit(box)) continue;
      if (node.axis == TreeNode::kLeaf) {
        leaf = {node.index, box, {packets_ + begin, packets_ + end}};
        return true;
      }
      while (begin < end && !any(probes.through(box, packets_[begin]).passes)) ++begin;
      if (begin == end) continue;
      while (end - 1 > begin && !any(probes.through(box, packets_[end - 1]).passes)) --end;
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

  const TreeNode* tree_;
  Vec3f shift_;
  Girth girth_;
  const uint16_t* packets_;
  std::array<Pending, TreeNode::kMaxDepth + 2> stack_;
  int size_ = 1;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
