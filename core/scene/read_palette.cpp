// Reads textures and materials.
#include "core/document/words.h"
#include "core/scene/description.h"

namespace raylane {
namespace {

using TextureViews = std::map<std::string_view, TexelView>;

const Form& texture_form() {
  static const Form form{
      {"file", rules::text,
       "A PNG, JPEG or Radiance HDR file, relative to the scene. A texture from memory needs "
       "none."},
      {"filter", rules::one_of({"nearest", "bilinear"}), "How texels are interpolated.",
       "bilinear"},
      {"color_space", rules::one_of({"srgb", "linear"}),
       "Of the file's values. By default sRGB for integers."},
  };
  return form;
}

const Form& material_form() {
  static const Form form{
      {"color", rules::color,
       "0.8 grey by default; with a texture, a tint that is white by default."},
      {"texture", rules::text, "A name from `textures`."},
      {"mapping", rules::one_of({"planar", "triplanar", "polar"}),
       "From a surface point to (u, v).", "triplanar"},
      {"scale", rules::pair, "Multiplies (u, v).", 1},
      {"offset", rules::pair, "Is then added to (u, v).", 0},
      {"space", rules::one_of({"object", "world"}), "Whether the texture moves with its node.",
       "object"},
      {"axes", rules::one_of({"xy", "xz", "zy"}), "The coordinates of a planar map.", "xy"},
      {"sharpness",
       {.low = 0, .high = 1e4, .open = true},
       "The power of a tri-planar map's weights.",
       1},
      {"normalize", rules::flag, "Divide the tri-planar weights by their sum.", true},
  };
  return form;
}

/// Decodes a file only if neither this palette nor the earlier one holds it.
const Texels& texels_for(const TextureSource& source, Palette& palette, const Palette* earlier) {
  const auto find_in = [&](const Palette& holder) {
    const auto found = std::ranges::find(holder.texels, source, &Texels::source);
    return found != holder.texels.end() ? *found : nullptr;
  };
  if (const auto own = find_in(palette)) return *own;
  const auto kept = earlier != nullptr ? find_in(*earlier) : nullptr;
  return *palette.texels.emplace_back(kept ? kept
                                           : std::make_shared<const Texels>(load_texels(source)));
}

TexelView read_texture(const std::string& name, const Value& object, Palette& palette,
                       const Palette* earlier) {
  const Fields fields(object, texture_form());
  const auto& [folder, in_memory] = palette.assets;
  TextureSource source;
  if (const auto given = in_memory.find(name); given != in_memory.end()) {
    source.file = name;
    source.memory = given->second;
  } else if (fields.has("file")) {
    source.file = folder / fields["file"].text();
  } else {
    throw Fault(object, "the key \"file\" is missing");
  }
  if (fields.has("color_space")) source.encoding = fields.choice<Encoding>("color_space");
  try {
    const Texels& texels = texels_for(source, palette, earlier);
    return {texels.values.get(), texels.width, texels.height, fields.choice<Filter>("filter")};
  } catch (const Error& error) {
    fields.fail("file", error.what());
  }
}

TexelView texture_named(const Value& name, const TextureViews& textures) {
  if (const auto found = textures.find(name.text()); found != textures.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& texture : textures) names.push_back(texture.first);
  throw Fault(name, unknown_name("texture", name.text(), names));
}

Material read_material(const Value& object, const TextureViews& textures) {
  const Fields fields(object, material_form());
  Material material;
  if (fields.has("texture")) {
    material.texture = texture_named(fields["texture"], textures);
    material.color = {1, 1, 1};
  }
  if (fields.has("color")) material.color = to_vec3f(fields.vector("color"));
  material.mapping = fields.choice<Mapping>("mapping");
  material.axes = fields.choice<Axes>("axes");
  material.in_world_space = fields["space"].text() == "world";
  material.normalize = fields["normalize"].flag();
  material.sharpness = static_cast<float>(fields.number("sharpness"));
  for (size_t i = 0; i < 2; ++i) {
    material.scale[i] = static_cast<float>(fields.component("scale", i));
    material.offset[i] = static_cast<float>(fields.component("offset", i));
  }
  return material;
}

}  // namespace

Palette read_palette(const Fields& scene, const Assets& assets, const Palette* earlier) {
  Palette palette;
  palette.assets = assets;
  TextureViews textures;
  for (const auto& [name, texture] : scene["textures"].record())
    textures[name] = read_texture(name, texture, palette, earlier);
  for (const auto& [name, texture] : assets.textures) {
    if (!textures.contains(name)) textures[name] = read_texture(name, Record{}, palette, earlier);
  }
  palette.materials.resize(kDefaultMaterial + 1);
  for (const auto& [name, material] : scene["materials"].record()) {
    palette.numbers[name] = static_cast<int>(palette.materials.size());
    palette.materials.push_back(read_material(material, textures));
  }
  return palette;
}

}  // namespace raylane
