// Takes the compiler's place in a build with RAYLANE_GLSL off.
#include "core/glsl/shader.h"
#include "raylane/error.hpp"

namespace raylane::glsl {

Specialized specialize(const Source& /*source*/, const Bindings& /*bindings*/) {
  throw Error("this raylane was built without GLSL (RAYLANE_GLSL=OFF)");
}

}  // namespace raylane::glsl
