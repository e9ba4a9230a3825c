// Everything that decides the pixels of one image, as the kernels see it.
#pragma once

#include <array>
#include <cstddef>

#include "simd/data/cones.h"
#include "simd/data/material.h"
#include "simd/data/world.h"

namespace raylane {

struct Light {
  Vec3f toward{};  ///< unit vector from a surface to the light
  Vec3f color{};
  /// All that the camera sees is on its side of every plane. If the light is too, no plane casts a
  /// shadow.
  bool behind_planes = true;
  LightMap map{};
};

enum class Integrator : uint8_t { direct, albedo, depth, facing, normal, steps, absolute_normal };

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
};

struct Frame {
  View view;
  Pinhole camera{};
  Clearances clearances{};  ///< of the camera's cones
  Integrator integrator = Integrator::direct;
  int samples = 1;
  float range = 1;  ///< the depth, or number of steps, that shows as white
  Vec3f environment{}, background{};
  std::span<const Material> materials;
  ChannelSet channels{Channel::albedo};  ///< that any of the materials uses
  std::vector<Light> lights;

  bool has(Channel channel) const { return channels.has(channel); }
};

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 16;

enum class TileLayer : uint8_t { color, depth, normal, albedo, z, position, uv, id };
constexpr int kTileLayerCount = 8;

/// Room for a whole tile of floats, with the channels of a pixel side by side.
struct TileOutput {
  float* pixels = nullptr;  ///< null where the layer is not wanted
  std::ptrdiff_t row_stride = 0;
  /// For a large image whose rows are aligned to cache lines. The caller must flush the stream.
  bool bypass_cache = false;
};

struct Tile {
  int x, y;           ///< of its top left pixel in the whole image
  int width, height;  ///< of the part that matters
  std::array<TileOutput, kTileLayerCount> outputs;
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
