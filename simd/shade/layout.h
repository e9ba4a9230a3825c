// Where each ray of a stream lies in its tile, and how finished pixels leave it.
//
// Rays are ordered in blocks of 4×4 pixels, and the blocks along a Z curve. A packet is then a
// compact patch of the picture on every target, and so is any range of packets.
#pragma once

#include <hwy/cache_control.h>

#include <bit>

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct TileLayout {
  std::array<float, kStreamRays> x, y;  ///< of each ray
  std::array<uint8_t, kStreamRays> block_x, block_y;
  std::array<std::array<uint16_t, kTileWidth / 4>, kTileHeight>
      runs;  ///< first ray of four in a row
};

constexpr TileLayout kLayout = [] {
  TileLayout layout{};
  for (int ray = 0; ray < kStreamRays; ++ray) {
    int x = ray % 4;
    int y = ray / 4 % 4;
    for (int bit = 4, size_x = 4, size_y = 4; (1 << bit) < kStreamRays; ++bit) {
      const bool across = size_x <= size_y || size_y == kTileHeight;
      int& size = across ? size_x : size_y;
      (across ? x : y) += (ray >> bit & 1) * size;
      size *= 2;
    }
    layout.x[ray] = static_cast<float>(x);
    layout.y[ray] = static_cast<float>(y);
    layout.block_x[ray] = static_cast<uint8_t>(x / kBlockSide);
    layout.block_y[ray] = static_cast<uint8_t>(y / kBlockSide);
    if (x % 4 == 0) layout.runs[y][x / 4] = static_cast<uint16_t>(ray);
  }
  return layout;
}();

/// Asks for a tile's memory early, so that it has arrived when the pixels are ready.
HWY_INLINE void prefetch_rows(const TileOutput& output, int first_row, int end_row) {
  constexpr int kFloatsPerLine = 16;
  for (int y = first_row; y < end_row; ++y) {
    for (int x = 0; x < 3 * kTileWidth; x += kFloatsPerLine)
      hwy::Prefetch(output.pixels + y * output.row_stride + x);
  }
}

/// Writes values of one, two or three Floats to rows of pixels.
template <class T>
void write_pixels(const PerPacket<T>& values, const TileOutput& output, int rows) {
  constexpr int kChannels = kFloatsIn<T>;
  constexpr int kRun = std::min(kLanes, 4);
  const hn::CappedTag<float, kRun> tag;
  const auto* floats = reinterpret_cast<const float*>(values.data());
  alignas(Float) std::array<float, size_t{kTileWidth} * kChannels> staged;
  for (int y = 0; y < rows; ++y) {
    float* const row = output.pixels + y * output.row_stride;
    float* to = output.bypass_cache ? staged.data() : row;
    for (int x = 0; x < kTileWidth; x += kRun, to += kRun * kChannels) {
      const unsigned ray = kLayout.runs[y][x / 4] + x % 4;
      const float* from = floats + ray / kLanes * kLanes * kChannels + ray % kLanes;
      if constexpr (kChannels == 1) {
        hn::StoreU(hn::Load(tag, from), tag, to);
      } else if constexpr (kChannels == 2) {
        hn::StoreInterleaved2(hn::Load(tag, from), hn::Load(tag, from + kLanes), tag, to);
      } else {
        hn::StoreInterleaved3(hn::Load(tag, from), hn::Load(tag, from + kLanes),
                              hn::Load(tag, from + 2 * kLanes), tag, to);
      }
    }
    if (!output.bypass_cache) continue;
    for (size_t i = 0; i < staged.size(); i += kLanes)
      hn::Stream(hn::Load(FloatTag{}, &staged[i]), FloatTag{}, row + i);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
