// From a picture to the texels that the kernels read.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "raylane/image.hpp"
#include "raylane/texture.hpp"

namespace raylane {

struct TextureSource {
  std::filesystem::path file;  ///< or, for a picture from memory, the texture's name
  std::optional<Texture> memory;
  std::optional<Encoding> encoding;  ///< by default sRGB for integers and linear for floats

  bool operator==(const TextureSource&) const = default;
};

struct Texels {
  TextureSource source;
  int width, height;
  std::shared_ptr<float> values;  ///< laid out as TexelView describes
  Encoding encoding{};            ///< of the file, with the default filled in
};

Texels load_texels(const TextureSource& source);

}  // namespace raylane
