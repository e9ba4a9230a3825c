// Usage: peer THREADS [prepare] < texels > result
// With `prepare` it only starts and compiles.
// The result is floats: milliseconds a frame, the share of rows drawn, and the pixels.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>

#include "peer.h"

namespace {

constexpr double kBudgetMs = 800;
constexpr int kSparsest = 27;

std::vector<int> every_nth_band(int n) {
  std::vector<int> bands;
  for (int row = std::min(n / 2 * kBandRows, HEIGHT - 1) / kBandRows * kBandRows; row < HEIGHT;
       row += n * kBandRows)
    bands.push_back(row);
  return bands;
}

double share_of_rows(const std::vector<int>& bands) {
  return static_cast<double>(bands.size()) / static_cast<double>(every_nth_band(1).size());
}

double milliseconds_to_draw(const std::vector<int>& bands) {
  const auto start = std::chrono::steady_clock::now();
  draw(bands);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<float> texels(size_t{3} * TEXTURE_WIDTH * TEXTURE_HEIGHT);
  if (argc < 2 || std::fread(texels.data(), sizeof(float), texels.size(), stdin) != texels.size())
    return 2;
  prepare(texels, std::stoi(argv[1]));
  if (argc > 2) return 0;

  std::vector<int> bands = every_nth_band(kSparsest);
  std::vector<double> times{milliseconds_to_draw(bands)};
  const int stride = static_cast<int>(std::ceil(times[0] / share_of_rows(bands) / kBudgetMs));
  if (stride < kSparsest) {
    bands = every_nth_band(stride);
    times.clear();
    for (double total = 0; total < kBudgetMs / 2; total += times.back())
      times.push_back(milliseconds_to_draw(bands));
  }
  std::ranges::sort(times);

  const double share = share_of_rows(bands);
  std::vector<float> result = pixels();
  const double median = times[(times.size() - 1) / 2];
  result.insert(result.begin(), {static_cast<float>(median / share), static_cast<float>(share)});
  return std::fwrite(result.data(), sizeof(float), result.size(), stdout) == result.size() ? 0 : 2;
}
