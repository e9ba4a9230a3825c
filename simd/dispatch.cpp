// Asks the processor which kernels it can run. Highway's process-wide choice is left alone.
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
    [[maybe_unused]] const int64_t available = hwy::SupportedTargets();
    std::vector<const Kernels*> found;
#if HWY_ARCH_X86_64
    if ((available & HWY_AVX3) != 0) found.push_back(&N_AVX3::kKernels);
    if ((available & HWY_AVX2) != 0) found.push_back(&N_AVX2::kKernels);
    if ((available & HWY_SSE4) != 0) found.push_back(&N_SSE4::kKernels);
#elif HWY_ARCH_ARM_A64
    found.push_back(&N_NEON::kKernels);  // part of every AArch64 processor
#endif
    found.push_back(&N_SCALAR::kKernels);
    return found;
  }();
  return tables;
}

}  // namespace raylane
