#pragma once

#include <cstddef>
#include <memory>

#include "simd/kernels.h"

namespace raylane {

/// This thread's scratch memory for a kernel. It holds nothing from one kernel call to the next.
inline void* thread_workspace(const Kernels& kernels) {
  struct alignas(kWorkspaceAlignment) Line {
    std::array<std::byte, kWorkspaceAlignment> bytes;
  };
  // Not cleared, so that the parts which a render does not use cost no memory.
  thread_local std::unique_ptr<Line[]> lines;
  thread_local size_t size = 0;
  if (size < kernels.workspace_size) {
    lines = std::make_unique_for_overwrite<Line[]>(kernels.workspace_size / sizeof(Line) + 1);
    size = kernels.workspace_size;
  }
  return lines.get();
}

}  // namespace raylane
