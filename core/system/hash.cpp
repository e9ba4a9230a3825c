#include "core/system/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "core/system/files.h"

namespace raylane {

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_of_file(const std::filesystem::path& file) {
  constexpr uintmax_t kLargestImage = uintmax_t{1} << 35;
  return hash_of(read_file(file, kLargestImage));
}

}  // namespace raylane
