// Compiles stb with only the decoders that raylane documents, and with libdeflate for its PNGs.
#include <libdeflate.h>

#include <cstdlib>
#include <memory>

namespace {

/// Level 1 is eight times as fast as stb's own compressor, and still makes smaller files.
unsigned char* compress(const unsigned char* data, int size, int* compressed_size, int /*level*/) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) return nullptr;
  const size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  auto* compressed = static_cast<unsigned char*>(std::malloc(room));  // stb frees it
  if (compressed != nullptr)
    *compressed_size =
        static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, compressed, room));
  return compressed;
}

}  // namespace

#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

#define STBIW_ZLIB_COMPRESS compress
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
