// What surfaces are made of, as the kernels see it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>

#include "simd/data/texture.h"

namespace raylane {

/// What a material tells of a point. Each is three floats, so one way of mixing serves all.
enum class Channel : uint8_t {
  albedo,
  normal,      ///< for shading: a unit vector in world space, on the ray's side
  emission,    ///< radiance
  finish,      ///< (roughness, metalness, gloss); gloss is 0 for a matte material, or else 1
  glass,       ///< (transmission, index of refraction, 0)
  absorption,  ///< extinction per unit of the scene's length
};
constexpr std::array kChannels{Channel::albedo, Channel::normal, Channel::emission,
                               Channel::finish, Channel::glass,  Channel::absorption};

class ChannelSet {
 public:
  constexpr ChannelSet(std::initializer_list<Channel> channels = {}) {
    for (const Channel channel : channels) add(channel);
  }

  constexpr void add(Channel channel) { bits_ |= bit(channel); }
  constexpr void add(ChannelSet others) { bits_ |= others.bits_; }
  constexpr bool has(Channel channel) const { return (bits_ & bit(channel)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }

 private:
  static constexpr unsigned bit(Channel channel) { return 1U << static_cast<unsigned>(channel); }

  unsigned bits_ = 0;
};

template <class T> struct PerChannel {
  std::array<T, kChannels.size()> values;

  constexpr T& operator[](Channel channel) { return values[static_cast<size_t>(channel)]; }
  constexpr const T& operator[](Channel channel) const {
    return values[static_cast<size_t>(channel)];
  }
};

enum class Mapping : uint8_t { planar, triplanar, polar, spherical, solid };
enum class Axes : uint8_t { xy, xz, zy };

/// The axis that a planar map on these two looks along.
constexpr int planar_axis(Axes axes) { return 2 - static_cast<int>(axes); }

/// What a material can take from a texture.
enum class Slot : uint8_t { color, emission, roughness, metalness, normal, bump };
constexpr int kSlotCount = 6;

/// For the projections along x, y and z. They differ only in a tri-planar map.
using AxisTextures = std::array<TextureView, 3>;

struct Material {
  /// Each channel's value, which a texture multiplies. The normal has none.
  PerChannel<Vec3f> plain{{{{0.8F, 0.8F, 0.8F}, {}, {}, {0.5F, 0, 0}, {0, 1.5F, 0}, {}}}};
  ChannelSet channels{Channel::albedo};  ///< those that differ from a matte surface's
  /// No point emits more than this, in any of the three colours.
  Vec3f brightest_emission{};

  std::array<std::shared_ptr<const AxisTextures>, kSlotCount> slots;
  ChannelSet textured;  ///< those that a slot feeds
  float normal_strength = 1;
  float bump_height = 0;  ///< of white above black, in the units of the mapped point

  Mapping mapping = Mapping::triplanar;
  Axes axes = Axes::xy;
  bool in_world_space = false;
  bool normalize = true;
  bool unmirror = false;  ///< each planar projection, by the side that it is seen from
  float sharpness = 1;
  Vec3f scale{1, 1, 1}, offset{};  ///< only a solid map has a third coordinate

  /// Null where there is no texture.
  const AxisTextures* operator[](Slot slot) const { return slots[static_cast<size_t>(slot)].get(); }
};

}  // namespace raylane
