// Compiles stb with only the decoders that raylane documents, and with libdeflate for its PNGs.
#include "core/image/deflate.h"

namespace {

unsigned char* compress(const unsigned char* data, int size, int* compressed_size, int /*level*/) {
  raylane::Deflated deflated = raylane::deflate({data, static_cast<size_t>(size)});
  *compressed_size = static_cast<int>(deflated.size);
  return deflated.bytes.release();  // stb frees it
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
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
