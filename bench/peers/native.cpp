// Spreads a shader that was compiled as ISPC or as C++ over threads.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "peer.h"

extern "C" {
extern int32_t packed_texels[];
void draw_block(int left, int right, int bottom, int top, float* planes);
}

namespace {

int thread_count = 1;
std::vector<float> planes;

}  // namespace

void prepare(const std::vector<float>& texels, int threads) {
  thread_count = threads;
  planes.assign(size_t{3} * WIDTH * HEIGHT, NAN);
  for (size_t i = 0; i < texels.size(); ++i)
    packed_texels[i / 3] |= static_cast<int32_t>(std::lround(texels[i] * 1023)) << (i % 3 * 10);
}

void draw(const std::vector<int>& bands) {
  // Whole rows are fastest, but a few bands must be cut up to keep all threads busy.
  const int columns = std::ssize(bands) > 32 * thread_count ? WIDTH : 64;
#pragma omp parallel for collapse(2) schedule(dynamic) num_threads(thread_count)
  for (const int bottom : bands) {
    for (int left = 0; left < WIDTH; left += columns) {
      draw_block(left, std::min(left + columns, WIDTH), bottom,
                 std::min(bottom + kBandRows, HEIGHT), planes.data());
    }
  }
}

std::vector<float> pixels() { return planes; }
