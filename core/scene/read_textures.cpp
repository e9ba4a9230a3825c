// Reads the entries of `textures`: pictures and patterns.
#include <fmt/format.h>

#include "core/document/words.h"
#include "core/scene/description.h"
#include "simd/formulas/noise.h"

namespace raylane {
namespace {

const Form& texture_form() {
  static const Rule wrap = rules::one_of({"repeat", "clamp", "mirror"});
  static const Form form{
      {"file", rules::text,
       "A PNG, JPEG, Radiance HDR or OpenEXR file, relative to the scene. A texture from memory "
       "needs none."},
      {"filter", rules::one_of({"nearest", "bilinear", "auto"}),
       "How texels are interpolated. `auto` averages over the ray's footprint.", "auto"},
      {"color_space", rules::one_of({"srgb", "linear"}),
       "Of the file's values. By default sRGB for colours in integers, and else linear."},
      {"wrap", wrap, "What lies beyond the picture's edges.", "repeat"},
      {"wrap_v", wrap, "The same for v alone, where it differs."},
      {"pattern", rules::one_of({"checker", "grid", "noise"}), "A formula in place of a file."},
      {"colors", rules::list_of(rules::color), "The two of a pattern. Black and white by default."},
      {"line_width", {.low = 0, .high = 1}, "Of a grid, as a share of a cell.", 0.05},
      {"octaves", rules::whole(1, kMaxOctaves), "Of noise: each adds detail of half the size.", 4},
  };
  return form;
}

void refuse_keys(const Fields& fields, std::initializer_list<const char*> keys, const char* owner) {
  for (const char* key : keys) {
    if (fields.has(key)) fields.fail(key, fmt::format("only {} has this key", owner));
  }
}

PatternView read_pattern(const Fields& fields) {
  PatternView pattern{fields.choice<PatternView::Kind>("pattern"),
                      {{{0, 0, 0}, {1, 1, 1}}},
                      static_cast<float>(fields.number("line_width")),
                      fields.whole("octaves")};
  refuse_keys(fields, {"file", "filter", "color_space", "wrap", "wrap_v"}, "a picture");
  if (pattern.kind != PatternView::Kind::grid) refuse_keys(fields, {"line_width"}, "a grid");
  if (pattern.kind != PatternView::Kind::noise) refuse_keys(fields, {"octaves"}, "noise");
  if (!fields.has("colors")) return pattern;
  if (fields["colors"].list().size() != 2) fields.fail("colors", "expected a list of 2 colours");
  for (size_t i = 0; i < 2; ++i) {
    const Value color = expand_color(fields["colors"].list()[i]);
    for (int part = 0; part < 3; ++part)
      pattern.colors[i][part] = static_cast<float>(color.list()[part].number());
  }
  return pattern;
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
  NamedTexture texture{};
  const auto& [folder, in_memory] = palette.assets;
  TextureSource source;
  if (fields.has("pattern")) texture.pattern = read_pattern(fields);
  if (const auto given = in_memory.find(name); given != in_memory.end()) {
    source = {name, given->second};
  } else if (fields.has("pattern")) {
    return texture;
  } else if (fields.has("file")) {
    source = TextureSource::of_file(folder / fields["file"].text());
  } else {
    throw Fault(object, "the key \"file\" is missing, and there is no \"pattern\"");
  }
  if (!fields.has("pattern")) refuse_keys(fields, {"colors", "line_width", "octaves"}, "a pattern");
  texture.filter = fields.choice<Filter>("filter");
  if (fields.has("color_space")) texture.encoding = fields.choice<Encoding>("color_space");
  if (fields.has("wrap") || fields.has("wrap_v")) {
    texture.wrap = {fields.choice<Wrap>("wrap"),
                    fields.choice<Wrap>(fields.has("wrap_v") ? "wrap_v" : "wrap")};
  }
  try {
    texture.picture = picture_for(source, palette, earlier);
  } catch (const Error& error) {
    fields.fail("file", error.what());
  }
  return texture;
}

}  // namespace

TextureView NamedTexture::view(TextureUse use, bool has_footprints) const {
  if (!picture) return {{}, pattern};
  const Filter used = filter == Filter::by_footprint && !has_footprints ? Filter::bilinear : filter;
  const Texels& texels = picture->texels(encoding.value_or(picture->default_encoding(use)),
                                         used == Filter::by_footprint);
  return {
      {texels.values.get(), texels.width, texels.height, used, wrap.value_or(std::array<Wrap, 2>{}),
       texels.levels.data(), static_cast<int32_t>(texels.levels.size() / kLevelFloats)},
      {}};
}

Vec3f NamedTexture::brightest(const TextureView& view) const {
  return picture ? picture->texels_at(view.picture.texels)->brightest
                 : max(pattern.colors[0], pattern.colors[1]);
}

const NamedTexture& find_texture(const Value& name, const Palette& palette) {
  const auto found = palette.textures.find(name.text());
  if (found != palette.textures.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& texture : palette.textures) names.emplace_back(texture.first);
  throw Fault(name, unknown_name("texture", name.text(), names));
}

TexelView texture_named(const Value& name, const Palette& palette, TextureUse use) {
  const NamedTexture& texture = find_texture(name, palette);
  if (!texture.picture)
    throw Fault(name, fmt::format("expected a picture, but {} is a pattern", quote(name.text())));
  return texture.view(use, false).picture;
}

void read_textures(const Value& entries, Palette& palette, const Palette* earlier) {
  for (const auto& [name, entry] : entries.record())
    palette.textures[name] = read_texture(name, entry, palette, earlier);
  for (const auto& [name, pixels] : palette.assets.textures) {
    if (!palette.textures.contains(name))
      palette.textures[name] = read_texture(name, Record{}, palette, earlier);
  }
}

Rule texture_rule() { return rules::object(texture_form); }

}  // namespace raylane
