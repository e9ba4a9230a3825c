#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "raylane/image.hpp"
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
  /// Each stage's name and seconds. "build" is wall time; the rest add up over threads.
  std::vector<std::pair<std::string, double>> stages;
};

/// How to render. Only `simd` and `prune` can change a pixel, and then only by rounding.
struct RenderOptions {
  std::optional<Region> crop;
  int threads = 0;            ///< 0: all that the process may use
  std::string simd = "auto";  ///< or a name from simd_targets()
  /// Called with the finished share, by one thread at a time. False cancels: render throws
  /// Cancelled.
  std::function<bool(double)> progress;

  // For benchmarks.
  bool prune = true;          ///< false runs each object's whole program at every step
  bool rebuild = false;       ///< build programs and acceleration anew, and keep nothing
  int packets_in_flight = 0;  ///< 1 to 64; 0 is the fastest
  Statistics* statistics = nullptr;
};

/// A validated scene. It never changes, so any number of threads may use it at once.
class RAYLANE_API Scene {
 public:
  /// Paths in the document are relative to `folder`.
  explicit Scene(const Value& document, const std::filesystem::path& folder = {});
  /// `changes` are pairs of a JSON pointer and a value, applied in order as by Value::with.
  static Scene load(const std::filesystem::path& file, const Record& changes = {});

  /// A changed scene, which shares the textures and acceleration that still hold.
  Scene with(const Record& changes) const;
  Scene with(std::string pointer, Value value) const {
    return with(Record{{std::move(pointer), std::move(value)}});
  }

  const Value& document() const;
  int width() const;
  int height() const;
  int samples() const;
  Encoding encoding() const;
  /// The crop, or else the whole image. Throws Error for a crop that does not fit.
  Region region(const RenderOptions& options) const;

  /// Builds the acceleration now, which the first render would otherwise do.
  void prepare(int threads = 0) const;

  /// Fills the caller's buffers, which have the size of region(options).
  void render(std::span<const Buffer> buffers, const RenderOptions& options = {}) const;
  Image render(const std::vector<Layer>& layers = {Layer::color}, const RenderOptions& options = {},
               PixelType type = PixelType::float32) const;

  /// The library's own part.
  struct State;
  const State& state() const { return *state_; }

 private:
  explicit Scene(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace raylane
