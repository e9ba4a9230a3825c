// The pictures of textures, shared by all that read them.
#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "core/texture/texels.h"
#include "raylane/image.hpp"
#include "raylane/texture.hpp"

namespace raylane {

struct TextureSource {
  std::filesystem::path file;  ///< or, for a picture from memory, the texture's name
  std::optional<Texture> memory;
  std::filesystem::path identity{};  ///< the same however the file is spelled; may be empty

  static TextureSource of_file(const std::filesystem::path& file);
};

/// Whether a texture holds colours, or data such as heights. By default, only colours in integers
/// are taken to be sRGB.
enum class TextureUse : uint8_t { color, data };

/// A picture that is decoded once, and turned into texels once for each way in which it is read.
class TexturePicture {
 public:
  explicit TexturePicture(const TextureSource& source);

  const TextureSource& source() const { return source_; }
  /// Whether it is the picture of `other`, however that spells its path.
  bool is_from(const TextureSource& other) const;
  Encoding default_encoding(TextureUse use) const;

  /// They live as long as the picture. Any thread may ask.
  const Texels& texels(Encoding encoding, bool with_mip_maps) const;
  /// Those whose values lie there, or null.
  const Texels* texels_at(const float* values) const;

 private:
  TextureSource source_;

  Raster raster_;
  mutable std::mutex mutex_;
  mutable std::list<Texels> made_;
};

}  // namespace raylane
