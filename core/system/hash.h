#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raylane {

/// XXH3's 128 bits in hexadecimal, as `xxhsum -H2` prints them.
std::string hash_of(std::string_view bytes);

/// Throws Error if the file cannot be read.
std::string hash_of_file(const std::filesystem::path& file);

}  // namespace raylane
