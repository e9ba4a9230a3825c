// Decodes a picture file to the values that it stores.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <variant>

namespace raylane {

constexpr int kMaxPictureSide = 65'535;
constexpr int64_t kMaxPicturePixels = int64_t{1} << 28;

/// Throws Error for a picture that is over these limits.
void check_picture_size(const std::filesystem::path& file, int64_t width, int64_t height);

/// Top row first, with the channels of a pixel side by side.
struct Raster {
  int width = 0, height = 0, channels = 0;
  std::variant<const uint8_t*, const uint16_t*, const float*> samples;
  std::shared_ptr<void> storage;
};

/// Reads PNG, JPEG or Radiance HDR, whatever the file's name, as 3 channels (RGB) or 4 (RGBA).
/// With 0 it gives those that the file has, which may also be 1 (grey) or 2 (grey and alpha).
Raster read_raster(const std::filesystem::path& file, int channels);
/// The same from memory. `file` is for messages.
Raster decode_raster(std::string_view contents, const std::filesystem::path& file, int channels);

}  // namespace raylane
