// Casts a tile's rays through any lens, and finds what they see.
#pragma once

#include "simd/sample/directions.h"
#include "simd/shade/cones.h"
#include "simd/shade/describe.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// One ray for each pixel of a tile, and what it met.
struct Sight {
  PerPacket<Float3> origins, directions;  ///< a pinhole sets no origins
  PerPacket<Float> tolerances, starts, reach;
  Hits hits;
  Surfaces surfaces;
  PerPacket<Dice> dice;
};

/// Point `index` of a centred Hammersley set of `count` points in the unit square.
HWY_INLINE Roll regular_position(int index, int count) {
  float mirrored_bits = 0.5F / static_cast<float>(std::bit_ceil(static_cast<unsigned>(count)));
  float digit = 0.5F;
  for (int rest = index; rest != 0; rest /= 2, digit /= 2)
    mirrored_bits += static_cast<float>(rest % 2) * digit;
  return {(static_cast<float>(index) + 0.5F) / static_cast<float>(count), mirrored_bits};
}

class TileCamera {
 public:
  HWY_INLINE TileCamera(const Frame& frame, const Tile& tile, Sight& sight)
      : frame_(frame),
        left_(static_cast<float>(tile.x)),
        top_(static_cast<float>(tile.y)),
        sight_(sight) {}

  /// Sets the sight's dice to draw `index` of the `count` that each pixel makes.
  void throw_dice(int index, int count, PacketList packets) const {
    const uint32_t run = std::bit_ceil(static_cast<uint32_t>(count));
    for (const int packet : packets) {
      const Bits x(to_int(column(packet)));
      const Bits y(to_int(row(packet)));
      sight_.dice[packet] = frame_.is_open_ended() ? pixel_dice(x, y, index, frame_.seed)
                                                   : shared_dice(x, y, index, run, frame_.seed);
    }
  }

  /// Through the middle of each pixel and of the lens.
  void cast_central(PacketList packets) const {
    cast(packets, false, [](int /*packet*/) HWY_ATTR { return Roll{0.5F, 0.5F}; });
  }

  void cast_sample(int sample, PacketList packets) const {
    if (frame_.samples == 1) return cast_central(packets);
    const bool blurred = frame_.lens.radius > 0;
    if (blurred || frame_.is_open_ended()) throw_dice(sample, frame_.samples, packets);
    if (!frame_.is_open_ended()) {
      const Roll regular = regular_position(sample, frame_.samples);
      return cast(packets, blurred, [&](int /*packet*/) HWY_ATTR { return regular; });
    }
    PerPacket<Roll> rolls;
    roll_all(sight_.dice.data(), packets, rolls, Use::pixel);
    cast(packets, blurred, [&](int packet) HWY_ATTR { return rolls[packet]; });
  }

  /// Calls `stage` with the rays that were cast, in the type that suits the lens.
  template <class Stage> HWY_INLINE void with_rays(const Stage& stage) const {
    const Varying<Float3> directions{sight_.directions.data()};
    const Varying<Float> starts{sight_.starts.data()};
    if (frame_.lens.has_one_origin())
      return stage(CameraRays{{broadcast({})}, {0.0F}, directions, starts, sight_.reach.data()});
    stage(FreeRays{{sight_.origins.data()},
                   {sight_.tolerances.data()},
                   directions,
                   starts,
                   sight_.reach.data()});
  }

 private:
  // Whole numbers add exactly, so a position does not depend on where the tile begins.
  HWY_INLINE Float column(int packet) const { return load(&kLayout.x[packet * kLanes]) + left_; }
  HWY_INLINE Float row(int packet) const { return load(&kLayout.y[packet * kLanes]) + top_; }

  template <class Offset>
  HWY_INLINE void cast(PacketList packets, bool blurred, const Offset& offset_of) const {
    const Pinhole pinhole = frame_.camera;
    const bool simple =
        frame_.lens.projection == Projection::perspective && frame_.lens.radius == 0;
    Sight& sight = sight_;
    const float left = left_;
    const float top = top_;
    const auto for_each_ray = [&](const auto& aim) HWY_ATTR {
      for (const int packet : packets) {
        const Roll offset = offset_of(packet);
        sight.reach[packet] = kFar;
        aim(packet, load(&kLayout.x[packet * kLanes]) + left + offset.x,
            load(&kLayout.y[packet * kLanes]) + top + offset.y);
      }
    };
    if (simple) {
      for_each_ray([&](int packet, Float x, Float y)
                       HWY_ATTR { sight.directions[packet] = pinhole.direction(x, y); });
    } else {
      for_each_ray([&](int packet, Float x, Float y)
                       HWY_ATTR { cast_through_lens(packet, x, y, blurred); });
    }
  }

  HWY_NOINLINE void cast_through_lens(int packet, Float x, Float y, bool blurred) const {
    const Pinhole& picture = frame_.camera;
    const Lens& lens = frame_.lens;
    Float3 origin = broadcast({});
    Float3 direction = broadcast(picture.forward);
    if (lens.projection == Projection::perspective) {
      direction = picture.direction(x, y);
    } else if (lens.projection == Projection::orthographic) {
      origin = mul_add(broadcast(picture.right), x - picture.center_x,
                       broadcast(picture.down) * (y - picture.center_y));
    } else {
      const auto [rise, level] =
          sine_cosine_of_turns((picture.center_y - y) * (0.25F / picture.center_y));
      const Float3 around =
          around_z((x - picture.center_x) * (0.5F / picture.center_x), level, rise);
      direction = mul_add(direction, around.x,
                          mul_add(broadcast(lens.right), around.y, broadcast(lens.up) * rise));
    }
    if (blurred) {
      // All rays of one place in the picture meet on the plane of focus.
      const Float3 disc = cosine_direction(sight_.dice[packet].roll(Use::lens)) * lens.radius;
      const Float3 aside = mul_add(broadcast(lens.right), disc.x, broadcast(lens.up) * disc.y);
      origin = origin + aside;
      direction =
          normalize(mul_add(aside, dot(direction, picture.forward) * (-1 / lens.focus), direction));
    }
    sight_.origins[packet] = origin;
    sight_.directions[packet] = direction;
    sight_.tolerances[packet] = lens.tolerance;
  }

  const Frame& frame_;
  float left_, top_;
  Sight& sight_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
