#pragma once

#include "simd/kernels.h"

namespace raylane {

/// The kernels for "auto" or a target's name. Throws Error if this processor lacks it.
const Kernels& kernels_named(std::string_view name);

}  // namespace raylane
