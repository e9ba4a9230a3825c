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
  std::vector<const float*> pictures_;
  std::vector<std::string> lookups_;
  std::string functions_;
};

/// Prints lookups in a material's texture.
class SymbolSampler {
 public:
  SymbolSampler(Listing& listing, const Material& material, ShaderChannels& channels)
      : listing_(listing), material_(material), lookup_(channels.lookup_for(material.texture)) {}

  Symbol3 operator()(const Uv<Symbol>& uv) const { return add({}, 1.0F, uv); }
  Symbol3 add(const Symbol3& sum, Symbol weight, const Uv<Symbol>& uv) const;

 private:
  Listing& listing_;
  const Material& material_;
  std::string lookup_;
};

}  // namespace raylane
