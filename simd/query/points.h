// Evaluates the whole scene's field at a caller's points. The world must be one built without
// pruning.
#pragma once

#include "simd/data/query.h"
#include "simd/trace/columns.h"
#include "simd/trace/interpreter.h"
#include "simd/trace/planes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// T is Float for the distance alone, or Dual for its gradient too.
template <class T> HWY_INLINE Vec3<T> argument(const Float3& p) {
  if constexpr (std::is_same_v<T, Dual>) {
    return variable(p);
  } else {
    return p;
  }
}

using raylane::plain;

HWY_INLINE Dual select(Mask mask, const Dual& yes, const Dual& no) {
  return {select(mask, yes.value, no.value), select(mask, yes.slope, no.slope)};
}

/// Finds the least field of all things at each point. It walks the tree of objects with a list of
/// the packets that a box may still lower, so the order of visits changes no result.
template <class T> class LeastField {
 public:
  HWY_INLINE LeastField(const World& world, const PerPacket<Float3>& points, PerPacket<T>& fields,
                        Registers<T>& registers)
      : world_(world), points_(points), fields_(fields), registers_(registers) {}

  /// Lowers each of the fields.
  void find(PacketList packets) {
    registers_.tolerances.fill(0.0F);
    for (const Plane& plane : world_.planes) {
      const HalfSpace behind = seen_from(plane, {});
      for (const int packet : packets)
        fields_[packet] = min(fields_[packet], behind(argument<T>(points_[packet])));
    }
    owners_.fill(-1);
    PerPacket<uint16_t> list;
    std::ranges::copy(packets, list.begin());
    if (!world_.tree.empty()) visit(0, std::span(list).first(packets.size()));
  }

 private:
  HWY_INLINE Float square_distance(const Bounds& box, int packet) const {
    const Float3 beyond =
        max(max(points_[packet] - box.high, broadcast(box.low) - points_[packet]), 0.0F);
    return dot(beyond, beyond);
  }

  /// Reorders the packets. The tree is balanced, so this recurses at most 24 deep.
  void visit(uint32_t index, std::span<uint16_t> packets) {
    const TreeNode& node = world_.tree[index];
    const float per_field = 1.01F / world_.least_slope;  // with room for rounding
    size_t count = 0;
    for (uint16_t& packet : packets) {
      const Float reach = max(plain(fields_[packet]), 0.0F) * per_field;
      if (any(square_distance(node.box, packet) <= reach * reach))
        std::swap(packet, packets[count++]);
    }
    if (count == 0) return;
    packets = packets.first(count);
    if (node.axis == TreeNode::kLeaf) return evaluate(node.index, packets);
    const auto distance_to = [&](uint32_t child) HWY_ATTR {
      return lowest_lane(square_distance(world_.tree[child].box, packets[0]));
    };
    const bool lower_first = distance_to(index + 1) <= distance_to(node.index);
    visit(lower_first ? index + 1 : node.index, packets);
    visit(lower_first ? node.index : index + 1, packets);
  }

  HWY_NOINLINE void evaluate(uint32_t number, PacketList packets) {
    const Object& object = world_.objects[number];
    const Solid& solid = *object.solid;
    const Affine to_object = to_object_space(object.placement, {});
    const Int owner = static_cast<int32_t>(number);
    for (size_t first = 0; first < packets.size(); first += Registers<T>::kPackets) {
      const int count = std::min<int>(packets.size() - first, Registers<T>::kPackets);
      for (int i = 0; i < count; ++i)
        registers_.points[0][i] = to_object(argument<T>(points_[packets[first + i]]));
      run(solid, program_of(solid, solid.cells[0]), registers_, count);
      for (int i = 0; i < count; ++i) {
        const int packet = packets[first + i];
        const T field = registers_.distances[0][i] * solid.cells[0].pace;
        // A tie goes to the lower number, which matters to the gradient.
        const Float least = plain(fields_[packet]);
        const Mask lowers =
            (plain(field) < least) | (equal(plain(field), least) & (owner < owners_[packet]));
        owners_[packet] = select(lowers, owner, owners_[packet]);
        fields_[packet] = select(lowers, field, fields_[packet]);
      }
    }
  }

  const World& world_;
  const PerPacket<Float3>& points_;
  PerPacket<T>& fields_;
  Registers<T>& registers_;
  PerPacket<Int> owners_;  ///< the object of each field, or −1
};

template <class T>
void query_points(const World& world, const PointQuery& query, const T& nothing,
                  Registers<T>& registers) {
  const auto count = static_cast<int>(query.indices.size());
  const int packets = (count + kLanes - 1) / kLanes;
  const auto unit = static_cast<float>(world.unit);
  PerPacket<Float3> points;
  PerPacket<Float> factors;  // the unit, or NaN for a point that is not finite
  PerPacket<T> fields;
  for (int i = 0; i < packets * kLanes; ++i)
    set_ray(points, i, query.points + size_t{3} * query.indices[std::min(i, count - 1)]);
  for (int packet = 0; packet < packets; ++packet) {
    const Float3 point = points[packet] * (1 / unit);
    const Mask valid = length(point) < kFar;
    points[packet] = select(valid, point, broadcast({}));
    factors[packet] = select(valid, Float(unit), Float(std::numeric_limits<float>::quiet_NaN()));
    fields[packet] = nothing;
  }
  LeastField<T>(world, points, fields, registers).find(PacketList(kAllPackets).first(packets));
  for (int i = 0; i < count; ++i) {
    const size_t point = query.indices[i];
    const float factor = get_ray(factors, i);
    query.distances[point] = get_ray(fields, i) * factor;
    if constexpr (std::is_same_v<T, Dual>) {
      for (int axis = 0; axis < 3; ++axis)
        query.gradients[3 * point + axis] = get_ray(fields, i, 1 + axis) * (factor / unit);
    }
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
