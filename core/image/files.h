// Whole files in and out. Failures throw an Error that names the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace raylane {

std::string read_file(const std::filesystem::path& file, uintmax_t max_bytes);

/// Makes missing folders. The file appears whole or not at all, and a failure leaves the old one.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace raylane
