// Reads the text of flags. A wrong one throws CLI::ValidationError.
#pragma once

#include <raylane/raylane.hpp>

namespace raylane::cli {

/// The whole numbers that the groups of a regular expression match.
std::vector<int> numbers_in(const std::string& text, const char* pattern, const char* flag,
                            const char* example);

/// POINTER=VALUE. The value is JSON, or else a bare string.
Record::value_type parse_change(const std::string& text);

/// NAME=VALUE,VALUE,... or NAME=FROM:TO:COUNT.
Sweep parse_sweep(const std::string& text);

}  // namespace raylane::cli
