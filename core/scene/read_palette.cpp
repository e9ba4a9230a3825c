// Reads the materials, after the textures that they name.
#include "core/scene/description.h"

namespace raylane {
namespace {

const Rule kShare{.low = 0, .high = 1};

struct SlotKey {
  const char* key;
  Channel channel;
};

/// In the order of Slot.
constexpr std::array<SlotKey, kSlotCount> kSlotKeys{{{"texture", Channel::albedo},
                                                     {"emission_texture", Channel::emission},
                                                     {"roughness_texture", Channel::finish},
                                                     {"metalness_texture", Channel::finish},
                                                     {"normal_texture", Channel::normal},
                                                     {"bump_texture", Channel::normal}}};

const Form& material_form() {
  static const Rule names = rules::either({rules::text, rules::list_of(rules::text)});
  static const Rule factors = rules::either({rules::pair, rules::vector});
  static const Form form{
      {"color", rules::color,
       "0.8 grey by default; with a texture, a tint that is white by default."},
      {"texture", names,
       "A name from `textures`; or three, for a tri-planar map along x, y and z."},
      {"roughness", kShare, "0 is a mirror. 0.5 by default, or 0 with `transmission`."},
      {"metalness", kShare, "1 for a metal, whose reflections take its colour.", 0},
      {"emission", rules::color, "The radiance that the surface gives off."},
      {"transmission", kShare, "The share of the light that passes through, as in glass.", 0},
      {"ior", {.low = 1, .high = 10}, "The index of refraction.", 1.5},
      {"absorption",
       {.length = 3, .low = 0, .high = 1e18},
       "The extinction of red, green and blue inside, for each unit of length."},
      {"emission_texture", names, "Multiplies `emission`, which then is white by default."},
      {"roughness_texture", names, "Its green multiplies `roughness`, which then is 1 by default."},
      {"metalness_texture", names, "Its blue multiplies `metalness`, which then is 1 by default."},
      {"normal_texture", names, "A normal map: red leans along u, and green along v."},
      {"normal_strength", {.low = -1e3, .high = 1e3}, "Multiplies the normal map's slopes.", 1},
      {"bump_texture", names, "Heights that shade the surface without moving it."},
      {"bump_height", rules::number, "Of white above black, in the node's units.", 0.02},
      {"mapping", rules::one_of({"planar", "triplanar", "polar", "spherical", "solid"}),
       "From a surface point to (u, v). Tri-planar by default, or solid with only patterns."},
      {"scale", factors, "Multiplies (u, v), or the point of a solid map.", 1},
      {"offset", factors, "Is then added.", 0},
      {"unmirror", rules::flag, "Make lettering read correctly from every side.", false},
      {"space", rules::one_of({"object", "world"}), "Whether the texture moves with its node.",
       "object"},
      {"axes", rules::one_of({"xy", "xz", "zy"}), "The coordinates of a planar map.", "xy"},
      {"sharpness", {.low = 1e-3, .high = 1e4}, "The power of a tri-planar map's weights.", 1},
      {"normalize", rules::flag, "Divide the tri-planar weights by their sum.", true},
  };
  return form;
}

void read_optics(const Fields& fields, Material& material) {
  const auto number = [&](const char* key) { return static_cast<float>(fields.number(key)); };
  const auto set = [&](Channel channel, const Vec3f& value, bool used) {
    material.plain[channel] = value;
    if (used) material.channels.add(channel);
  };
  const bool glossy = fields.has("roughness") || fields.has("metalness") ||
                      fields.has("transmission") || material.textured.has(Channel::finish);
  const float usual_roughness = material[Slot::roughness] != nullptr ? 1
                                : fields.has("transmission")         ? 0
                                                                     : 0.5F;
  const float usual_metalness = material[Slot::metalness] != nullptr ? 1 : 0;
  set(Channel::finish,
      {fields.has("roughness") ? number("roughness") : usual_roughness,
       fields.has("metalness") ? number("metalness") : usual_metalness, glossy ? 1.0F : 0.0F},
      glossy);
  set(Channel::glass, {number("transmission"), number("ior"), 0},
      number("transmission") > 0 || fields.has("ior"));
  for (const auto& [key, channel] :
       {std::pair("emission", Channel::emission), std::pair("absorption", Channel::absorption)}) {
    if (fields.has(key)) set(channel, to_vec3f(fields.vector(key)), !fields.vector(key).isZero(0));
  }
}

/// The texture of each axis.
std::array<const NamedTexture*, 3> textures_in(const Value& names, const Palette& palette) {
  const bool listed = names.kind() == Value::Kind::list;
  if (listed && names.list().size() != 3) throw Fault(names, "expected one name or a list of 3");
  std::array<const NamedTexture*, 3> textures{};
  for (size_t axis = 0; axis < 3; ++axis)
    textures[axis] = &find_texture(listed ? names.list()[axis] : names, palette);
  return textures;
}

Mapping choose_mapping(const Fields& fields, const Palette& palette) {
  const char* listed = nullptr;
  const char* picture = nullptr;
  bool textured = false;
  for (const auto& [key, channel] : kSlotKeys) {
    if (!fields.has(key)) continue;
    textured = true;
    if (fields[key].kind() == Value::Kind::list) listed = key;
    if (textures_in(fields[key], palette)[0]->picture) picture = key;
  }
  const auto is_pair = [&](const char* key) {
    return fields[key].kind() == Value::Kind::list && fields[key].list().size() == 2;
  };
  const bool solid = textured && picture == nullptr && listed == nullptr && !is_pair("scale") &&
                     !is_pair("offset");
  const Mapping mapping = fields.has("mapping") ? fields.choice<Mapping>("mapping")
                          : solid               ? Mapping::solid
                                                : Mapping::triplanar;
  if (listed != nullptr && mapping != Mapping::triplanar)
    fields.fail(listed, "only a tri-planar map takes a texture for each axis");
  if (mapping != Mapping::solid) return mapping;
  if (picture != nullptr) fields.fail(picture, "a solid map takes patterns, not pictures");
  if (fields.has("normal_texture"))
    fields.fail("normal_texture", "a solid map has no u and v to lean along; use `bump_texture`");
  return mapping;
}

Vec3f read_factors(const Fields& fields, const char* key, Mapping mapping) {
  const size_t count = mapping == Mapping::solid ? 3 : 2;
  if (fields[key].kind() == Value::Kind::list && fields[key].list().size() != count) {
    fields.fail(key, count == 3 ? "expected a number or a list of 3, as the mapping is solid"
                                : "expected a number or a list of 2, as the mapping is not solid");
  }
  Vec3f factors{};
  for (size_t i = 0; i < count; ++i) factors[i] = static_cast<float>(fields.component(key, i));
  return factors;
}

void read_mapping(const Fields& fields, const Palette& palette, Material& material) {
  material.mapping = choose_mapping(fields, palette);
  material.axes = fields.choice<Axes>("axes");
  material.in_world_space = fields["space"].text() == "world";
  material.normalize = fields["normalize"].flag();
  material.sharpness = static_cast<float>(fields.number("sharpness"));
  material.scale = read_factors(fields, "scale", material.mapping);
  material.offset = read_factors(fields, "offset", material.mapping);
  material.unmirror = fields["unmirror"].flag();
  if (material.unmirror && material.mapping == Mapping::polar) {  // u becomes 1 − u
    material.offset.x += material.scale.x;
    material.scale.x = -material.scale.x;
  }
}

/// Returns the brightest colour of the emission's texture, or white.
Vec3f read_slots(const Fields& fields, const Palette& palette, Material& material) {
  // A globe's north pole must not blend with its south pole.
  const bool ends_at_poles =
      material.mapping == Mapping::spherical && material.scale.y == 1 && material.offset.y == 0;
  Vec3f brightest = fields.has("emission_texture") ? Vec3f{} : Vec3f{1, 1, 1};
  for (size_t slot = 0; slot < kSlotKeys.size(); ++slot) {
    const auto& [key, channel] = kSlotKeys[slot];
    if (!fields.has(key)) continue;
    const bool is_color = channel == Channel::albedo || channel == Channel::emission;
    AxisTextures views;
    const auto textures = textures_in(fields[key], palette);
    for (size_t axis = 0; axis < 3; ++axis) {
      const NamedTexture& texture = *textures[axis];
      views[axis] = texture.view(is_color ? TextureUse::color : TextureUse::data, true);
      if (ends_at_poles && !texture.wrap) views[axis].picture.wrap[1] = Wrap::clamp;
      if (channel == Channel::emission) brightest = max(brightest, texture.brightest(views[axis]));
    }
    // One picture for roughness and metalness is read once.
    const bool packed =
        static_cast<Slot>(slot) == Slot::metalness && fields[key] == fields["roughness_texture"];
    material.slots[slot] =
        packed ? material.slots[slot - 1] : std::make_shared<AxisTextures>(views);
    material.textured.add(channel);
    if (is_color) material.plain[channel] = {1, 1, 1};
  }
  material.channels.add(material.textured);
  material.normal_strength = static_cast<float>(fields.number("normal_strength"));
  material.bump_height = static_cast<float>(fields.number("bump_height"));
  // Weights that are not normalized add up to more than 1.
  const bool overlaps = material.mapping == Mapping::triplanar && !material.normalize;
  return brightest * (overlaps && fields.has("emission_texture") ? 3.0F : 1.0F);
}

Material read_material(const Value& object, const Palette& palette) {
  const Fields fields(object, material_form());
  Material material;
  read_mapping(fields, palette, material);
  const Vec3f brightest_texel = read_slots(fields, palette, material);
  if (fields.has("color")) material.plain[Channel::albedo] = to_vec3f(fields.vector("color"));
  read_optics(fields, material);
  material.brightest_emission = material.plain[Channel::emission] * brightest_texel;
  return material;
}

}  // namespace

Palette read_palette(const Fields& scene, const Assets& assets, const Palette* earlier) {
  Palette palette;
  palette.assets = assets;
  read_textures(scene["textures"], palette, earlier);
  palette.materials.resize(kDefaultMaterial + 1);
  for (const auto& [name, material] : scene["materials"].record()) {
    palette.numbers[name] = static_cast<int>(palette.materials.size());
    palette.materials.push_back(read_material(material, palette));
    palette.channels.add(palette.materials.back().channels);
  }
  return palette;
}

Rule material_rule() { return rules::object(material_form); }

}  // namespace raylane
