// From a layer's floats to the bytes of an 8-bit picture.
#pragma once

#include <cstdint>
#include <span>

#include "raylane/image.hpp"
#include "simd/numbers/scalar.h"

namespace raylane {

/// Narkowicz's rational fit of the ACES curve, with its input scaled so that middle grey stays.
template <class Number> Number filmic(Number linear) {
  constexpr float kPastWhite = 16;
  const Number x = 0.7232F * min(max(linear, 0.0F), kPastWhite);
  return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
}

/// The colour layer is divided by `alpha` (one for each pixel, or null), tone mapped and encoded.
/// Other colours are only encoded, and data is only rounded.
void develop(Layer layer, std::span<const float> values, const float* alpha,
             const ImageSettings& settings, uint8_t* bytes);

}  // namespace raylane
