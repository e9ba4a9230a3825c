// Rays travel in packets, one ray a lane, and packets travel in streams of one tile's worth.
#pragma once

#include <array>
#include <limits>
#include <span>

#include "simd/data/frame.h"
#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

constexpr int kStreamRays = kTileWidth * kTileHeight;
constexpr int kStreamPackets = kStreamRays / kLanes;

template <class T> using PerPacket = std::array<T, kStreamPackets>;
using PacketList = std::span<const uint16_t>;

constexpr PerPacket<uint16_t> kAllPackets = [] {
  PerPacket<uint16_t> packets{};
  for (int i = 0; i < kStreamPackets; ++i) packets[i] = static_cast<uint16_t>(i);
  return packets;
}();

/// The reach of a ray with no limit: as far as a length can be squared.
constexpr float kFar = 1e18F;
/// The reach of a lane that holds no ray, or whose shadow ray is blocked.
constexpr float kStopped = -1.0F;
/// Planes are numbered from 0, and objects after them.
constexpr int32_t kNothing = std::numeric_limits<int32_t>::max();

enum class Goal : uint8_t { nearest_hit, any_hit };

struct RayPacket {
  Float3 origin;
  Float3 direction;  ///< a unit vector
  Float tolerance;   ///< how near a surface counts as a hit, at the origin
  Float reach;       ///< the end of the ray; tracing shortens it to the hit
};

struct HitPacket {
  Int thing;  ///< a plane, an object or kNothing
  Int cell;
};

struct Stream {
  PerPacket<RayPacket> rays;
  PerPacket<HitPacket> hits;  ///< filled only for Goal::nearest_hit
};

/// From positions relative to the eye to an object's space.
HWY_INLINE Affine to_object_space(const Placement& placement, const Vec3d& eye) {
  return {placement.rotation, placement.rotation(convert<float>(eye - placement.anchor))};
}

/// A bound on the rounding error of a solid's field, for rays that start near the eye.
HWY_INLINE float rounding_noise(const Solid& solid, const Affine& to_object) {
  return 3e-7F * (solid.magnitude + largest(abs(to_object.shift)));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
