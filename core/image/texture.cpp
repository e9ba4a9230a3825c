#include "core/image/texture.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/image/encoding.h"
#include "core/image/pixel_memory.h"
#include "core/image/raster.h"

namespace raylane {
namespace {

/// A function from a stored sample to linear light.
template <class Sample> auto decoder_for(Encoding encoding) {
  if constexpr (std::is_integral_v<Sample>) {
    constexpr int kTop = std::numeric_limits<Sample>::max();
    std::vector<float> table(kTop + 1);
    for (int level = 0; level <= kTop; ++level)
      table[level] = static_cast<float>(decode(1.0 * level / kTop, encoding));
    return [table = std::move(table)](Sample sample) { return table[sample]; };
  } else {
    // The limit keeps products with lights finite.
    return [encoding](float sample) {
      return sample > 0 ? static_cast<float>(std::min(decode(sample, encoding), 1e18)) : 0.0F;
    };
  }
}

template <class Sample> void fill(Texels& texels, const Sample* samples) {
  const auto to_linear = decoder_for<Sample>(texels.encoding);
  const size_t stored_row = 3 * static_cast<size_t>(texels.width);
  const size_t row = stored_row + 6;
  const size_t height = texels.height;
  texels.values =
      std::static_pointer_cast<float>(allocate_pixels((row * (height + 2) + 1) * sizeof(float)));
  float* const values = texels.values.get();
  for (size_t y = 1; y <= height; ++y) {
    const Sample* from = samples + (height - y) * stored_row;
    float* to = values + y * row;
    std::transform(from, from + stored_row, to + 3, std::cref(to_linear));
    std::copy_n(to + stored_row, 3, to);
    std::copy_n(to + 3, 3, to + 3 + stored_row);
  }
  std::copy_n(values + height * row, row, values);
  std::copy_n(values + row, row, values + (height + 1) * row);
  values[row * (height + 2)] = 0;
}

std::filesystem::path identity_of(const TextureSource& source) {
  std::error_code ignored;  // a path that leads nowhere is reported when it is read
  return source.memory ? "" : std::filesystem::canonical(source.file, ignored);
}

}  // namespace

TexturePicture::TexturePicture(const TextureSource& source)
    : source_(source),
      identity_(identity_of(source)),
      raster_(source.memory ? source.memory->raster() : read_raster(source.file, 3)) {}

bool TexturePicture::is_from(const TextureSource& other) const {
  if (source_.memory || other.memory) return source_.memory == other.memory;
  return source_.file == other.file || (!identity_.empty() && identity_ == identity_of(other));
}

Encoding TexturePicture::default_encoding(TextureUse use) const {
  return use == TextureUse::data || std::holds_alternative<const float*>(raster_.samples)
             ? Encoding::linear
             : Encoding::srgb;
}

const Texels& TexturePicture::texels(Encoding encoding) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(made_, encoding, &Texels::encoding);
  if (found != made_.end()) return *found;
  Texels texels{raster_.width, raster_.height, encoding, {}};
  std::visit([&](const auto* samples) { fill(texels, samples); }, raster_.samples);
  return made_.emplace_back(std::move(texels));
}

const Texels* TexturePicture::texels_at(const float* values) const {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find(made_, values, [](const Texels& texels) { return texels.values.get(); });
  return found != made_.end() ? &*found : nullptr;
}

}  // namespace raylane
