#pragma once

#include <string>

#include "raylane/image.hpp"

namespace raylane {

/// A 16-bit PNG file of an image whose one layer is data. Throws Error for an id that does not fit.
std::string encode_data_png(const Image& image);

}  // namespace raylane
