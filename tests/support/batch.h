#pragma once

#include <algorithm>

#include "tests/support/pixels.h"
#include "tests/support/shell.h"

namespace raylane::test {

inline const std::string kManifest = "raylane-manifest.jsonl";

/// A shell whose folder also has film.json, of 12 frames that all differ, and its texture.
struct Studio : Shell {
  Studio() {
    folder.write("paint.png", png_of(noise(4, 4)));
    folder.write("film.json", R"({
      "image": {"width": 48, "height": 32, "samples": 2},
      "animation": {"frames": 12, "fps": 10},
      "parameters": {"size": 1},
      "camera": {"position": [0, 1, 5], "look_at": [0, 0, 0]},
      "textures": {"paint": {"file": "paint.png"}}, "materials": {"m": {"texture": "paint"}},
      "objects": [{"type": "box", "scale": {"parameter": "size"}, "material": "m",
                   "rotate": [0, {"keys": [[0, 0], [0.8, 60], [1.1, 80]]}, 0]}]})");
  }

  Scene film() const { return Scene::load(folder / "film.json"); }

  bool holds(const std::string& file, const Scene& scene, Layer layer = Layer::color) const {
    const Folder scratch;
    scene.render({layer}).save(scratch / "expected.png");
    return contents_of(folder / file) == contents_of(scratch / "expected.png");
  }

  /// Sorted, and hidden ones included.
  std::vector<std::string> names_in(const std::string& subfolder) const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder / subfolder))
      names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }
};

}  // namespace raylane::test
