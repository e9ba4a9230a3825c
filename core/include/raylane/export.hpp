#pragma once

#include <filesystem>
#include <string>

#include "raylane/scene.hpp"

namespace raylane {

/// The scene as a Shadertoy-style shader. Throws Error for the `steps` integrator.
RAYLANE_API std::string to_glsl(const Scene& scene);

/// Writes that shader, making any missing folders. The file appears whole or not at all.
RAYLANE_API void save_glsl(const Scene& scene, const std::filesystem::path& file);

}  // namespace raylane
