// Textures from the host program's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "raylane/error.hpp"

namespace raylane {

/// A picture in memory that someone else owns. Row 0 is the top.
struct Pixels {
  /// The first channel of the top left pixel. An integer's largest value stands for 1.
  std::variant<const std::uint8_t*, const std::uint16_t*, const float*> data;
  int width = 0, height = 0;
  int channels = 3;  ///< 1 or 2: grey; 3 or 4: RGB. Alpha is ignored.
  /// In bytes, and of either sign. 0 means tightly packed.
  std::ptrdiff_t row_stride = 0, pixel_stride = 0, channel_stride = 0;
};

struct Raster;

/// A copy of a picture, which stands in for a texture's file. Copies share their pixels.
class RAYLANE_API Texture {
 public:
  explicit Texture(const Pixels& pixels);

  /// Whether one is a copy of the other.
  bool operator==(const Texture& other) const { return raster_ == other.raster_; }
  /// The library's own part.
  const Raster& raster() const { return *raster_; }

 private:
  std::shared_ptr<const Raster> raster_;
};

/// By the names that materials use. The scene's `textures` need no entry of such a name. One that
/// is there still sets the filter and the colour space, but its file is not read.
using Textures = std::map<std::string, Texture>;

}  // namespace raylane
