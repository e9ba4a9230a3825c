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

/// A quantity that differs between the packets of a stream.
template <class T> struct Varying {
  const T* values;

  HWY_INLINE const T& operator[](int packet) const { return values[packet]; }
  /// The packets that need looking at to see every value.
  static HWY_INLINE PacketList distinct(PacketList packets) { return packets; }

  template <class Function>
  HWY_INLINE Varying map(const Function& function, PacketList packets, PerPacket<T>& room) const {
    const Function local = function;
    const T* from = values;
    for (const int packet : packets) room[packet] = local(from[packet]);
    return {room.data()};
  }
};

/// A quantity that a whole stream shares, such as the origin of camera rays. Code is written once
/// for both kinds, and the compiler lifts the work on this kind out of the loops.
template <class T> struct Uniform {
  T value;

  HWY_INLINE const T& operator[](int /*packet*/) const { return value; }
  static HWY_INLINE PacketList distinct(PacketList packets) { return packets.first(1); }

  template <class Function>
  HWY_INLINE Uniform map(const Function& function, PacketList /*packets*/,
                         PerPacket<T>& /*room*/) const {
    return {function(value)};
  }
};

/// The reach of a ray with no limit: as far as a length can be squared.
constexpr float kFar = 1e18F;
/// The reach of a lane that holds no ray, or whose shadow ray is blocked.
constexpr float kStopped = -1.0F;

/// A view of a stream, to be passed by value.
template <template <class> class Start, template <class> class Heading> struct Rays {
  Start<Float3> origin;
  Start<Float> tolerance;     ///< how near a surface counts as a hit, at the origin
  Heading<Float3> direction;  ///< a unit vector
  Varying<Float> start;       ///< no object is nearer than this
  Float* reach;               ///< the end of each ray; tracing shortens it to the hit

  HWY_INLINE Float3 end(int packet) const {
    return mul_add(direction[packet], reach[packet], origin[packet]);
  }
};

using CameraRays = Rays<Uniform, Varying>;
using ParallelRays = Rays<Varying, Uniform>;
using FreeRays = Rays<Varying, Varying>;

enum class Goal : uint8_t {
  nearest_hit,
  any_hit,
  first_touch,  ///< of a cone around the ray
};

/// A cone's radius, in tolerances of its ray.
constexpr float kConeTolerances = 4;

/// Planes are numbered from 0, and objects after them.
constexpr int32_t kNothing = std::numeric_limits<int32_t>::max();

struct Hits {
  PerPacket<Int> thing;  ///< a plane, an object or kNothing
  PerPacket<Int> cell;   ///< set only where the thing is an object
};

/// From positions relative to the eye to an object's space.
HWY_INLINE Affine to_object_space(const Placement& placement, const Vec3d& eye) {
  return {placement.rotation, placement.rotation(convert<float>(eye - placement.anchor))};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
