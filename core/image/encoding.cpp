#include "core/image/encoding.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace raylane {
namespace {

/// Exact rounding without a power for each value. Positive floats order as their bits do, and the
/// top bits pick a bucket so narrow that at most one level begins inside it.
class ByteTable {
 public:
  explicit ByteTable(Encoding encoding) {
    uint32_t level = 0;
    const auto start_of_next = [&] {
      const double start = decode((level + 0.5) / 255, encoding);
      const auto rounded = static_cast<float>(start);
      return std::bit_cast<int32_t>(rounded) + (rounded < start ? 1 : 0);
    };
    int32_t next = start_of_next();
    for (size_t bucket = 0; bucket < entries_.size(); ++bucket) {
      const int32_t first = kLowest + static_cast<int32_t>(bucket << kShift);
      for (; next <= first; next = start_of_next()) ++level;
      // Adding a value's low bits to this carries into the level just where the next one begins.
      entries_[bucket] =
          (level << kShift) + static_cast<uint32_t>(std::max(0, (1 << kShift) - (next - first)));
    }
  }

  uint8_t operator()(float linear) const {
    const auto bits = static_cast<uint32_t>(std::bit_cast<int32_t>(linear > 0 ? linear : 0.0F));
    const uint32_t offset = std::clamp<uint32_t>(bits, kLowest, kOne) - kLowest;
    return static_cast<uint8_t>((entries_[offset >> kShift] + (offset & ((1 << kShift) - 1))) >>
                                kShift);
  }

 private:
  static constexpr int32_t kLowest = std::bit_cast<int32_t>(0x1p-13F);  // rounds to level 0
  static constexpr int32_t kOne = std::bit_cast<int32_t>(1.0F);
  static constexpr int kShift = 15;

  std::array<uint32_t, ((kOne - kLowest) >> kShift) + 1> entries_{};
};

}  // namespace

double decode(double stored, Encoding encoding) {
  if (encoding == Encoding::linear) return stored;
  return stored <= 0.04045 ? stored / 12.92 : std::pow((stored + 0.055) / 1.055, 2.4);
}

void encode_bytes(std::span<const float> linear, Encoding encoding, uint8_t* bytes) {
  static const ByteTable curved(Encoding::srgb);
  static const ByteTable straight(Encoding::linear);
  const ByteTable& table = encoding == Encoding::srgb ? curved : straight;
  for (const float value : linear) *bytes++ = table(value);
}

}  // namespace raylane
