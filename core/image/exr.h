#pragma once

#include <string>

#include "raylane/image.hpp"

namespace raylane {

/// An OpenEXR file of every layer.
std::string encode_exr(const Image& image);

}  // namespace raylane
