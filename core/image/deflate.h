#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

namespace raylane {

struct Deflated {
  std::unique_ptr<uint8_t, void (*)(void*)> bytes{nullptr, std::free};  ///< null if memory ran out
  size_t size = 0;
};

/// A zlib stream. Level 1 is eight times as fast as stb's own compressor, and makes smaller files.
inline Deflated deflate(std::span<const uint8_t> data) {
  Deflated deflated;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) return deflated;
  const size_t room = libdeflate_zlib_compress_bound(compressor.get(), data.size());
  deflated.bytes.reset(static_cast<uint8_t*>(std::malloc(room)));
  if (deflated.bytes) {
    deflated.size = libdeflate_zlib_compress(compressor.get(), data.data(), data.size(),
                                             deflated.bytes.get(), room);
  }
  return deflated;
}

}  // namespace raylane
