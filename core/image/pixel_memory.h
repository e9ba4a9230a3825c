#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>

namespace raylane {

/// Uninitialized memory for a picture, aligned to a cache line. A large one asks for huge pages: a
/// tile's rows would otherwise each lie in a page of their own.
inline std::shared_ptr<void> allocate_pixels(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t alignment = bytes >= kHugePage ? kHugePage : 64;
  bytes = (bytes + alignment - 1) / alignment * alignment;
  void* memory = std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {memory, std::free};
}

}  // namespace raylane
