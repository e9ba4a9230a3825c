#include "core/texture/texture.h"

#include <algorithm>

#include "core/image/channels.h"

namespace raylane {

TextureSource TextureSource::of_file(const std::filesystem::path& file) {
  std::error_code ignored;  // a path that leads nowhere is reported when it is read
  return {file, {}, std::filesystem::canonical(file, ignored)};
}

TexturePicture::TexturePicture(const TextureSource& source)
    : source_(source),

      raster_(source.memory ? source.memory->raster() : read_rgb(source.file)) {}

bool TexturePicture::is_from(const TextureSource& other) const {
  if (source_.memory || other.memory) return source_.memory == other.memory;
  return source_.file.native() == other.file.native() ||
         (!other.identity.empty() && source_.identity.native() == other.identity.native());
}

Encoding TexturePicture::default_encoding(TextureUse use) const {
  return use == TextureUse::data || std::holds_alternative<const float*>(raster_.samples)
             ? Encoding::linear
             : Encoding::srgb;
}

const Texels& TexturePicture::texels(Encoding encoding, bool with_mip_maps) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(made_, [&](const Texels& texels) {
    return texels.encoding == encoding && (!with_mip_maps || !texels.levels.empty());
  });
  return found != made_.end() ? *found
                              : made_.emplace_back(make_texels(raster_, encoding, with_mip_maps));
}

const Texels* TexturePicture::texels_at(const float* values) const {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find(made_, values, [](const Texels& texels) { return texels.values.get(); });
  return found != made_.end() ? &*found : nullptr;
}

}  // namespace raylane
