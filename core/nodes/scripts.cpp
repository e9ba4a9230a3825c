#include "core/nodes/scripts.h"

#include <fmt/format.h>

#include "core/glsl/sampling/sampling.h"
#include "core/glsl/shader.h"
#include "core/scene/description.h"
#include "core/system/files.h"

namespace raylane {
namespace {

Content read_placeholder(const Fields& fields) {
  if (fields.has("file") == fields.has("source"))
    throw Fault(fields.object(), "expected either \"file\" or \"source\"");
  return Leaf{.shape = Scripted{}, .box = {}, .symmetric = {}};
}

glsl::Source source_of(const Fields& fields, const std::filesystem::path& folder) {
  const std::string& prelude = fields["prelude"].text();
  if (fields.has("source")) return {"source", fields["source"].text(), prelude, folder};
  const std::filesystem::path file = (folder / fields["file"].text()).lexically_normal();
  return {file.string(), read_text(file, glsl::kMaxSourceBytes), prelude, file.parent_path()};
}

/// A vector, or a matrix or an array as a list of vectors.
std::vector<double> numbers_of(const Value& value) {
  std::vector<double> numbers;
  const auto items_of = [](const Value& whole) {
    return whole.kind() == Value::Kind::list ? std::span(whole.list()) : std::span(&whole, 1);
  };
  for (const Value& item : items_of(value)) {
    for (const Value& part : items_of(item)) {
      if (part.kind() != Value::Kind::boolean) check(part, rules::number);
      numbers.push_back(part.kind() == Value::Kind::boolean ? part.flag() : part.number());
    }
  }
  return numbers;
}

glsl::Bindings bindings_of(const Fields& fields, const Palette& palette, const Occasion& occasion) {
  glsl::Bindings bindings;
  if (fields.has("function")) bindings.function = fields["function"].text();
  bindings.picks_materials = fields.has("materials");
  const std::vector<double> size{1.0 * occasion.width, 1.0 * occasion.height, 1};
  bindings.offered = {{"iTime", {occasion.seconds}},
                      {"iGlobalTime", {occasion.seconds}},
                      {"iTimeDelta", {1 / occasion.fps}},
                      {"iFrameRate", {occasion.fps}},
                      {"iFrame", {std::floor(occasion.seconds * occasion.fps + 1e-6)}},
                      {"iResolution", size},
                      {"iChannelResolution", std::vector<double>(12, 1.0)}};
  for (const auto& [name, value] : fields["uniforms"].record()) {
    if (value.kind() != Value::Kind::text) {
      bindings.uniforms[name] = numbers_of(value);
      continue;
    }
    const TexelView view = bindings.samplers[name] =
        texture_named(value, palette, TextureUse::data);
    for (int channel = 0; channel < 4; ++channel) {
      if (name != fmt::format("iChannel{}", channel)) continue;
      bindings.offered["iChannelResolution"][3 * channel] = view.width;
      bindings.offered["iChannelResolution"][3 * channel + 1] = view.height;
    }
  }
  return bindings;
}

Box3 bounds_of(const Fields& fields) {
  const List& corners = fields["bounds"].list();
  if (corners.size() != 2) fields.fail("bounds", "expected [low, high], each a list of 3 numbers");
  Box3 box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min()[axis] = corners[0].list()[axis].number();
    box.max()[axis] = corners[1].list()[axis].number();
    if (static_cast<float>(box.min()[axis]) >= static_cast<float>(box.max()[axis]))
      fields.fail("bounds", "expected the first corner to be below the second along each axis");
  }
  return box;
}

}  // namespace

NodeType script_type() {
  const Rule corner{.length = 3, .low = -1e12, .high = 1e12};
  const Rule scalar = rules::either({rules::number, rules::flag});
  const Rule item = rules::either({rules::number, rules::flag, rules::list_of(scalar)});
  const Rule uniform =
      rules::either({rules::number, rules::flag, rules::list_of(item), rules::text});
  return {"glsl",
          "A distance function of a vec3, written in GLSL.",
          {{"file", rules::text, "The source's path."},
           {"source", rules::text, "The source itself, in place of `file`."},
           {"function", rules::text, "The distance function; by default, the likeliest one."},
           {"bounds", rules::list_of(corner),
            "The low and the high corner of a box to which the solid is cut."},
           {"prelude", rules::text, "GLSL that is placed before the source.", ""},
           {"uniforms", rules::map_of(uniform),
            "Values by name; for a sampler, a name from `textures`.", Record{}},
           {"materials", rules::list_of(rules::text),
            "Names from `materials`, among which the function's second value picks."},
           {"steepness",
            {.low = 1e-6, .high = 1e3},
            "The most by which the function overstates a distance; estimated by default."}},
          read_placeholder};
}

bool is_script(const std::filesystem::path& file) {
  constexpr std::array kExtensions{".glsl", ".frag", ".fs", ".fsh"};
  return std::ranges::count(kExtensions, extension_of(file)) > 0;
}

void ScriptReader::read(const Fields& fields, Leaf& leaf) {
  was_used_ = true;
  const glsl::Bindings bindings = bindings_of(fields, palette_, occasion_);
  if (bindings.picks_materials && fields["materials"].list().empty())
    fields.fail("materials", "expected at least one name, found none");
  if (fields.has("bounds")) leaf.box = bounds_of(fields);
  try {
    const glsl::Source source = source_of(fields, occasion_.folder);
    const auto [field, includes] = glsl::specialize(source, bindings);
    if (fields.has("file")) files_.emplace_back(source.name);
    files_.insert(files_.end(), includes.begin(), includes.end());
    if (fields.has("steepness")) field->steepness = static_cast<float>(fields.number("steepness"));
    if (fields.has("bounds")) {
      field->subject = field->bounds = to_bounds(leaf.box);
    } else {
      leaf.box = glsl::find_bounds(*field) ? everywhere() : to_eigen(field->bounds);
    }
    leaf.shape = Scripted{field.get(), static_cast<int>(field->distance.code.size())};
    leaf.storage = field;
  } catch (const Error& error) {
    throw Fault(fields.object(), error.what());
  }
}

}  // namespace raylane
