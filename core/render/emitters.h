#pragma once

#include "simd/data/frame.h"

namespace raylane {

/// The objects that paths should aim at, each in proportion to the light that it may give.
Emitters find_emitters(const View& view, std::span<const Material> materials);

}  // namespace raylane
