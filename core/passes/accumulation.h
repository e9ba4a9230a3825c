#pragma once

#include <memory>
#include <vector>

#include "simd/data/frame.h"

namespace raylane {

/// What a render in passes has summed up so far.
struct Accumulation {
  Accumulation(int tile_count, int total_samples)
      : total(total_samples),
        samples(tile_count),
        tiles(std::make_unique_for_overwrite<TileProgress[]>(tile_count)) {}

  bool is_finished(int tile) const {
    return samples[tile] == total || (samples[tile] > 0 && tiles[tile].settled);
  }

  int32_t total;                          ///< the samples that the render is heading for
  std::vector<int32_t> samples;           ///< that each tile has
  std::unique_ptr<TileProgress[]> tiles;  ///< undefined where a tile has no samples
};

}  // namespace raylane
