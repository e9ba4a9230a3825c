// Many images in one run: scenes × lines of overrides × sweeps × frames.
#pragma once

#include "raylane/scene.hpp"

namespace raylane {

struct Sweep {
  std::string name;  ///< of a parameter, or a JSON pointer
  List values;
};

/// Counted from 0. Both ends are included.
struct FrameRange {
  int first = 0, last = 0;
};

/// Every count-th image of a batch, starting with the index-th.
struct Shard {
  int index = 0, count = 1;
};

struct BatchFailure {
  std::filesystem::path scene;
  std::string message;  ///< names the scene or the file, and the cause
  std::string image;    ///< which of the scene's images, such as "r=2, frame 7"; may be empty
};

struct Batch {
  std::vector<std::filesystem::path> scenes;
  Record changes;                   ///< to every scene, as for Scene::with
  std::filesystem::path overrides;  ///< JSON Lines; each line makes a variant of every scene
  std::vector<Sweep> sweeps;        ///< every combination of their values makes one too
  std::optional<FrameRange> frames;
  Shard shard;

  /// The files' names. #### is the frame; {scene}, {frame}, {variant}, {layer} and the keys of
  /// sweeps and overrides are fields.
  std::string output;
  std::vector<Layer> layers{Layer::color};
  /// In place of `output`: receives each image's 8-bit RGB, in order. A failure ends the stream.
  std::function<void(std::span<const std::byte>)> stream;

  /// By default raylane-manifest.jsonl in the output's folder, unless a plain name is written with
  /// no `resume`. An empty path means none.
  std::optional<std::filesystem::path> manifest;
  bool resume = false;  ///< skip the images that the manifest shows to be up to date, and continue
                        ///< from checkpoints

  /// `progress` covers the whole batch. False stops it, and keeps what is finished. The time limit
  /// is for each image. Each image's checkpoint and preview are named after its file.
  RenderOptions options;
  /// Called as failures happen, and never at the same time as itself or `progress`.
  std::function<void(const BatchFailure&)> on_failure;
  /// Called, on any thread, before each input file is opened, whether or not it exists.
  std::function<void(const std::filesystem::path&)> on_read;
};

/// Of this shard. An image with a file for each layer counts once.
struct BatchSummary {
  int64_t images = 0, rendered = 0, up_to_date = 0, failed = 0;
  std::vector<std::filesystem::path> failed_scenes;
  std::string stopped_by;  ///< why the batch ended early; empty if it did not

  bool complete() const { return rendered + up_to_date == images && stopped_by.empty(); }
};

/// Throws Error, before it writes anything, for a batch that is wrong as a whole, such as one in
/// which two images have one name. A bad scene fails only its own images.
RAYLANE_API BatchSummary render_batch(const Batch& batch);

}  // namespace raylane
