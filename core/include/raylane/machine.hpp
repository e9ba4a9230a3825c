#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "raylane/error.hpp"

namespace raylane {

struct SimdTarget {
  std::string name;
  int lanes;
  bool fused_multiply_add;  ///< all targets that have it give the same bits
};

/// The instruction sets that this processor can render with, best first. The last is "scalar".
RAYLANE_API std::vector<SimdTarget> simd_targets();

/// The processors that this process may use.
RAYLANE_API int default_threads();

RAYLANE_API std::string_view version();

}  // namespace raylane
