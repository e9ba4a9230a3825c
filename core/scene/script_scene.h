// The scene that a GLSL file stands for when it is given alone.
#pragma once

#include <filesystem>

#include "raylane/value.hpp"

namespace raylane {

/// Any fault of the source is left for the reading of the scene to report.
Value scene_of_script(const std::filesystem::path& file);

}  // namespace raylane
