// Rays leave a march one by one. Where a step is dear, those that are left close ranks after each,
// so that few lanes idle.
#pragma once

#include "simd/numbers/compress.h"
#include "simd/trace/step.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// All that a ray needs to march on in another lane.
struct Runner {
  Course course;
  Float3 origin, direction;
  Int home;  ///< the number of its walk, times kLanes, plus its lane there
};

class Pack {
 public:
  HWY_INLINE int packet_count() const { return (count_ + kLanes - 1) / kLanes; }

  /// Starts again, and returns how many rays there were. Each packet can still be read until it is
  /// added again, in order.
  HWY_INLINE int clear() { return std::exchange(count_, 0); }

  HWY_INLINE void add(const Runner& runner, Mask lanes) {
    const auto fields = std::bit_cast<Fields>(runner);
    const Compression compress(lanes);
    for (int field = 0; field < kFields; ++field) compress(fields[field], &planes_[field][count_]);
    count_ += compress.count();
  }

  HWY_INLINE Runner operator[](int packet) const {
    Fields fields;
    for (int field = 0; field < kFields; ++field)
      fields[field] = hn::LoadU(IntTag{}, &planes_[field][packet * kLanes]);
    return std::bit_cast<Runner>(fields);
  }

 private:
  static constexpr int kFields = kFloatsIn<Runner>;
  using Fields = std::array<Int, kFields>;

  alignas(Int)
      std::array<std::array<int32_t, size_t{kMaxPacketsInFlight + 1} * kLanes>, kFields> planes_;
  int count_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
