// Decodes a picture file to the values that it stores.
#pragma once

#include <filesystem>
#include <memory>
#include <variant>

namespace raylane {

constexpr int kMaxPictureSide = 65'535;
constexpr int64_t kMaxPicturePixels = int64_t{1} << 28;

/// Top row first, with the channels of a pixel side by side.
struct Raster {
  int width = 0, height = 0;
  std::variant<const uint8_t*, const uint16_t*, const float*> samples;
  std::shared_ptr<void> storage;
};

/// Reads PNG, JPEG or Radiance HDR, whatever the file's name, as 3 channels (RGB) or 4 (RGBA).
Raster read_raster(const std::filesystem::path& file, int channels);

}  // namespace raylane
