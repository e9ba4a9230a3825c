#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "core/accelerate/world.h"
#include "core/document/pointer.h"
#include "core/document/words.h"
#include "core/render/frame.h"
#include "core/scene/script_scene.h"
#include "core/scene/state.h"
#include "core/system/files.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

constexpr uintmax_t kMaxSceneBytes = uintmax_t{1} << 30;

Error named(const std::string& name, const std::string& message) {
  return Error{name.empty() ? message : fmt::format("{}: {}", name, message)};
}

/// Tells a user the place and the cause.
Error located(const Fault& fault, const Value& document) {
  return named(shorten(pointer_to(document, fault.where)), fault.what());
}

/// Whether the objects at the time 0 are surely the same in both.
bool start_alike(const Value& a, const Value& b) {
  return std::ranges::all_of(std::array{"objects", "shapes", "parameters"}, [&](const char* key) {
    return a.find(key) != nullptr && b.find(key) != nullptr ? *a.find(key) == *b.find(key)
                                                            : a.find(key) == b.find(key);
  });
}

Description read_still(const Still& still, double seconds, const Assets& assets,
                       const Scene::State* earlier, const Box3* subject) {
  const Value& document = still.document;
  const Moment moment{seconds, still.animation.fps};
  try {
    if (earlier == nullptr) return read_description(document, assets, moment, nullptr, subject);
    const Precedent precedent{earlier->still.document, earlier->description};
    return read_description(document, assets, moment, &precedent, subject);
  } catch (const Fault& fault) {
    throw located(fault, document);
  }
}

void read_moment(Scene::State& state, const Scene::State* earlier) {
  const auto& [document, assets, name] = state.source;
  try {
    state.timeline = earlier != nullptr && same_storage(document, earlier->source.document)
                         ? earlier->timeline
                         : std::make_shared<const Timeline>(
                               document, earlier != nullptr ? earlier->timeline.get() : nullptr);
    state.still = state.timeline->at(state.seconds);
    // A default camera frames the objects as they start. If it followed them, none would move.
    std::optional<Box3> subject;
    if (state.seconds != 0) {
      subject = earlier != nullptr && start_alike(document, earlier->source.document)
                    ? earlier->description.subject
                    : read_still(state.timeline->at(0), 0, assets, earlier, nullptr).subject;
    }
    state.description =
        read_still(state.still, state.seconds, assets, earlier, subject ? &*subject : nullptr);
  } catch (const Fault& fault) {
    throw located(fault, document);
  }
}

}  // namespace

SceneSource SceneSource::load(const std::filesystem::path& file) {
  if (is_script(file)) return {scene_of_script(file), {file.parent_path(), {}}, file.string()};
  const std::string text = read_text(file, kMaxSceneBytes);
  try {
    return {Value::parse(text), {file.parent_path(), {}}, file.string()};
  } catch (const Error& error) {
    throw named(file.string(), error.what());
  }
}

SceneSource SceneSource::with(const Record& changes) const {
  SceneSource changed = *this;
  try {
    for (const auto& [pointer, value] : changes)
      changed.document = changed.document.with(pointer, value);
  } catch (const Error& error) {
    throw named(name, error.what());
  }
  return changed;
}

SceneSource SceneSource::with_parameters(const Record& values) const {
  std::vector<std::string_view> declared;
  if (const Value* parameters = document.find("parameters");
      parameters != nullptr && parameters->kind() == Value::Kind::record) {
    for (const auto& parameter : parameters->record()) declared.emplace_back(parameter.first);
  }
  Record changes;
  for (const auto& [key, value] : values) {
    if (std::ranges::count(declared, key) == 0)
      throw named(name, unknown_name("parameter", key, declared));
    changes.emplace_back("/parameters" + pointer_step(key), value);
  }
  return with(changes);
}

Animation SceneSource::animation(std::optional<Timeline>& timeline) const {
  try {
    timeline = Timeline(document, timeline ? &*timeline : nullptr);
    return timeline->at(0).animation;
  } catch (const Fault& fault) {
    throw named(name, located(fault, document).what());
  } catch (const Error& error) {
    throw named(name, error.what());
  }
}

