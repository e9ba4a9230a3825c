#pragma once

#include <cstddef>

#include "simd/kernels.h"

namespace raylane {

/// This thread's scratch memory for a kernel. It holds nothing from one kernel call to the next.
inline void* thread_workspace(const Kernels& kernels) {
  struct alignas(kWorkspaceAlignment) Line {
    std::array<std::byte, kWorkspaceAlignment> bytes;
  };
  thread_local std::vector<Line> lines;
  if (lines.size() * sizeof(Line) < kernels.workspace_size)
    lines.resize(kernels.workspace_size / sizeof(Line) + 1);
  return lines.data();
}

}  // namespace raylane
