// Reads textures and materials.
#include "core/document/words.h"
#include "core/scene/description.h"

namespace raylane {
namespace {

const Rule kShare{.low = 0, .high = 1};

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
      {"roughness", kShare, "0 is a mirror. 0.5 by default, or 0 with `transmission`."},
      {"metalness", kShare, "1 for a metal, whose reflections take its colour.", 0},
      {"emission", rules::color, "The radiance that the surface gives off."},
      {"transmission", kShare, "The share of the light that passes through, as in glass.", 0},
      {"ior", {.low = 1, .high = 10}, "The index of refraction.", 1.5},
      {"absorption",
       {.length = 3, .low = 0, .high = 1e18},
       "The extinction of red, green and blue inside, for each unit of length."},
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
std::shared_ptr<const TexturePicture> picture_for(const TextureSource& source, Palette& palette,
                                                  const Palette* earlier) {
  const auto find_in = [&](const Palette& holder) {
    const auto found = std::ranges::find_if(
        holder.pictures, [&](const auto& picture) { return picture->is_from(source); });
    return found != holder.pictures.end() ? *found : nullptr;
  };
  if (auto own = find_in(palette)) return own;
  const auto kept = earlier != nullptr ? find_in(*earlier) : nullptr;
  return palette.pictures.emplace_back(kept ? kept : std::make_shared<TexturePicture>(source));
}

NamedTexture read_texture(const std::string& name, const Value& object, Palette& palette,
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
  std::optional<Encoding> encoding;
  if (fields.has("color_space")) encoding = fields.choice<Encoding>("color_space");
  try {
    return {picture_for(source, palette, earlier), encoding, fields.choice<Filter>("filter")};
  } catch (const Error& error) {
    fields.fail("file", error.what());
  }
}

void read_optics(const Fields& fields, Material& material) {
  const auto number = [&](const char* key) { return static_cast<float>(fields.number(key)); };
  const auto set = [&](Channel channel, const Vec3f& value, bool used) {
    material.plain[channel] = value;
    if (used) material.channels.add(channel);
  };
  const bool glossy =
      fields.has("roughness") || fields.has("metalness") || fields.has("transmission");
  const float usual_roughness = fields.has("transmission") ? 0 : 0.5F;
  set(Channel::finish,
      {fields.has("roughness") ? number("roughness") : usual_roughness, number("metalness"),
       glossy ? 1.0F : 0.0F},
      glossy);
  set(Channel::glass, {number("transmission"), number("ior"), 0},
      number("transmission") > 0 || fields.has("ior"));
  for (const auto& [key, channel] :
       {std::pair("emission", Channel::emission), std::pair("absorption", Channel::absorption)}) {
    if (fields.has(key)) set(channel, to_vec3f(fields.vector(key)), !fields.vector(key).isZero(0));
  }
  material.brightest_emission = material.plain[Channel::emission];
}

Material read_material(const Value& object, const Palette& palette) {
  const Fields fields(object, material_form());
  Material material;
  if (fields.has("texture")) {
    material.texture = texture_named(fields["texture"], palette, TextureUse::color);
    material.plain[Channel::albedo] = {1, 1, 1};
  }
  if (fields.has("color")) material.plain[Channel::albedo] = to_vec3f(fields.vector("color"));
  read_optics(fields, material);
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

TexelView texture_named(const Value& name, const Palette& palette, TextureUse use) {
  const auto found = palette.textures.find(name.text());
  if (found == palette.textures.end()) {
    std::vector<std::string_view> names;
    for (const auto& texture : palette.textures) names.emplace_back(texture.first);
    throw Fault(name, unknown_name("texture", name.text(), names));
  }
  const auto& [picture, encoding, filter] = found->second;
  const Texels& texels = picture->texels(encoding.value_or(picture->default_encoding(use)));
  return {texels.values.get(), texels.width, texels.height, filter};
}

Palette read_palette(const Fields& scene, const Assets& assets, const Palette* earlier) {
  Palette palette;
  palette.assets = assets;
  auto& textures = palette.textures;
  for (const auto& [name, texture] : scene["textures"].record())
    textures[name] = read_texture(name, texture, palette, earlier);
  for (const auto& [name, texture] : assets.textures) {
    if (!textures.contains(name)) textures[name] = read_texture(name, Record{}, palette, earlier);
  }
  palette.materials.resize(kDefaultMaterial + 1);
  for (const auto& [name, material] : scene["materials"].record()) {
    palette.numbers[name] = static_cast<int>(palette.materials.size());
    palette.materials.push_back(read_material(material, palette));
    palette.channels.add(palette.materials.back().channels);
  }
  return palette;
}

Rule texture_rule() { return rules::object(texture_form); }
Rule material_rule() { return rules::object(material_form); }

}  // namespace raylane
