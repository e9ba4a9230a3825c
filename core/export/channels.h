// Textures as a shader reads them.
#pragma once

#include "core/export/symbol.h"
#include "core/scene/description.h"
#include "simd/formulas/mappings.h"

namespace raylane {

/// A user's text, quoted so that it cannot end the comment that it stands in.
std::string comment_text(std::string_view text);

/// Throws Error at a material that a shader would show wrongly.
void refuse_unprintable(const Palette& palette);

/// Gives each picture an iChannel, in the order of first use.
class ShaderChannels {
 public:
  explicit ShaderChannels(const Palette& palette) : palette_(palette) {}

  /// The name of a function `vec3 (float u, float v, float weight)` that reads the texture.
  std::string lookup_for(const TexelView& view);
  /// Defines the functions that were asked for.
  const std::string& functions() const { return functions_; }

 private:
  const Palette& palette_;
  std::vector<std::pair<const TexturePicture*, Encoding>> pictures_;
  std::vector<std::string> lookups_;
  std::string functions_;
};

/// Prints the colour of a material with a texture, at a point and normal in its own space.
Symbol3 textured_color(Listing& listing, const Material& material, const Symbol3& p,
                       const Symbol3& normal, ShaderChannels& channels);

}  // namespace raylane
