// The sRGB curve, and rounding to 8 bits.
#pragma once

#include <cstdint>
#include <span>

#include "raylane/image.hpp"

namespace raylane {

/// From a stored value to linear light.
double decode(double stored, Encoding encoding);

/// Clamps to [0, 1], encodes and rounds to the nearest of 256 levels. NaN becomes 0.
void encode_bytes(std::span<const float> linear, Encoding encoding, uint8_t* bytes);

}  // namespace raylane
