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

std::string texel_center(char coordinate, int size) {
  return fmt::format("(floor({0} * {1}.0) + 0.5) / {1}.0", coordinate, size);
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
  }
}

std::string ShaderChannels::lookup_for(const TexelView& view) {
  const auto channel = std::ranges::find(pictures_, view.texels) - pictures_.begin();
  if (channel == std::ssize(pictures_)) pictures_.push_back(view.texels);
  const bool nearest = view.filter == Filter::nearest;
  std::string name = fmt::format("{}{}", nearest ? "nearest" : "bilinear", channel);
  if (std::ranges::count(lookups_, name) > 0) return name;
  lookups_.push_back(name);

  const TexturePicture& picture = **std::ranges::find_if(
      palette_.pictures, [&](const auto& held) { return held->texels_at(view.texels) != nullptr; });
  const Texels& texels = *picture.texels_at(view.texels);
  const std::string place = nearest ? fmt::format("vec2({}, {})", texel_center('u', view.width),
                                                  texel_center('v', view.height))
                                    : "vec2(u, v)";
  functions_ +=
      fmt::format(kLookup, channel, comment_text(picture.source().file.filename().string()), name,
                  texels.encoding == Encoding::srgb ? "decode" : "", place);
  return name;
}

Symbol3 SymbolSampler::add(const Symbol3& sum, Symbol weight, const Uv<Symbol>& uv) const {
  if (weight.is(0)) return sum;
  return sum +
         listing_.add_vector(lookup_ + "({}, {}, {})",
                             {mul_add(uv.u, material_.scale[0], material_.offset[0]),
                              mul_add(uv.v, material_.scale[1], material_.offset[1]), weight});
}

}  // namespace raylane
