#include "core/image/data_png.h"

#include <fmt/format.h>
#include <png.h>

#include <cmath>

namespace raylane {
namespace {

constexpr double kTop = 65'535;

/// What lies outside 16 bits becomes 0, which stands for "no reading", and never a nearer surface.
uint16_t level_of(double value) {
  return value >= 0 && value < kTop + 0.5 ? static_cast<uint16_t>(std::lround(value)) : 0;
}

uint16_t stored(float value, Layer layer, double depth_scale) {
  switch (layer) {
    case Layer::normal: return level_of(std::fmin(0.5 + 0.5 * value, 1.0) * kTop);
    case Layer::position: return level_of(32'768 + value * depth_scale);
    case Layer::uv: return level_of((value - std::floor(value)) * kTop);
    case Layer::alpha: return level_of(value * kTop);
    case Layer::id:
      if (value > kTop) throw Error(fmt::format("the id {} needs an .exr file", value));
      return level_of(value);
    default: return level_of(value * depth_scale);
  }
}

}  // namespace

std::string encode_data_png(const Image& image) {
  const Layer layer = image.buffers()[0].layer;
  const int channels = channel_count(layer);
  const size_t stored_channels = channels == 1 ? 1 : 3;
  const float* from = image.floats(layer);
  std::vector<uint16_t> levels(stored_channels * image.width() * image.height());
  for (size_t pixel = 0; pixel < levels.size(); pixel += stored_channels) {
    for (int channel = 0; channel < channels; ++channel)
      levels[pixel + channel] = stored(*from++, layer, image.settings().depth_scale);
  }

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width();
  png.height = image.height();
  png.format = channels == 1 ? PNG_FORMAT_LINEAR_Y : PNG_FORMAT_LINEAR_RGB;
  png.flags = PNG_IMAGE_FLAG_COLORSPACE_NOT_sRGB | PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  if (png_image_write_to_memory(&png, bytes.get(), &size, 0, levels.data(), 0, nullptr) == 0)
    throw Error(png.message);
  return {bytes.get(), size};
}

}  // namespace raylane
