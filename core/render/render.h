// Scene::render, for callers that save the image before they give up its checkpoint.
#pragma once

#include "raylane/scene.hpp"

namespace raylane {

struct Rendering {
  int samples;
  std::vector<std::filesystem::path> leftovers;

  /// Removes the checkpoint and the preview.
  void clean_up() const;
};

Rendering render_buffers(const Scene& scene, std::span<const Buffer> buffers,
                         const RenderOptions& options);
/// Also records the samples in the image.
Rendering render_image(const Scene& scene, Image& image, const RenderOptions& options);

/// Throws Error for options that are wrong for any scene.
void check_options(const RenderOptions& options);

/// With alpha added where the colour needs it.
std::vector<Layer> layers_to_render(const Scene& scene, std::vector<Layer> layers);

/// Whether the render is sure to go in passes, and to need their memory.
bool needs_passes(const Scene& scene, const RenderOptions& options);

}  // namespace raylane
