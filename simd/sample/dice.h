// Random numbers that cover the unit square evenly: the first two dimensions of Sobol's sequence,
// shuffled and Owen-scrambled anew for each use (Burley, Practical Hash-based Owen Scrambling,
// 2020).
#pragma once

#include "simd/numbers/bits.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Bits stir(Bits x) {
  x = (x ^ shift_down<16>(x)) * 0x21f0aaadU;
  x = (x ^ shift_down<15>(x)) * 0x735a2d97U;
  return x ^ shift_down<15>(x);
}

/// The lower half of every group of 2·kWidth bits.
template <int kWidth> constexpr uint32_t kLowerHalves = 0xffffffffU / ((1U << kWidth) + 1);

/// Reverses the order of the bits.
template <int kWidth = 16> HWY_INLINE Bits mirrored(Bits x) {
  if constexpr (kWidth > 1) x = mirrored<kWidth / 2>(x);
  return shift_up<kWidth>(x & kLowerHalves<kWidth>) |
         (shift_down<kWidth>(x) & kLowerHalves<kWidth>);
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

  /// Each use at each depth of a path is independent of all others.
  HWY_INLINE Roll roll(Use use, int depth = 0, size_t number = 0) const {
    const uint32_t purpose = (static_cast<uint32_t>(use) + static_cast<uint32_t>(number)) << 16 |
                             static_cast<uint32_t>(depth);
    const Bits order = stir(seed + purpose * 0x9e3779b9U);
    const Bits across = stir(order);
    const Bits index = mirrored(scrambled(mirrored_index, order));
    return {to_fraction(mirrored(scrambled(index, across))),
            to_fraction(mirrored(scrambled(times_pascal(index), stir(across))))};
  }
};

/// Point `index` of pixel (x, y)'s own endless sequence.
HWY_INLINE Dice pixel_dice(Bits x, Bits y, uint32_t index, uint32_t seed) {
  return {mirrored(index), stir(stir(x | shift_up<16>(y)) + seed)};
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
