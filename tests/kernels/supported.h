#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "simd/kernels.h"
#include "simd/numbers/target.h"

namespace raylane::HWY_NAMESPACE {

/// Skips a test on a processor that lacks the instruction set that it was compiled for.
inline doctest::skip unless_supported() {
  return {std::ranges::count(supported_kernels(), RAYLANE_TARGET_NAME, &Kernels::name) == 0};
}

}  // namespace raylane::HWY_NAMESPACE
