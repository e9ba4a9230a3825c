// Random numbers that cover the unit square evenly: the first two dimensions of Sobol's sequence,
// shuffled and Owen-scrambled anew for each use (Burley, Practical Hash-based Owen Scrambling,
// 2020).
#pragma once

#include "simd/numbers/bits.h"
#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Bits stir(Bits x) {
  x = (x ^ shift_down<16>(x)) * 0x21f0aaadU;
  x = (x ^ shift_down<15>(x)) * 0x735a2d97U;
  return x ^ shift_down<15>(x);
}

/// Multiplies by Pascal's triangle modulo 2, the matrix of Sobol's second dimension.
template <int kWidth = 16> HWY_INLINE Bits times_pascal(Bits x) {
  if constexpr (kWidth > 1) x = times_pascal<kWidth / 2>(x);
  return x ^ (shift_down<kWidth>(x) & kLowerHalves<kWidth>);
}

/// Moves bit i of a 16-bit number to bit 2i.
template <int kWidth = 8> HWY_INLINE Bits spread_out(Bits x) {
  x = (x | shift_up<kWidth>(x)) & kLowerHalves<kWidth>;
  if constexpr (kWidth > 1) x = spread_out<kWidth / 2>(x);
  return x;
}

/// Flips each bit by a hash of the bits below it: Owen's scramble of a mirrored fraction.
HWY_INLINE Bits scrambled(Bits x, Bits seed) {
  x = ((x ^ x * 0x3d20adeaU) + seed) * (shift_down<16>(seed) | 1U);
  x = x ^ x * 0x05526c56U;
  return x ^ x * 0x53a22864U;
}

/// A point of the unit square.
struct Roll {
  Float x, y;
};

/// What a roll decides. Light n takes the number Use::light + n.
enum class Use : uint32_t { pixel, lens, bounce, fate, sky, occlusion, emitter, light };

/// One point of a pixel's sequence.
struct Dice {
  Bits mirrored_index, seed;

  /// Each use at each depth of a path takes the points in an order of its own.
  HWY_INLINE Dice shuffled(Use use, int depth, size_t number) const {
    const uint32_t purpose = (static_cast<uint32_t>(use) + static_cast<uint32_t>(number)) << 16 |
                             static_cast<uint32_t>(depth);
    const Bits own = stir(seed + purpose * 0x9e3779b9U);
    return {scrambled(mirrored_index, own), own};
  }

  HWY_INLINE Roll point() const {
    const Bits index = mirrored(mirrored_index);
    const Bits across = (seed ^ shift_down<16>(seed)) * 0x2c1b3c6dU;
    const Bits up = (seed ^ shift_down<13>(seed)) * 0x297a2d39U;
    return {to_fraction(mirrored(scrambled(index, across))),
            to_fraction(mirrored(scrambled(times_pascal(index), up)))};
  }

  HWY_INLINE Roll roll(Use use, int depth = 0, size_t number = 0) const {
    return shuffled(use, depth, number).point();
  }
};

/// A roll is a long chain of multiplications, so short loops over many packets are much faster.
HWY_NOINLINE inline void roll_all(const Dice* dice, PacketList packets, PerPacket<Roll>& rolls,
                                  Use use, int depth = 0, size_t number = 0) {
  PerPacket<Dice> shuffled;
  for (const int packet : packets) shuffled[packet] = dice[packet].shuffled(use, depth, number);
  for (const int packet : packets) rolls[packet] = shuffled[packet].point();
}

/// Point `index` of pixel (x, y)'s own endless sequence.
HWY_INLINE Dice pixel_dice(Bits x, Bits y, uint32_t index, uint32_t seed) {
  return {mirrored(index), (x | shift_up<16>(y)) * 0x85ebca6bU ^ stir(seed)};
}

/// Point `index` of a pixel that takes at most `count`, a power of two up to 2^22. Neighbours take
/// neighbouring runs of one sequence, so their errors cancel and the noise is fine-grained.
HWY_INLINE Dice shared_dice(Bits x, Bits y, uint32_t index, uint32_t count, uint32_t seed) {
  const Bits place = spread_out(x & 31U) | shift_up<1>(spread_out(y & 31U));
  return {mirrored(place * count + index),
          pixel_dice(shift_down<5>(x), shift_down<5>(y), 0, seed).seed};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
