// What a Scene holds.
#pragma once

#include <map>
#include <mutex>

#include "core/scene/description.h"
#include "raylane/scene.hpp"

namespace raylane {

/// The worlds built from one geometry, by cell budget. Scenes that share the geometry share this.
class WorldCache {
 public:
  /// Builds the world in the current TBB arena, unless it has been built.
  std::shared_ptr<const World> get(const Geometry& geometry, int budget);

 private:
  std::mutex mutex_;
  std::map<int, std::shared_ptr<const World>> worlds_;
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
