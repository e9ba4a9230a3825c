#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "raylane/image.hpp"
#include "raylane/texture.hpp"
#include "raylane/value.hpp"

namespace raylane {

struct Region {
  int x = 0, y = 0, width = 0, height = 0;
};

/// Where a render's effort went. Collecting it slows the render a little.
struct Statistics {
  uint64_t rays = 0;        ///< from the camera and toward lights
  uint64_t steps = 0;       ///< evaluations of a field for a ray that needed it
  uint64_t lane_steps = 0;  ///< the same, idle lanes included
  uint64_t cells = 0;       ///< boxes with a program of their own
  /// Each stage's name and seconds. "build" and "cones" are wall time; the rest add up over
  /// threads.
  std::vector<std::pair<std::string, double>> stages;
};

/// How to render. Only `simd` and `prune` can change a pixel, and then only by rounding, and
/// `time_limit`, by the number of samples.
struct RenderOptions {
  std::optional<Region> crop;
  int threads = 0;            ///< 0: all that the process may use
  std::string simd = "auto";  ///< or a name from simd_targets()
  /// Called with the finished share, by one thread at a time. False cancels: render throws
  /// Cancelled.
  std::function<bool(double)> progress;

  // For long renders. Times are in seconds, and 0 means none.
  double time_limit = 0;  ///< takes fewer samples where all would take longer
  /// Files that are written now and then, and removed on success. Empty means none.
  std::filesystem::path checkpoint, preview;
  double checkpoint_interval = 60, preview_interval = 10;
  bool resume = false;  ///< continue from the checkpoint, if it is of this render
  /// Hears of checkpoints, of the time limit and of rays that ran out of steps, and never at the
  /// same time as `progress`.
  std::function<void(const std::string&)> notify;

  // For benchmarks.
  bool prune = true;          ///< false runs each object's whole program at every step
  bool rebuild = false;       ///< build programs and acceleration anew, and keep nothing
  int packets_in_flight = 0;  ///< 1 to 64; 0 is the fastest
  Statistics* statistics = nullptr;
};

/// A pinhole camera in OpenCV's convention: x points right, y down and z forward, and the centre of
/// the top left pixel is (0, 0). Each matrix is a list of rows.
struct CameraMatrices {
  std::array<std::array<double, 3>, 3> intrinsics;  ///< {{fx, 0, cx}, {0, fy, cy}, {0, 0, 1}}
  std::array<std::array<double, 4>, 4> camera_to_world, world_to_camera;
};

/// The JSON Schema of scene files, as text.
RAYLANE_API const std::string& scene_schema();

/// A validated scene at one moment, at first the time 0. It never changes, so any number of threads
/// may use it at once.
class RAYLANE_API Scene {
 public:
  /// Paths in the document are relative to `folder`.
  explicit Scene(const Value& document, const std::filesystem::path& folder = {},
                 const Textures& textures = {});
  /// From the text of a scene file.
  static Scene parse(std::string_view json, const std::filesystem::path& folder = {},
                     const Textures& textures = {});
  /// `changes` are pairs of a JSON pointer and a value, applied in order as by Value::with.
  static Scene load(const std::filesystem::path& file, const Record& changes = {},
                    const Textures& textures = {});

  /// A changed scene, which shares the textures and acceleration that still hold.
  Scene with(const Record& changes) const;
  Scene with(std::string pointer, Value value) const {
    return with(Record{{std::move(pointer), std::move(value)}});
  }

  /// With new values for some of its `parameters`. Throws Error for one that it does not declare.
  Scene with_parameters(const Record& values) const;
  /// With these in place of the textures of their names. Throws Error for a name that it lacks.
  Scene with_textures(const Textures& textures) const;
  /// The scene at another time. It shares what still holds, as `with` does.
  Scene at(double seconds) const;
  Scene at_frame(int frame) const { return at(frame / fps()); }

  /// As it was given, with its keyframes and parameters.
  const Value& document() const;
  /// The files that it names and has read, sorted. The scene's own file is not among them.
  std::vector<std::filesystem::path> files() const;
  double time() const;
  int frames() const;  ///< 1 with no `animation`
  double fps() const;
  int width() const;
  int height() const;
  int samples() const;
  ImageSettings image_settings() const;
  /// The crop, or else the whole image. Throws Error for a crop that does not fit.
  Region region(const RenderOptions& options) const;
  /// For the image of region(options).
  CameraMatrices camera(const RenderOptions& options = {}) const;

  /// Builds the acceleration now, which the first render would otherwise do.
  void prepare(int threads = 0) const;

  /// Fills the caller's buffers, which have the size of region(options). Returns the samples a
  /// pixel, which only a time limit makes fewer than samples().
  int render(std::span<const Buffer> buffers, const RenderOptions& options = {}) const;
  /// With a transparent background, the colour brings the alpha layer with it.
  Image render(const std::vector<Layer>& layers = {Layer::color}, const RenderOptions& options = {},
               PixelType type = PixelType::float32) const;
  /// Renders and saves, and returns the samples. A checkpoint stays until the file is written.
  int render_file(const std::filesystem::path& file,
                  const std::vector<Layer>& layers = {Layer::color},
                  const RenderOptions& options = {}) const;
  /// The image that `render` would return, with its pixels undefined.
  Image make_image(const std::vector<Layer>& layers = {Layer::color},
                   const RenderOptions& options = {}, PixelType type = PixelType::float32) const;

  /// The library's own part.
  struct State;
  explicit Scene(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace raylane
