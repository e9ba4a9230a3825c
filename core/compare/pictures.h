// Layers and their differences as PNG files in memory.
#pragma once

#include "core/compare/measure.h"

namespace raylane {

/// The reference in dim grey, with the pixels that differ from red to yellow as their error grows.
std::string heat_map_png(const LayerPair& pair, const Measured& measured);

/// The reference and the test image, on one scale.
std::pair<std::string, std::string> preview_pngs(const LayerPair& pair);

}  // namespace raylane
