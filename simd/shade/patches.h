// Sorts the lanes of a stream into patches: all that hit one plane, one cell, or nothing. The work
// on a patch is the same in every lane.
#pragma once

#include <bit>

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct Patch {
  int32_t thing;
  const Object* object;  ///< null for a plane or a miss
  int32_t cell;
  int count;
  PerPacket<uint16_t> packets;
  PerPacket<Mask> lanes;  ///< of each of those packets
};

class Patches {
 public:
  HWY_INLINE Patches(const World& world, const Hits& hits, PacketList packets)
      : world_(world), hits_(hits), count_(static_cast<int>(packets.size())) {
    for (size_t i = 0; i < packets.size(); ++i) unsorted_[i] = {packets[i], kEveryLane};
  }

  HWY_INLINE bool next(Patch& patch) {
    if (count_ == 0) return false;
    const int lane = std::countr_zero(unsorted_[0].lanes);
    patch.thing = to_array(hits_.thing[unsorted_[0].packet])[lane];
    patch.cell = to_array(hits_.cell[unsorted_[0].packet])[lane];
    const size_t index = patch.thing - world_.planes.size();
    patch.object = index < world_.objects.size() ? &world_.objects[index] : nullptr;
    patch.object != nullptr ? collect<true>(patch) : collect<false>(patch);
    return true;
  }

 private:
  static constexpr uint16_t kEveryLane = (1U << kLanes) - 1;

  struct Unsorted {
    uint16_t packet;
    uint16_t lanes;  ///< a bit for each
  };

  template <bool kByCell> HWY_INLINE void collect(Patch& patch) {
    const Hits& hits = hits_;
    const Int thing = patch.thing;
    const Int cell = patch.cell;
    int found = 0;
    int left = 0;
    for (int i = 0, count = count_; i < count; ++i) {
      const auto [packet, unsorted] = unsorted_[i];
      Mask lanes = equal(hits.thing[packet], thing);
      if constexpr (kByCell) lanes = lanes & equal(hits.cell[packet], cell);
      const uint16_t bits = to_bits(lanes);
      if (bits != 0) {
        patch.packets[found] = packet;
        patch.lanes[found++] = lanes;
      }
      if (unsorted != bits) unsorted_[left++] = {packet, static_cast<uint16_t>(unsorted ^ bits)};
    }
    patch.count = found;
    count_ = left;
  }

  const World& world_;
  const Hits& hits_;
  PerPacket<Unsorted> unsorted_;
  int count_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
