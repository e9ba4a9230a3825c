// The `glsl` node: a user's distance function, bound to the scene's values.
#pragma once

#include <filesystem>

#include "core/nodes/node.h"

namespace raylane {

struct Palette;

/// What a source can see of its scene, besides textures.
struct Occasion {
  double seconds = 0, fps = 24;
  int width = 1, height = 1;
  std::filesystem::path folder{};

  bool operator==(const Occasion&) const = default;
};

/// Its `read` leaves the leaf empty, for a ScriptReader to fill.
NodeType script_type();

/// Whether a file that is given as a scene is GLSL, by its extension.
bool is_script(const std::filesystem::path& file);

class ScriptReader {
 public:
  ScriptReader(const Palette& palette, const Occasion& occasion)
      : palette_(palette), occasion_(occasion) {}

  /// Throws a Fault, also for an error in the source.
  void read(const Fields& fields, Leaf& leaf);

  bool was_used() const { return was_used_; }
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  const Palette& palette_;
  const Occasion& occasion_;
  std::vector<std::filesystem::path> files_;
  bool was_used_ = false;
};

}  // namespace raylane
