// Pieces of error messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "raylane/value.hpp"

namespace raylane {

std::string json_string(std::string_view text);

/// Leaves out the middle of a long text.
std::string shorten(std::string_view text);

inline std::string quote(std::string_view text) { return json_string(shorten(text)); }

/// A value as the user wrote it, or its kind if it is large.
std::string describe(const Value& value);

/// `unknown <what> "<name>"`, then the nearest of `names` if one is near, or else all of them.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string_view>& names);

}  // namespace raylane
