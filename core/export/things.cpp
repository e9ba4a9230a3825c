#include "core/export/things.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/lower/lower.h"
#include "simd/formulas/spaces.h"

namespace raylane {
namespace {

constexpr std::string_view kReturnVector = "return vec3({}, {}, {});";

constexpr std::string_view kPlane = R"(
// Object {0}: a plane.
vec2 hit{0}(vec3 origin, vec3 direction, float tolerance, vec2 nearest) {{
{1}  if (t > 0.0 && t < nearest.x) nearest = vec2(t, {0}.0);
  return nearest;
}}

vec3 normal{0}(vec3 p, float tolerance) {{
  return {2};
}}
)";

constexpr std::string_view kSolid = R"(
// Object {0}: a solid, in its own space.
float field{0}(vec3 p) {{
{1}}}

vec3 to_object{0}(vec3 p) {{
{2}}}

vec2 hit{0}(vec3 origin, vec3 direction, float tolerance, vec2 nearest) {{
{3}  vec3 start = to_object{0}(origin);
  vec2 inside = passage(start, along, {4}, {5});
  float t = inside.x, end = min(inside.y, nearest.x);
  for (int i = 0; t <= end; ++i) {{
    float gap = field{0}(start + along * t);
    float slack = tolerance + {6} + SPREAD * t;
    if (abs(gap) < slack || i == MAX_STEPS) {{
      nearest = vec2(clamp(t {8} {9}gap, 0.0, end), {0}.0);
      break;
    }}
    t += {9}(abs(gap) + 0.9 * slack);  // a surface that this crosses is near enough to be hit
  }}
  return nearest;
}}

vec3 normal{0}(vec3 p, float h) {{
  vec3 q = to_object{0}(p);
  float a = field{0}(q + vec3(h, h, h)), b = field{0}(q + vec3(h, -h, -h));
  float c = field{0}(q + vec3(-h, h, -h)), d = field{0}(q + vec3(-h, -h, h));
  vec3 slope = vec3((a - c) + (b - d), (a - b) + (c - d), (a - b) + (d - c));
{7}}}
)";

