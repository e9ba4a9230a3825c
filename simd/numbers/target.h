// The kernels are compiled once for each instruction set, and the rest of the library as the scalar
// one. Code between HWY_BEFORE_NAMESPACE and HWY_AFTER_NAMESPACE may use that instruction set.
//
// Such code either lives in raylane::HWY_NAMESPACE or is HWY_INLINE, so that the linker can never
// hand the AVX-512 copy of a function to a processor without it.
#pragma once

#ifdef RAYLANE_TARGET
#define HWY_BASELINE_TARGETS RAYLANE_TARGET
#define HWY_COMPILE_ONLY_STATIC
#else
#define HWY_COMPILE_ONLY_SCALAR
#endif

#include <hwy/highway.h>
