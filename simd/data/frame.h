// Everything that decides the pixels of one image, as the kernels see it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <optional>

#include "simd/data/lighting.h"
#include "simd/data/world.h"

namespace raylane {

enum class Integrator : uint8_t {
  direct,
  albedo,
  depth,
  facing,
  normal,
  steps,
  path,
  absolute_normal
};

/// Packets that one instruction runs over before the next begins.
constexpr int kMaxPacketsInFlight = 64;

/// A few times the rounding of a float.
constexpr float kNarrowestSpread = 5e-7F;

/// A world as seen from `eye`. Rays and hit points are relative to the eye.
struct View {
  const World* world = nullptr;
  Vec3d eye{};
  float spread = 0;  ///< the hit tolerance per unit of ray length
  int packets_in_flight = kMaxPacketsInFlight;
  bool sided = false;      ///< shading needs to know from which side a plane was hit
  bool lifted = false;     ///< rays start clear of the surface that they leave
  bool parallel = false;   ///< rays have a width, and do not widen
  bool scattered = false;  ///< neighbouring rays have little in common
  bool sends_on = true;    ///< further rays leave the hits
  /// If not null, is set once a ray has run out of steps and counts as a miss.
  std::atomic<bool>* lost_rays = nullptr;

  View for_bounces() const {
    View view = *this;
    view.lifted = view.scattered = true;
    return view;
  }
  /// A distant caster is no coarser than a near one.
  View for_shadows(bool are_scattered) const {
    View view = for_bounces();
    view.spread = kNarrowestSpread;
    view.parallel = true;
    view.scattered = are_scattered;
    return view;
  }
};

struct Frame {
  View view;
  Pinhole camera{};
  Lens lens{};
  Clearances clearances{};  ///< of the camera's cones

  Integrator integrator = Integrator::direct;
  float range = 1;  ///< the depth, or number of steps, that shows as white
  int bounces = 0;
  int branches = 1;           ///< estimates of the light for each camera ray
  float occlusion_range = 0;  ///< 0 with no ambient occlusion
  float clamp = 0;            ///< the brightest that indirect light may be; 0 for no limit
  uint32_t seed = 0;

  int samples = 1;
  float noise_target = 0;  ///< above 0, a pixel stops once it is this clean
  float exposure = 1;      ///< multiplies the colour
  bool transparent = false;

  std::optional<Vec3f> background{};  ///< what camera rays see in place of the environment
  Environment environment{};
  std::vector<Light> lights{};
  Emitters emitters{};
  std::span<const Material> materials{};
  ChannelSet channels{Channel::albedo};  ///< that any of the materials uses

  bool has(Channel channel) const { return channels.has(channel); }
  bool may_be_shadowed(const Light& light) const {
    return light.behind_planes || !view.world->tree.empty();
  }
  /// Whether the first samples must serve as well as all: then none depends on their number.
  bool is_open_ended() const { return integrator == Integrator::path || noise_target > 0; }
  /// Whether the light at a point is one short formula.
  bool is_plain() const {
    const auto is_albedo_or_unused = [&](Channel channel) {
      return channel == Channel::albedo || !has(channel);
    };
    return integrator != Integrator::path && occlusion_range == 0 &&
           environment.map.texels == nullptr &&
           std::ranges::all_of(kChannels, is_albedo_or_unused) &&
           std::ranges::all_of(lights, &Light::is_parallel);
  }
};

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 16;

enum class TileLayer : uint8_t {
  color,
  depth,
  normal,
  albedo,
  z,
  position,
  uv,
  id,
  alpha,
  variance
};
constexpr int kTileLayerCount = 10;

/// Room for a whole tile of floats, with the channels of a pixel side by side.
struct TileOutput {
  float* pixels = nullptr;  ///< null where the layer is not wanted
  std::ptrdiff_t row_stride = 0;
  /// For a large image whose rows are aligned to cache lines. The caller must flush the stream.
  bool bypass_cache = false;
};

/// A tile between two passes: the same on every target, and all zero at first.
struct TileProgress {
  static constexpr int kPlanes = 11;
  std::array<std::array<float, size_t{kTileWidth} * kTileHeight>, kPlanes> planes;
  bool settled;  ///< every pixel has met the noise target
};

struct Tile {
  int x, y;           ///< of its top left pixel in the whole image
  int width, height;  ///< of the part that matters
  std::array<TileOutput, kTileLayerCount> outputs;
  /// With none, all samples are taken at once. Otherwise those from first_sample to before
  /// end_sample.
  TileProgress* progress = nullptr;
  int first_sample = 0, end_sample = 0;
};

enum class Stage : uint8_t { camera, trace, surface, light, film };
constexpr int kStageCount = 5;

/// What one thread did, for benchmarks.
struct Tally {
  uint64_t rays = 0;
  uint64_t steps = 0;       ///< evaluations of a field for a ray that needed it
  uint64_t lane_steps = 0;  ///< the same, idle lanes included
  std::array<double, kStageCount> seconds{};
};

}  // namespace raylane
