// Copies a picture out of the host program's memory.
#include <fmt/format.h>

#include <cstring>

#include "core/image/raster.h"
#include "raylane/texture.hpp"

namespace raylane {
namespace {

template <class Sample> Raster packed_rgb(const Sample* first, const Pixels& pixels) {
  if (first == nullptr) throw Error("the texture's pixels are null");
  const auto given_or = [](std::ptrdiff_t stride, std::ptrdiff_t packed) {
    return stride != 0 ? stride : packed;
  };
  const std::ptrdiff_t pixel = given_or(pixels.pixel_stride, pixels.channels * sizeof(Sample));
  const std::ptrdiff_t row = given_or(pixels.row_stride, pixels.width * pixel);
  const bool grey = pixels.channels < 3;
  const std::ptrdiff_t channel = grey ? 0 : given_or(pixels.channel_stride, sizeof(Sample));

  const std::shared_ptr<Sample[]> samples(new Sample[size_t{3} * pixels.width * pixels.height]);
  Sample* to = samples.get();
  for (int y = 0; y < pixels.height; ++y) {
    const std::byte* from = reinterpret_cast<const std::byte*>(first) + y * row;
    for (int x = 0; x < pixels.width; ++x) {
      // A stride need not keep the samples aligned.
      for (int c = 0; c < 3; ++c) std::memcpy(to++, from + x * pixel + c * channel, sizeof(Sample));
    }
  }
  return {pixels.width, pixels.height, 3, samples.get(), samples};
}

}  // namespace

Texture::Texture(const Pixels& pixels) {
  if (pixels.width < 1 || pixels.height < 1)
    throw Error(fmt::format("a texture cannot be {}x{}", pixels.width, pixels.height));
  check_picture_size("the texture", pixels.width, pixels.height);
  if (pixels.channels < 1 || pixels.channels > 4)
    throw Error(fmt::format("expected a texture of 1 to 4 channels, found {}", pixels.channels));
  raster_ = std::make_shared<const Raster>(
      std::visit([&](const auto* first) { return packed_rgb(first, pixels); }, pixels.data));
}

}  // namespace raylane
