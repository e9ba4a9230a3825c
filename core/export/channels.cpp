#include "core/export/channels.h"

#include <fmt/format.h>

#include "core/document/words.h"

namespace raylane {
namespace {

constexpr std::string_view kLookup = R"(
// iChannel{0} is {1}: linear filter, repeating, bottom row first.
vec3 {2}(float u, float v, float weight) {{
  if (weight <= 0.0) return vec3(0.0, 0.0, 0.0);
  vec4 stored = textureLod(iChannel{0}, {4}, 0.0);
  return {3}(stored.rgb) * weight;
}}
)";

/// The shader does all but repeating itself, so that one setting of a channel serves every use.
std::string place_along(char coordinate, int size, Wrap wrap, bool nearest) {
  std::string place(1, coordinate);
  if (wrap == Wrap::mirror)
    place = fmt::format("1.0 - abs({0} - 2.0 * floor({0} * 0.5) - 1.0)", place);
  if (wrap != Wrap::repeat)
    place = fmt::format("min(max({0}, 0.5 / {1}.0), 1.0 - 0.5 / {1}.0)", place, size);
  return nearest ? fmt::format("(floor({0} * {1}.0) + 0.5) / {1}.0", place, size) : place;
}

}  // namespace

std::string comment_text(std::string_view text) {
  std::string quoted = quote(text);
  // Some shader compilers refuse anything but printable ASCII, even in a comment.
  std::ranges::replace_if(
      quoted, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '_');
  return quoted;
}

void refuse_unprintable(const Palette& palette) {
  for (const auto& [name, number] : palette.numbers) {
    const auto refuse_if = [&, &name = name](bool used, std::string_view what) {
      if (used)
        throw Error(
            fmt::format("the material {} has {}, which cannot be exported", quote(name), what));
    };
    const Material& material = palette.materials[number];
    refuse_if(material.channels.has(Channel::finish), "`roughness`, `metalness` or `transmission`");
    refuse_if(material.channels.has(Channel::emission), "`emission`");
    refuse_if(material.channels.has(Channel::normal), "a `normal_texture` or `bump_texture`");
    const AxisTextures* textures = material[Slot::color];
    refuse_if(textures != nullptr && std::ranges::any_of(*textures, &TextureView::is_pattern),
              "a `pattern`");
  }
}

std::string ShaderChannels::lookup_for(const TexelView& view) {
  const TexturePicture& picture = **std::ranges::find_if(
      palette_.pictures, [&](const auto& held) { return held->texels_at(view.texels) != nullptr; });
  const Texels& texels = *picture.texels_at(view.texels);
  const std::pair content(&picture, texels.encoding);
  const auto channel = std::ranges::find(pictures_, content) - pictures_.begin();
  if (channel == std::ssize(pictures_)) pictures_.push_back(content);
  const bool nearest = view.filter == Filter::nearest;
  std::string name = fmt::format("{}{}", nearest ? "nearest" : "bilinear", channel);
  if (view.wrap != std::array<Wrap, 2>{}) {
    constexpr std::array kWraps{"_repeat", "_clamp", "_mirror"};
    for (const Wrap wrap : view.wrap) name += kWraps[static_cast<size_t>(wrap)];
  }
  if (std::ranges::count(lookups_, name) > 0) return name;
  lookups_.push_back(name);

  const std::string place =
      fmt::format("vec2({}, {})", place_along('u', view.width, view.wrap[0], nearest),
                  place_along('v', view.height, view.wrap[1], nearest));
  functions_ +=
      fmt::format(kLookup, channel, comment_text(picture.source().file.filename().string()), name,
                  texels.encoding == Encoding::srgb ? "decode" : "", place);
  return name;
}

Symbol3 textured_color(Listing& listing, const Material& material, const Symbol3& p,
                       const Symbol3& normal, ShaderChannels& channels) {
  const auto read = [&](int along, const Uv<Symbol>& uv, Symbol weight) -> Symbol3 {
    if (weight.is(0)) return {};
    return listing.add_vector(
        channels.lookup_for((*material[Slot::color])[along].picture) + "({}, {}, {})",
        {mul_add(uv.u, material.scale.x, material.offset.x),
         mul_add(uv.v, material.scale.y, material.offset.y), weight});
  };
  const auto planar = [&](int along, Symbol weight) {
    const Uv<Symbol> uv = planar_map(p, along);
    if (!material.unmirror) return read(along, uv, weight);
    const Uv<Symbol> signs = unmirroring(along, mul_add(is_less(normal[along], 0.0F), -2.0F, 1.0F));
    return read(along, {uv.u * signs.u, uv.v * signs.v}, weight);
  };
  const Vec3f tint = material.plain[Channel::albedo];
  if (material.mapping == Mapping::polar) return read(0, polar_map(p), 1.0F) * tint;
  if (material.mapping == Mapping::spherical) return read(0, spherical_map(p), 1.0F) * tint;
  if (material.mapping == Mapping::planar) return planar(planar_axis(material.axes), 1.0F) * tint;
  const Symbol3 weights = triplanar_weights(normal, material.sharpness, material.normalize);
  Symbol3 sum{};
  for (int along = 0; along < 3; ++along) sum = sum + planar(along, weights[along]);
  return sum * tint;
}

}  // namespace raylane
