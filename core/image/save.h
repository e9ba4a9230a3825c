#pragma once

#include <string>

#include "raylane/image.hpp"

namespace raylane {

/// The bytes that Image::save would write to this file. Call it in a TBB arena.
std::string encode_file(const Image& image, const std::filesystem::path& file);

/// The image with 8 bits a channel. It is `image` itself if that has them.
Image as_bytes(const Image& image);

}  // namespace raylane
