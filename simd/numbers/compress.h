// Packs some lanes of a vector to the front of an array.
#pragma once

#include <bit>

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Writes a whole vector, whose first count() lanes are the chosen ones.
class Compression {
 public:
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET <= HWY_AVX3
  HWY_INLINE explicit Compression(Mask lanes) : lanes_(lanes) {}
  HWY_INLINE int count() const { return count_true(lanes_); }
  HWY_INLINE void operator()(Int values, int32_t* to) const {
    hn::StoreU(hn::Compress(values.raw, hn::RebindMask(IntTag{}, lanes_.raw)), IntTag{}, to);
  }

 private:
  Mask lanes_;
#else
  HWY_INLINE explicit Compression(Mask lanes) : lanes_(to_bits(lanes)) {}
  HWY_INLINE int count() const { return std::popcount(lanes_); }
  HWY_INLINE void operator()(Int values, int32_t* to) const {
    const IntTag tag;
    hn::StoreU(hn::TableLookupLanes(values.raw, hn::SetTableIndices(tag, kSetLanes[lanes_].data())),
               tag, to);
  }

 private:
  /// Highway 1.0 has such a table too, but GCC copies that one to the stack at every call.
  alignas(64) static constexpr auto kSetLanes = [] {
    std::array<std::array<int32_t, kLanes>, 1 << kLanes> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
      for (unsigned rest = mask, place = 0; rest != 0; rest &= rest - 1)
        table[mask][place++] = std::countr_zero(rest);
    }
    return table;
  }();

  unsigned lanes_;
#endif
};

/// Returns how many lanes count.
HWY_INLINE int compress(Int values, Mask lanes, int32_t* to) {
  const Compression compression(lanes);
  compression(values, to);
  return compression.count();
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
