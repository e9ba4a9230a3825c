// A compiled source, and the field that one of its functions gives at one moment. The rest of the
// library needs no other header of the compiler.
#pragma once

#include <map>
#include <memory>

#include "core/glsl/source.h"
#include "simd/glsl/field.h"

namespace raylane::glsl {

/// What a scene gives to a source.
struct Bindings {
  std::string function;  ///< if empty, the likeliest distance function
  bool picks_materials = false;
  /// Numbers for the uniforms that the source may have, and for those that it must have.
  std::map<std::string, std::vector<double>> offered, uniforms;
  std::map<std::string, TexelView> samplers;
};

struct Specialized {
  std::shared_ptr<Field> field;  ///< with no bounds yet
  std::vector<std::filesystem::path> includes;
};

/// Throws an Error that names the file and line. The latest sources stay compiled, so only the
/// quick part is done again for other bindings.
Specialized specialize(const Source& source, const Bindings& bindings);

}  // namespace raylane::glsl
