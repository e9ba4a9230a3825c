#include "core/scene/script_scene.h"

#include "core/glsl/sampling/lookout.h"
#include "core/glsl/sampling/sampling.h"
#include "core/glsl/shader.h"
#include "core/system/files.h"

namespace raylane {
namespace {

std::optional<glsl::Lookout> lookout_in(const std::filesystem::path& given) {
  const std::filesystem::path file = given.lexically_normal();
  try {
    const glsl::Source source{file.string(), read_text(file, glsl::kMaxSourceBytes), "",
                              file.parent_path()};
    const auto field = glsl::specialize(source, {}).field;
    return glsl::find_bounds(*field) ? glsl::find_lookout(*field) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

Value value_of(const Vec3f& v) { return {v.x, v.y, v.z}; }

}  // namespace

Value scene_of_script(const std::filesystem::path& file) {
  const Value node = Record{{"type", "glsl"}, {"file", file.filename().string()}};
  Record scene{{"objects", List{node}}};
  // No light from outside reaches a room, so its camera brings a lamp.
  if (const auto lookout = lookout_in(file)) {
    const auto [position, ahead, room] = *lookout;
    const Vec3f lamp = position + (ahead + Vec3f{ahead.z, 1, -ahead.x}) * (0.2F * room);
    const float power = 1.5F * room * room;
    const Value light =
        Record{{"type", "point"}, {"position", value_of(lamp)}, {"color", {power, power, power}}};
    scene.emplace_back("camera", Record{{"position", value_of(position)},
                                        {"look_at", value_of(position + ahead * room)},
                                        {"fov", 70}});
    scene.emplace_back("environment", Record{{"color", {0.04, 0.05, 0.07}}});
    scene.emplace_back("lights", List{light});
  }
  return scene;
}

}  // namespace raylane
