// Rays leave a march one by one. Where a step is dear, those that are left close ranks, so that few
// lanes idle.
#pragma once

#include "simd/numbers/compress.h"
#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Up to a stream's worth of rays with no gaps between them. A Record, which is made of Floats and
/// Ints, holds all that a packet needs to march on in other lanes.
template <class Record> class Ranks {
 public:
  HWY_INLINE int packet_count() const { return (count_ + kLanes - 1) / kLanes; }

  /// Starts again, and returns how many rays there were. Each packet can still be read until it is
  /// added again, in order.
  HWY_INLINE int clear() { return std::exchange(count_, 0); }

  HWY_INLINE void add(const Record& record, Mask lanes) {
    const auto numbers = std::bit_cast<Numbers<Record>>(record);
    const Compression compress(lanes);
    const int end = count_;
    for (int i = 0; i < kFloatsIn<Record>; ++i) compress(numbers[i], &columns_[i][end]);
    count_ = end + compress.count();
  }

  /// Fills the idle lanes of the last packet.
  HWY_INLINE void pad(const Record& filler) { store_at(count_, 0, filler); }

  // A whole record, or the part of it that lies `offset` bytes in.
  template <class T = Record> HWY_INLINE T read(int packet, size_t offset = 0) const {
    Numbers<T> numbers;
    for (int i = 0; i < kFloatsIn<T>; ++i)
      numbers[i] = hn::LoadU(IntTag{}, &columns_[offset / sizeof(Int) + i][packet * kLanes]);
    return std::bit_cast<T>(numbers);
  }
  template <class T> HWY_INLINE void write(int packet, const T& value, size_t offset = 0) {
    store_at(packet * kLanes, offset, value);
  }

 private:
  template <class T> using Numbers = std::array<Int, kFloatsIn<T>>;

  template <class T> HWY_INLINE void store_at(int row, size_t offset, const T& value) {
    const auto numbers = std::bit_cast<Numbers<T>>(value);
    for (int i = 0; i < kFloatsIn<T>; ++i)
      hn::StoreU(numbers[i].raw, IntTag{}, &columns_[offset / sizeof(Int) + i][row]);
  }

  /// A store may reach a whole vector past the last ray.
  static constexpr int kRows = kStreamRays + 16;

  alignas(64) std::array<std::array<int32_t, kRows>, kFloatsIn<Record>> columns_;
  int count_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