Scene SceneSource::read(double seconds, const Scene::State* earlier) const {
  if (!std::isfinite(seconds)) throw Error(fmt::format("expected a time, found {}", seconds));
  const DefaultFloatMode float_mode;
  const auto state = std::make_shared<Scene::State>();
  state->source = *this;
  state->seconds = seconds;
  try {
    read_moment(*state, earlier);
  } catch (const Error& error) {
    throw named(name,
                seconds == 0 ? error.what() : fmt::format("{} (at {:g} s)", error.what(), seconds));
  }
  for (const std::filesystem::path& file : files_of(state->description)) {
    const bool kept = earlier != nullptr && earlier->file_times.contains(file);
    state->file_times[file] = kept ? earlier->file_times.at(file) : modification_time(file);
  }
  const bool same_geometry =
      earlier != nullptr && earlier->description.geometry == state->description.geometry;
  state->worlds = same_geometry ? earlier->worlds : std::make_shared<WorldCache>();
  return Scene(state);
}

std::shared_ptr<const World> WorldCache::get(const Geometry& geometry, const Detail& detail) {
  constexpr size_t kKept = 4;
  const std::scoped_lock lock(mutex_);
  for (const auto& [its_detail, world] : worlds_) {
    if (its_detail == detail) return world;
  }
  if (worlds_.size() == kKept) worlds_.pop_front();
  // While it holds the lock, this thread must not pick up another render that wants it.
  const auto world = tbb::this_task_arena::isolate(
      [&] { return std::make_shared<const World>(build_world(geometry, detail)); });
  return worlds_.emplace_back(detail, world).second;
}

Detail Scene::State::detail() const { return detail_for(description, spread_of(description)); }

std::shared_ptr<const World> Scene::State::world(const Detail& detail, bool rebuild) const {
  try {
    WorldCache fresh;
    return (rebuild ? fresh : *worlds).get(*description.geometry, detail);
  } catch (const Fault& fault) {
    const Geometry& geometry = *description.geometry;
    const Record parts{{"objects", geometry.objects}, {"shapes", geometry.definitions}};
    throw named(source.name, located(fault, parts).what());
  }
}

Scene::Scene(const Value& document, const std::filesystem::path& folder, const Textures& textures)
    : Scene(SceneSource{document, {folder, textures}, ""}.read(0, nullptr)) {}

Scene Scene::parse(std::string_view json, const std::filesystem::path& folder,
                   const Textures& textures) {
  return Scene(Value::parse(json), folder, textures);
}

Scene Scene::load(const std::filesystem::path& file, const Record& changes,
                  const Textures& textures) {
  SceneSource source = SceneSource::load(file).with(changes);
  source.assets.textures = textures;
  return source.read(0, nullptr);
}

Scene Scene::with(const Record& changes) const {
  return state_->source.with(changes).read(time(), state_.get());
}

Scene Scene::with_parameters(const Record& values) const {
  return state_->source.with_parameters(values).read(time(), state_.get());
}

Scene Scene::with_textures(const Textures& textures) const {
  SceneSource source = state_->source;
  std::vector<std::string_view> known;
  for (const auto& entry : state_->description.palette->textures) known.emplace_back(entry.first);
  for (const auto& [name, texture] : textures) {
    if (std::ranges::count(known, name) == 0)
      throw named(source.name, unknown_name("texture", name, known));
    source.assets.textures.insert_or_assign(name, texture);
  }
  return source.read(time(), state_.get());
}

Scene Scene::at(double seconds) const { return state_->source.read(seconds, state_.get()); }

void Scene::prepare(int threads) const {
  run_on_threads(threads, [&] { state_->world(state_->detail()); });
}

const Value& Scene::document() const { return state_->source.document; }
std::vector<std::filesystem::path> Scene::files() const { return files_of(state_->description); }
double Scene::time() const { return state_->seconds; }
int Scene::frames() const { return state_->still.animation.frames; }
double Scene::fps() const { return state_->still.animation.fps; }
int Scene::width() const { return state_->description.film.width; }
int Scene::height() const { return state_->description.film.height; }
int Scene::samples() const { return state_->description.film.samples; }

ImageSettings Scene::image_settings() const {
  const Film& film = state_->description.film;
  return {.encoding = film.encoding,
          .tone_map = film.tone_map,
          .depth_scale = film.depth_scale,
          .half = film.half,
          .transparent = state_->description.lighting.transparent,
          .samples = film.samples};
}

}  // namespace raylane
