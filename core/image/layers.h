// What each layer is made of.
#pragma once

#include <string_view>
#include <vector>

#include "raylane/image.hpp"

namespace raylane {

struct LayerFacts {
  std::string_view name;
  std::vector<const char*> channels;  ///< as an EXR file names them
  bool is_color;                      ///< otherwise data, which no curve is applied to
  bool is_sampled;                    ///< from all of a pixel's samples; otherwise from its centre
  bool fits_half;                     ///< it needs no more than a half float
};

const LayerFacts& layer_facts(Layer layer);

inline std::ptrdiff_t size_of(PixelType type) { return type == PixelType::float32 ? 4 : 1; }

}  // namespace raylane
