#pragma once

#include <spawn.h>

#include <algorithm>
#include <csignal>
#include <thread>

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

/// Starts a command line, and signals it once a file exists. Returns the signal that ended it.
inline int signal_when_present(const Folder& folder, const std::string& arguments,
                               const std::string& file, int signal) {
  const std::string line = "cd '" + folder / "" + "' && exec '" RAYLANE_COMMAND "' " + arguments;
  const std::array<const char*, 4> words{"sh", "-c", line.c_str(), nullptr};
  // The tests themselves may run with Ctrl-C ignored.
  const auto before = std::signal(SIGINT, SIG_DFL);
  pid_t child = 0;
  REQUIRE(posix_spawnp(&child, "sh", nullptr, nullptr, const_cast<char**>(words.data()), environ) ==
          0);
  std::signal(SIGINT, before);
  int status = 0;
  while (!std::filesystem::exists(folder / file)) {
    if (waitpid(child, &status, WNOHANG) == child) return 0;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  kill(child, signal);
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

}  // namespace raylane::test
