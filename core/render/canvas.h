// Gets a tile's pixels into the caller's buffers.
#pragma once

#include <span>
#include <vector>

#include "raylane/scene.hpp"
#include "simd/data/frame.h"

namespace raylane {

/// Room for one tile of every layer.
using TileStaging =
    std::array<std::array<float, size_t{kTileWidth} * kTileHeight * 3>, kTileLayerCount>;

class Canvas {
 public:
  /// Throws Error for a null or repeated buffer.
  Canvas(std::span<const Buffer> buffers, const Region& region, const ImageSettings& settings);

  /// The same canvas with some of its layers.
  Canvas only(bool (*wanted)(Layer)) const;
  bool empty() const { return buffers_.empty(); }
  bool has(Layer layer) const { return find(layer) != nullptr; }
  /// A copy of the colour as it is now, with its alpha.
  Image picture() const;

  int tile_count() const { return columns_ * ((region_.height + kTileHeight - 1) / kTileHeight); }

  /// The kernel writes straight into a buffer of packed floats, and otherwise into `staging`.
  Tile tile(int index, TileStaging& staging) const;
  /// Converts and copies what the kernel left in staging.
  void finish(const Tile& tile) const;

 private:
  const Buffer* find(Layer layer) const;
  std::byte* address(const Buffer& buffer, const Tile& tile) const;

  std::vector<Buffer> buffers_;
  Region region_;
  ImageSettings settings_;
  int columns_;
};

}  // namespace raylane
