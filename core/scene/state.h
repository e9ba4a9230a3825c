// What a Scene holds.
#pragma once

#include <deque>
#include <mutex>

#include "core/accelerate/world.h"
#include "core/animation/timeline.h"
#include "raylane/scene.hpp"

namespace raylane {

/// The worlds built from one geometry, by their detail. Scenes that share the geometry share this.
class WorldCache {
 public:
  /// Builds the world in the current TBB arena, unless it has been built.
  std::shared_ptr<const World> get(const Geometry& geometry, const Detail& detail);

 private:
  std::mutex mutex_;
  std::deque<std::pair<Detail, std::shared_ptr<const World>>> worlds_;  ///< the latest few
};

/// A document that has not been read yet.
struct SceneSource {
  Value document;
  Assets assets;
  std::string name;  ///< of the file, for messages; may be empty

  static SceneSource load(const std::filesystem::path& file);
  /// As Scene::with and Scene::with_parameters.
  SceneSource with(const Record& changes) const;
  SceneSource with_parameters(const Record& values) const;
  /// Reads no more than it must. `timeline` may be an earlier one, and becomes this document's.
  Animation animation(std::optional<Timeline>& timeline) const;
  /// Shares what still holds with `earlier`, which may be null or come from another file.
  Scene read(double seconds, const Scene::State* earlier) const;
};

// It would otherwise be exported with the class that it is part of.
struct __attribute__((visibility("hidden"))) Scene::State {
  SceneSource source;
  std::shared_ptr<const Timeline> timeline;
  double seconds = 0;
  Still still;
  Description description;
  std::shared_ptr<WorldCache> worlds;
  /// The modification time of each file when it was read.
  std::map<std::filesystem::path, std::filesystem::file_time_type> file_times;

  /// What the camera and the film ask of the acceleration.
  Detail detail() const;
  /// Call it in a TBB arena. With `rebuild` it neither uses nor fills the cache.
  std::shared_ptr<const World> world(const Detail& detail, bool rebuild = false) const;
};

}  // namespace raylane