/// "sphere" for a Sphere.
std::string name_of(const Shape& shape) {
  const char* mangled = std::visit([](const auto& held) { return typeid(held).name(); }, shape);
  const std::unique_ptr<char, void (*)(void*)> type(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  std::string name = type.get();
  name = name.substr(0, name.find('<'));
  name.erase(0, name.rfind(':') + 1);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

template <class S> Symbol distance_to(const S& shape, const Symbol3& p) { return shape(p); }
Symbol distance_to(const Scripted& /*shape*/, const Symbol3& /*p*/) {
  throw Error("cannot export a glsl node");
}

/// The value of every term at p, in object space. The last is the field.
std::vector<Symbol> distances(const Lowered& lowered, const Symbol3& p) {
  std::vector<Symbol> values;
  for (const Term& term : lowered.expression) {
    if (!term.is_primitive()) {
      values.push_back(combine(term.combine, values[term.index], values.back(), term.blend));
      continue;
    }
    const Primitive& primitive = lowered.solid.primitives[term.index];
    const Symbol3 local =
        primitive.frame(into_space(lowered.solid.warps.data(), primitive.space, p));
    const Symbol distance =
        std::visit([&](const auto& shape) { return distance_to(shape, local); }, primitive.shape);
    if (!distance.is_constant())
      distance.listing->name(distance, fmt::format("{}{}", name_of(primitive.shape), term.index));
    values.push_back(mul_add(distance, primitive.gain, primitive.bias));
  }
  return values;
}

class ThingPrinter {
 public:
  ThingPrinter(const Description& description, const Frame& frame, const Vec3d& origin,
               ShaderChannels& channels)
      : frame_(frame),
        origin_(origin),
        channels_(channels),
        material_names_(frame.materials.size(), "the default") {
    for (const auto& [name, number] : description.palette->numbers)
      material_names_[number] = comment_text(name);
  }

  PrintedThing print(size_t number, const Plane& plane) {
    const auto height_of = [&](const Vec3d& point) {
      return static_cast<float>(to_eigen(plane.normal).dot(to_eigen(point)) + plane.offset);
    };
    const HalfSpace height{convert<float>(plane.normal), height_of(origin_)};
    Listing hit;
    const Symbol t =
        height(hit.add_vector("origin")) / dot(hit.add_vector("direction"), -height.normal);
    const Vec3f normal = height_of(frame_.view.eye) < 0 ? -height.normal : height.normal;

    Listing paint;
    const Symbol3 color = albedo(paint, plane.placement, plane.coat, {}, convert<Symbol>(normal));
    return {number, true, 0,
            fmt::format(kPlane, number, hit.print("float t = {};", {t}), literal(normal)) +
                albedo_function(number, paint, color, {plane.coat})};
  }

  PrintedThing print(size_t number, const Object& object, const Lowered& lowered) {
    const Affine to_object = to_object_space(object.placement);
    const Symbol3 eye = to_object(convert<Symbol>(convert<float>(frame_.view.eye - origin_)));
    const float side = distances(lowered, eye).back().value < 0 ? -1 : 1;
    const float noise = rounding_noise(lowered.solid, to_object.shift);
    const Bounds& box = object.solid->tree[0].box;
    const float slack = noise + frame_.view.spread * length(box.high - box.low);
    const Vec3f margin{slack, slack, slack};

    const float steepness = lowered.solid.steepness;
    Listing field;
    const Symbol distance = distances(lowered, field.add_vector("p")).back();
    Listing frames;
    const Symbol3 point = to_object(frames.add_vector("p"));
    const Symbol3 along = to_object.linear(frames.add_vector("direction"));
    const Symbol3 normal = transposed(to_object.linear)(frames.add_vector("slope")) * side;
    const std::string geometry =
        fmt::format(kSolid, number, field.print("return {};", {distance}),
                    frames.print(kReturnVector, {point.x, point.y, point.z}),
                    frames.print("vec3 along = vec3({}, {}, {});", {along.x, along.y, along.z}),
                    literal(box.low - margin), literal(box.high + margin), literal(noise),
                    frames.print("return unit(vec3({}, {}, {}));", {normal.x, normal.y, normal.z}),
                    side < 0 ? '-' : '+', steepness > 1 ? literal(1 / steepness) + " * " : "");

    Listing paint;
    const Symbol3 color = mixed_albedo(paint, object.placement, lowered);
    return {number, false, noise,
            geometry + albedo_function(number, paint, color, lowered.solid.coats)};
  }

 private:
  Affine to_object_space(const Placement& placement) const {
    return {placement.rotation, placement.rotation(convert<float>(origin_ - placement.anchor))};
  }

  Symbol3 albedo(Listing& listing, const Placement& placement, const Coat& coat,
                 const std::vector<Warp>& warps, Symbol3 normal) {
    const Material& material = frame_.materials[coat.material];
    if (material[Slot::color] == nullptr) return convert<Symbol>(material.plain[Channel::albedo]);
    Symbol3 p = listing.add_vector("p");
    if (material.in_world_space) {
      p = (p + convert<float>(origin_)) * static_cast<float>(frame_.view.world->unit);
    } else {
      const bool is_warped = coat.space != kObjectSpace;
      if (is_warped) normal = placement.rotation(normal);
      p = coat.frame(
          into_space(warps.data(), coat.space, to_object_space(placement)(p), {&normal, 1}));
      normal = (is_warped ? coat.rotation : coat.rotation * placement.rotation)(normal);
    }
    return textured_color(listing, material, p, normal, channels_);
  }

  /// Where two operands have one colour nothing is mixed, so their distances go unprinted.
  Symbol3 mixed_albedo(Listing& listing, const Placement& placement, const Lowered& lowered) {
    const Solid& solid = lowered.solid;
    const std::vector<Symbol> values =
        distances(lowered, to_object_space(placement)(listing.add_vector("p")));
    std::vector<Symbol3> colors;
    for (const Term& term : lowered.expression) {
      if (term.is_primitive()) {
        const Coat& coat = solid.coats[solid.primitives[term.index].coat];
        colors.push_back(albedo(listing, placement, coat, solid.warps, listing.add_vector("n")));
        continue;
      }
      const Symbol share =
          share_of_second(term.combine, values[term.index], values[colors.size() - 1], term.blend);
      const Symbol3& a = colors[term.index];
      const Symbol3& b = colors.back();
      colors.push_back({lerp(a.x, b.x, share), lerp(a.y, b.y, share), lerp(a.z, b.z, share)});
    }
    return colors.back();
  }

  std::string albedo_function(size_t number, const Listing& listing, const Symbol3& color,
                              const std::vector<Coat>& coats) const {
    std::set<std::string_view> names;
    for (const Coat& coat : coats) names.insert(material_names_[coat.material]);
    return fmt::format("\n// Material: {}\nvec3 albedo{}(vec3 p, vec3 n) {{\n{}}}\n",
                       fmt::join(names, ", "), number,
                       listing.print(kReturnVector, {color.x, color.y, color.z}));
  }

  const Frame& frame_;
  Vec3d origin_;
  ShaderChannels& channels_;
  std::vector<std::string> material_names_;
};

}  // namespace

std::vector<PrintedThing> print_things(const Description& description, const Frame& frame,
                                       const Vec3d& origin, ShaderChannels& channels) {
  ThingPrinter printer(description, frame, origin, channels);
  const World& world = *frame.view.world;
  const std::vector<Model>& models = description.geometry->models;
  std::vector<PrintedThing> things;
  auto plane = world.planes.begin();
  auto object = world.objects.begin();
  for (size_t number = 0; number < models.size(); ++number) {
    if (lone_plane(models[number]) != nullptr) {
      things.push_back(printer.print(number, *plane++));
    } else if (const Object& solid = *object++; !solid.solid->tree.empty()) {
      things.push_back(printer.print(number, solid, lower(models[number], world.unit)));
    }
  }
  std::stable_partition(things.begin(), things.end(), std::mem_fn(&PrintedThing::is_plane));
  return things;
}

}  // namespace raylane
