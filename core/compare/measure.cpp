#include "core/compare/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace raylane {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Calls `visit` with the index of a pixel and of each of its up to eight neighbours.
template <class Visit> void for_neighbourhood(const LayerPair& pair, size_t pixel, Visit visit) {
  const auto x = static_cast<int>(pixel % pair.width);
  const auto y = static_cast<int>(pixel / pair.width);
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, pair.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, pair.width - 1); ++column)
      visit(static_cast<size_t>(row) * pair.width + column);
  }
}

/// `least` is the size below which a value is not taken to be smaller.
bool agree(float a, float b, const Tolerance& tolerance, float least) {
  if (a == b) return true;
  const double error = std::abs(double{a} - b);
  const double size = std::max({std::abs(a), std::abs(b), least});
  return error < kInfinity && error <= std::max(tolerance.absolute, tolerance.relative * size);
}

float least_size(const LayerPair& pair, size_t pixel) {
  if (pair.coupling == 0) return 0;
  float largest = 0;
  for (const Plane& plane : pair.reference) {
    const float value = plane.get()[pixel];
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return pair.coupling * largest;
}

/// Whether each image's pixel lies in the range of the other's neighbourhood. That holds where an
/// edge has moved, smoothed or not, and fails where something has appeared or gone.
bool is_shift(const LayerPair& pair, size_t pixel) {
  const float least = least_size(pair, pixel);
  const auto lies_among = [&](float value, const float* others) {
    float low = kInfinity;
    float high = -kInfinity;
    for_neighbourhood(pair, pixel, [&](size_t near) {
      low = std::min(low, others[near]);
      high = std::max(high, others[near]);
    });
    return agree(value, std::min(std::max(value, low), high), pair.tolerance, least);
  };
  for (size_t channel = 0; channel < pair.test.size(); ++channel) {
    const float* reference = pair.reference[channel].get();
    const float* test = pair.test[channel].get();
    if (!lies_among(test[pixel], reference) || !lies_among(reference[pixel], test)) return false;
  }
  return true;
}

/// Marks the pixels that are out of tolerance, and finds the errors.
void subtract(const LayerPair& pair, Measured& measured) {
  auto& [figures, marks] = measured;
  double squares = 0;
  double largest = 0;
  int64_t values = figures.pixels * std::ssize(pair.test);
  for (size_t channel = 0; channel < pair.test.size(); ++channel) {
    const float* reference = pair.reference[channel].get();
    const float* test = pair.test[channel].get();
    for (size_t i = 0, count = marks.size(); i < count; ++i) {
      const double error = std::abs(double{reference[i]} - test[i]);
      if (error == 0 || marks[i] == Mark::masked) continue;
      if (std::isfinite(error)) {
        squares += error * error;
        largest = std::max(largest, error);
      } else {
        --values;
      }
      if (!agree(reference[i], test[i], pair.tolerance, least_size(pair, i)))
        marks[i] = Mark::differs;
    }
  }
  figures.max_error = largest;
  figures.rmse = values > 0 ? std::sqrt(squares / values) : 0;
}

void count_differing(const LayerPair& pair, bool forgive_shifts, Measured& measured) {
  auto& [figures, marks] = measured;
  for (size_t i = 0, count = marks.size(); i < count; ++i) {
    if (marks[i] != Mark::differs) continue;
    const auto is_nan = [i](const Plane& plane) { return std::isnan(plane.get()[i]); };
    if (std::ranges::any_of(pair.reference, is_nan) || std::ranges::any_of(pair.test, is_nan)) {
      ++figures.nan;
    } else if (forgive_shifts && is_shift(pair, i)) {
      marks[i] = Mark::shifted;
      ++figures.shifted;
      continue;
    } else if (error_at(pair, i) == kInfinity) {
      ++figures.infinite;
    }
    ++figures.differing;
  }
}

/// Rounding can turn a ray at an edge from a hit to a miss. Such pixels are few and lie apart,
/// alone or in twos, while a real change makes a patch or a line.
bool are_strays(const LayerPair& pair, const Measured& measured) {
  const int64_t pixels = measured.figures.pixels;
  if (measured.figures.differing > std::max(pixels / 5000, std::min<int64_t>(pixels / 1000, 8)))
    return false;
  const std::vector<Mark>& marks = measured.marks;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] != Mark::differs) continue;
    int group = 0;
    for_neighbourhood(pair, i, [&](size_t near) { group += marks[near] == Mark::differs ? 1 : 0; });
    if (group > 2) return false;
  }
  return true;
}

std::string fault_of(const LayerPair& pair, const Measured& measured,
                     const CompareOptions& limits) {
  const LayerComparison& found = measured.figures;
  if (found.nan > 0) return fmt::format("NaN in {} of {} pixels", found.nan, found.pixels);
  if (limits.max_rmse && found.rmse > *limits.max_rmse)
    return fmt::format("RMSE {:.4g} is over {}", found.rmse, *limits.max_rmse);
  if (limits.min_psnr && found.psnr < *limits.min_psnr)
    return fmt::format("PSNR {:.2f} dB is under {}", found.psnr, *limits.min_psnr);
  if (limits.min_ssim && found.ssim < *limits.min_ssim)
    return fmt::format("SSIM {:.6f} is under {}", found.ssim, *limits.min_ssim);

  bool too_many = false;
  if (limits.max_pixels || limits.max_share) {
    too_many = found.differing > limits.max_pixels.value_or(found.pixels) ||
               found.differing > limits.max_share.value_or(1) * found.pixels;
  } else if (limits.max_rmse || limits.min_psnr || limits.min_ssim) {
    // Those figures cannot see an infinite error.
    too_many = found.infinite > 0 && !are_strays(pair, measured);
  } else {
    too_many = found.differing > 0 && !are_strays(pair, measured);
  }
  return too_many ? fmt::format("{} of {} pixels differ", found.differing, found.pixels) : "";
}

}  // namespace

float error_at(const LayerPair& pair, size_t pixel) {
  float largest = 0;
  for (size_t channel = 0; channel < pair.test.size(); ++channel) {
    const float a = pair.reference[channel].get()[pixel];
    const float b = pair.test[channel].get()[pixel];
    if (a != b) largest = std::isnan(a - b) ? kInfinity : std::max(largest, std::abs(a - b));
  }
  return largest;
}

double peak_of(const LayerPair& pair, const std::vector<Mark>& marks) {
  if (pair.content == Content::light || pair.content == Content::stored) return 1;
  float peak = 0;
  for (const Plane& plane : pair.reference) {
    for (size_t i = 0; i < marks.size(); ++i) {
      const float size = std::abs(plane.get()[i]);
      if (size < kInfinity && marks[i] != Mark::masked) peak = std::max(peak, size);
    }
  }
  return peak > 0 ? peak : 1;
}

Measured measure(const LayerPair& pair, std::vector<Mark> marks, const CompareOptions& options) {
  Measured measured{{}, std::move(marks)};
  LayerComparison& figures = measured.figures;
  figures.name = pair.name;
  figures.pixels = std::ranges::count(measured.marks, Mark::agrees);
  subtract(pair, measured);
  count_differing(pair, options.forgive_shifts, measured);
  figures.psnr = kInfinity;
  if (figures.rmse > 0) {
    const double peak = peak_of(pair, measured.marks);
    figures.psnr = 20 * std::log10(peak / figures.rmse);
    figures.ssim = mean_ssim(pair, measured.marks, peak);
  }
  figures.fault = fault_of(pair, measured, options);
  return measured;
}

}  // namespace raylane
