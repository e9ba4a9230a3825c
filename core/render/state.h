// What a Scene holds.
#pragma once

#include <deque>
#include <mutex>

#include "core/accelerate/world.h"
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

struct Scene::State {
  Value document;
  std::filesystem::path folder;
  std::string name;  ///< of the file, for messages; may be empty
  Description description;
  std::shared_ptr<WorldCache> worlds;

  /// Call it in a TBB arena. The arguments are those of RenderOptions.
  std::shared_ptr<const World> world(bool prune = true, bool rebuild = false) const;
};

}  // namespace raylane
