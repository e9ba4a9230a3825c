// Asks the processor which kernels it can run. Highway's own query is not used, because
// it resets the process-wide choice of a host that uses Highway too.
#include <vector>

#include "simd/kernels.h"

namespace raylane {

// clang-format off
namespace N_AVX3 { extern const Kernels kKernels; }
namespace N_AVX2 { extern const Kernels kKernels; }
namespace N_SSE4 { extern const Kernels kKernels; }
namespace N_NEON { extern const Kernels kKernels; }
namespace N_SCALAR { extern const Kernels kKernels; }
// clang-format on

std::span<const Kernels* const> supported_kernels() {
  static const std::vector<const Kernels*> tables = [] {
    std::vector<const Kernels*> found;
#if HWY_ARCH_X86_64
    const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    if (avx512) found.push_back(&N_AVX3::kKernels);
    if (avx2) found.push_back(&N_AVX2::kKernels);
    if (sse4) found.push_back(&N_SSE4::kKernels);
#elif HWY_ARCH_ARM_A64
    found.push_back(&N_NEON::kKernels);  // part of every AArch64 processor
#endif
    found.push_back(&N_SCALAR::kKernels);
    return found;
  }();
  return tables;
}

}  // namespace raylane
