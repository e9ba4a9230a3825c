#include "core/query/ray_order.h"

#include <array>
#include <numeric>

namespace raylane {
namespace {

constexpr int kBitsPerAxis = 5;
constexpr int kSide = 1 << kBitsPerAxis;

/// Each bit moved to three times its place.
constexpr std::array<uint16_t, kSide> kSpread = [] {
  std::array<uint16_t, kSide> spread{};
  for (int value = 0; value < kSide; ++value) {
    for (int bit = 0; bit < kBitsPerAxis; ++bit) spread[value] |= (value >> bit & 1) << (3 * bit);
  }
  return spread;
}();

/// Numbers a ray by where it comes nearest to the middle of a box, along a Z curve through the box.
class Binner {
 public:
  Binner(const float* origins, const float* directions, const Bounds& box)
      : origins_(origins),
        directions_(directions),
        center_((box.low + box.high) * 0.5F),
        scale_(kSide / largest(box.high - box.low)) {}

  uint16_t operator()(size_t ray) const {
    const Vec3f origin =
        Vec3f{origins_[3 * ray], origins_[3 * ray + 1], origins_[3 * ray + 2]} - center_;
    if (directions_ == nullptr) return bin_at(origin);
    const Vec3f direction{directions_[3 * ray], directions_[3 * ray + 1], directions_[3 * ray + 2]};
    return bin_at(
        mul_add(direction, max(-dot(origin, direction) / dot(direction, direction), 0.0F), origin));
  }

 private:
  uint16_t bin_at(const Vec3f& p) const {
    // The clamp also takes a NaN to 0.
    const auto bin = [&](float x) {
      return kSpread[static_cast<int>(clamp(x * scale_ + kSide / 2.0F, 0, kSide - 1))];
    };
    return static_cast<uint16_t>(bin(p.x) | bin(p.y) << 1 | bin(p.z) << 2);
  }

  const float *origins_, *directions_;
  Vec3f center_;
  float scale_;
};

}  // namespace

std::vector<uint32_t> coherent_order(const float* origins, const float* directions, uint32_t count,
                                     const Bounds& box) {
  constexpr uint32_t kProbes = 64;
  constexpr uint32_t kFewestWorthSorting = 4096;
  const Binner bin_of(origins, directions, box);
  std::vector<uint32_t> order(count);
  uint32_t jumps = 0;
  for (uint32_t probe = 0; probe < kProbes && count >= kFewestWorthSorting; ++probe) {
    const size_t ray = size_t{probe} * (count / kProbes);
    jumps += bin_of(ray) != bin_of(ray + 1) ? 1 : 0;
  }
  if (jumps < kProbes / 2) {
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  // A counting sort.
  std::vector<uint16_t> bins(count);
  std::vector<uint32_t> starts(size_t{kSide} * kSide * kSide);
  for (uint32_t ray = 0; ray < count; ++ray) bins[ray] = bin_of(ray);
  for (const uint16_t bin : bins) ++starts[bin];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (uint32_t ray = 0; ray < count; ++ray) order[starts[bins[ray]]++] = ray;
  return order;
}

}  // namespace raylane
