// Which of a source's functions is the distance function.
#pragma once

#include "core/glsl/module.h"

namespace raylane::glsl {

/// The function of this name that takes a vec3 first and whose result starts with a float. With no
/// name, the likeliest of those. Throws an Error if there is none.
const Function& find_entry(const Module& module, const std::string& name);

}  // namespace raylane::glsl
