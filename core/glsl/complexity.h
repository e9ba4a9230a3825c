// glslang has no limits of its own. These refuse, before it sees them, the short texts that would
// cost it hours or all memory. Each throws an Error that starts with `name`.
#pragma once

#include <string>
#include <string_view>

namespace raylane::glsl {

/// Weighs what the macros of a text would expand to, without expanding them.
void check_macros(const std::string& name, std::string_view text);

/// Measures the expressions, structs and functions of a preprocessed text.
void check_structure(const std::string& name, std::string_view text);

}  // namespace raylane::glsl
