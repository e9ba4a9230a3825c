#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "core/accelerate/world.h"
#include "core/document/pointer.h"
#include "core/document/words.h"
#include "core/image/files.h"
#include "core/render/frame.h"
#include "core/render/state.h"
#include "core/render/threads.h"

namespace raylane {
namespace {

constexpr uintmax_t kMaxSceneBytes = uintmax_t{1} << 30;

/// Tells a user the file, the place and the cause.
Error located(const Fault& fault, const Value& document, const std::string& name) {
  std::string message = fault.what();
  for (const std::string& part : {shorten(pointer_to(document, fault.where)), name}) {
    if (!part.empty()) message = fmt::format("{}: {}", part, message);
  }
  return Error{message};
}

std::shared_ptr<const Scene::State> read_state(Scene::State state, const Scene::State* earlier) {
  const DefaultFloatMode float_mode;
  try {
    const std::optional<Precedent> precedent =
        earlier != nullptr ? std::optional<Precedent>({earlier->document, earlier->description})
                           : std::nullopt;
    state.description =
        read_description(state.document, state.folder, precedent ? &*precedent : nullptr);
  } catch (const Fault& fault) {
    throw located(fault, state.document, state.name);
  }
  const bool same_geometry =
      earlier != nullptr && earlier->description.geometry == state.description.geometry;
  state.worlds = same_geometry ? earlier->worlds : std::make_shared<WorldCache>();
  return std::make_shared<const Scene::State>(std::move(state));
}

Scene::State unread(const Value& document, const std::filesystem::path& folder, std::string name) {
  return {.document = document,
          .folder = folder,
          .name = std::move(name),
          .description = {},
          .worlds = {}};
}

Value changed(Value document, const Record& changes) {
  for (const auto& [pointer, value] : changes) document = document.with(pointer, value);
  return document;
}

}  // namespace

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

std::shared_ptr<const World> Scene::State::world(bool prune, bool rebuild) const {
  try {
    WorldCache fresh;
    return (rebuild ? fresh : *worlds)
        .get(*description.geometry,
             prune ? detail_for(description, spread_of(description)) : Detail{});
  } catch (const Fault& fault) {
    throw located(fault, Record{{"objects", description.geometry->source}}, name);
  }
}

Scene::Scene(const Value& document, const std::filesystem::path& folder)
    : state_(read_state(unread(document, folder, ""), nullptr)) {}

Scene Scene::load(const std::filesystem::path& file, const Record& changes) {
  const std::string text = read_file(file, kMaxSceneBytes);
  Value document;
  try {
    document = changed(Value::parse(text), changes);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
  return Scene(read_state(unread(document, file.parent_path(), file.string()), nullptr));
}

Scene Scene::with(const Record& changes) const {
  return Scene(read_state(unread(changed(state_->document, changes), state_->folder, state_->name),
                          state_.get()));
}

void Scene::prepare(int threads) const {
  run_on_threads(threads, [&] { state_->world(); });
}

const Value& Scene::document() const { return state_->document; }
int Scene::width() const { return state_->description.film.width; }
int Scene::height() const { return state_->description.film.height; }
int Scene::samples() const { return state_->description.film.samples; }
Encoding Scene::encoding() const { return state_->description.film.encoding; }

}  // namespace raylane
