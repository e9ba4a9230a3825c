// From a picture to the texels that the kernels read.
#pragma once

#include <memory>
#include <vector>

#include "core/image/raster.h"
#include "raylane/image.hpp"
#include "simd/data/texture.h"

namespace raylane {

/// `values` and `levels` are laid out as TexelView describes.
struct Texels {
  int width, height;
  Encoding encoding;  ///< that the picture was taken to have
  std::shared_ptr<float> values{};
  std::vector<float> levels{};  ///< empty without mip-maps
  Vec3f brightest{};            ///< the largest of each colour
};

/// From a raster of three channels.
Texels make_texels(const Raster& raster, Encoding encoding, bool with_mip_maps);

}  // namespace raylane
