#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace raylane {

/// Uninitialized memory for a picture, aligned to a cache line. A large one asks for huge pages: a
/// tile's rows would otherwise each lie in a page of their own.
inline std::shared_ptr<void> allocate_pixels(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t alignment = bytes >= kHugePage ? kHugePage : 64;
  bytes = (bytes + alignment - 1) / alignment * alignment;
  // glibc hands a freed block to the next frame, but maps anew for every large aligned_alloc.
  size_t room = bytes + alignment;
  const std::shared_ptr<std::byte[]> block(new std::byte[room]);
  void* memory = block.get();
  std::align(alignment, bytes, memory, room);
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {block, memory};
}

}  // namespace raylane
