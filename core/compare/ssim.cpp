#include <algorithm>
#include <array>
#include <cmath>

#include "core/compare/measure.h"

namespace raylane {
namespace {

constexpr int kSide = 7;
/// Windows are taken a block at a time, so that the sums stay in cache and equal blocks are cheap.
constexpr int kBlock = 32;
constexpr int kSpan = kBlock + kSide - 1;

struct Mean {
  double sum = 0;
  int64_t count = 0;
};

/// One channel under up to kBlock × kBlock windows.
struct Block {
  const float *a, *b;
  const Mark* marks;
  size_t stride;
  int width, height;  ///< in pixels

  bool is_equal_and_whole() const {
    int flaws = 0;
    for (int y = 0; y < height && flaws == 0; ++y) {
      for (size_t i = y * stride, end = i + width; i < end; ++i)
        flaws += static_cast<int>(a[i] - b[i] != 0) + static_cast<int>(marks[i] == Mark::masked);
    }
    return flaws == 0;
  }
};

/// The sums that a window needs: of a, b, a² + b² and ab.
using Moments = std::array<std::array<double, kSpan>, 4>;

/// A masked pixel becomes NaN, which spoils just the windows that hold it.
Moments moments_of_row(const Block& block, int y) {
  Moments row{};
  for (int x = 0; x < block.width; ++x) {
    const size_t i = y * block.stride + x;
    const double a = block.a[i];
    const double b = block.b[i];
    row[0][x] = a;
    row[1][x] = b;
    row[2][x] = a * a + b * b;
    row[3][x] = a * b;
  }
  for (int x = 0; x < block.width; ++x)
    if (block.marks[y * block.stride + x] == Mark::masked) row[0][x] = NAN;
  return row;
}

/// `Side` is a constant for the usual window, so that the sums unroll.
template <class Side> void add_windows(const Block& block, Side side, double peak, Mean& mean) {
  const int columns = block.width - side + 1;
  if (block.is_equal_and_whole()) {
    mean.sum += columns * (block.height - side + 1);
    mean.count += columns * (block.height - side + 1);
    return;
  }
  const double c1 = 0.01 * peak * 0.01 * peak;
  const double c2 = 0.03 * peak * 0.03 * peak;
  const double per_pixel = 1.0 / (side * side);
  const double per_freedom = 1.0 / std::max(side * side - 1, 1);
  const auto sum_of = [side](auto term) {
    double sum = term(0);
    for (int k = 1; k < side; ++k) sum += term(k);
    return sum;
  };
  std::array<Moments, kSide> rows;
  for (int y = 0; y < block.height; ++y) {
    rows[y % side] = moments_of_row(block, y);
    if (y < side - 1) continue;
    Moments sums;
    for (size_t m = 0; m < sums.size(); ++m) {
      std::array<double, kSpan> down;
      for (int x = 0; x < kSpan; ++x) down[x] = sum_of([&](int k) { return rows[k][m][x]; });
      for (int x = 0; x < kBlock; ++x) sums[m][x] = sum_of([&](int k) { return down[x + k]; });
    }
    std::array<double, kBlock> ssim;
    for (int x = 0; x < kBlock; ++x) {
      const double a = sums[0][x] * per_pixel;
      const double b = sums[1][x] * per_pixel;
      const double variances = (sums[2][x] - a * sums[0][x] - b * sums[1][x]) * per_freedom;
      const double covariance = (sums[3][x] - a * sums[1][x]) * per_freedom;
      ssim[x] =
          (2 * a * b + c1) * (2 * covariance + c2) / ((a * a + b * b + c1) * (variances + c2));
    }
    Mean row;
    for (int x = 0; x < columns; ++x)
      if (std::isfinite(ssim[x])) row = {row.sum + ssim[x], row.count + 1};
    mean = {mean.sum + row.sum, mean.count + row.count};
  }
}

}  // namespace

double mean_ssim(const LayerPair& pair, const std::vector<Mark>& marks, double peak) {
  const int side = std::min({kSide, pair.width, pair.height});
  const size_t stride = pair.width;
  Mean mean;
  for (size_t channel = 0; channel < pair.test.size(); ++channel) {
    for (int y = 0; y + side <= pair.height; y += kBlock) {
      for (int x = 0; x + side <= pair.width; x += kBlock) {
        const size_t first = y * stride + x;
        const Block block{pair.reference[channel].get() + first,
                          pair.test[channel].get() + first,
                          marks.data() + first,
                          stride,
                          std::min(kBlock + side - 1, pair.width - x),
                          std::min(kBlock + side - 1, pair.height - y)};
        if (side == kSide) {
          add_windows(block, std::integral_constant<int, kSide>(), peak, mean);
        } else {
          add_windows(block, side, peak, mean);
        }
      }
    }
  }
  return mean.count > 0 ? mean.sum / mean.count : 1;
}

}  // namespace raylane
