#include "core/system/targets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/document/words.h"
#include "raylane/machine.hpp"

namespace raylane {

const Kernels& kernels_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Kernels* kernels : supported_kernels()) {
    if (name == "auto" || name == kernels->name) return *kernels;
    names.push_back(kernels->name);
  }
  throw Error(fmt::format("this processor has no SIMD target {}; it has: {}", quote(name),
                          fmt::join(names, ", ")));
}

std::vector<SimdTarget> simd_targets() {
  std::vector<SimdTarget> targets;
  for (const Kernels* kernels : supported_kernels()) {
    targets.push_back({std::string(kernels->name), kernels->lanes, kernels->fused_multiply_add});
  }
  return targets;
}

std::string_view version() { return RAYLANE_VERSION; }

}  // namespace raylane
