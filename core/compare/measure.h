// Measures how a layer differs, and decides whether that matters.
#pragma once

#include "core/compare/align.h"
#include "core/compare/mask.h"

namespace raylane {

struct Measured {
  LayerComparison figures;
  std::vector<Mark> marks;
};

/// `marks` tells which pixels are masked.
Measured measure(const LayerPair& pair, std::vector<Mark> marks, const CompareOptions& options);

/// The largest error of a pixel's channels. It is infinite for NaN.
float error_at(const LayerPair& pair, size_t pixel);

/// The value that PSNR and SSIM take as white: 1 for colours, or the reference's largest.
double peak_of(const LayerPair& pair, const std::vector<Mark>& marks);

/// The mean structural similarity (Wang et al., 2004) of all channels, over 7×7 windows of equal
/// weights. Windows with a masked pixel or a value that is not finite are left out.
double mean_ssim(const LayerPair& pair, const std::vector<Mark>& marks, double peak);

}  // namespace raylane
