// Gradient noise. Its hash works on whole numbers that floats hold exactly, so every target and an
// exported shader see the same lattice.
#pragma once

#include <array>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

/// One octave lies in [−1, 1], has a mean of 0 and a deviation of 0.22, and is no steeper than
/// this.
constexpr float kNoiseSteepness = 3.1F;
constexpr int kMaxOctaves = 10;

/// A whole number's remainder by a prime, from about −1019 to 1019.
template <class T> HWY_INLINE T residue(const T& whole) {
  constexpr float kPrime = 2039;
  return mul_add(round(whole * (1 / kPrime)), -kPrime, whole);
}

/// The linear function at a lattice point. Three bits of a hash choose its slope, (±½, ±½, ±½).
template <class T, class Whole> HWY_INLINE T lattice_ramp(const Whole& key, const Vec3<T>& offset) {
  Whole bits = residue(key * key);
  Vec3<Whole> slope;
  HWY_UNROLL(3)
  for (int axis = 0; axis < 3; ++axis) {
    const Whole rest = floor(bits * 0.5F);
    slope[axis] = mul_add(rest, -2.0F, bits) - 0.5F;
    bits = rest;
  }
  return dot(offset, slope);
}

/// One octave, on the lattice of whole numbers.
template <class T> HWY_INLINE T gradient_noise(const Vec3<T>& p) {
  using Whole = decltype(plain(p.x));
  constexpr Vec3f kSquare{3, 5, 7};
  constexpr Vec3f kLinear{1201, 1567, 877};
  std::array<Vec3<Whole>, 2> keys;
  std::array<Vec3<T>, 2> offsets;
  Vec3<T> fade;
  HWY_UNROLL(3)
  for (int axis = 0; axis < 3; ++axis) {
    const Whole cell = floor(plain(p[axis]));
    const T s = p[axis] - cell;
    fade[axis] = s * s * s * (s * mul_add(s, 6.0F, -15.0F) + 10.0F);
    HWY_UNROLL(2)
    for (int side = 0; side < 2; ++side) {
      const Whole index = residue(side == 0 ? cell : cell + 1.0F);
      keys[side][axis] = residue(index * mul_add(index, kSquare[axis], kLinear[axis]));
      offsets[side][axis] = side == 0 ? s : s - 1.0F;
    }
  }
  std::array<T, 8> values;
  HWY_UNROLL(8)
  for (int corner = 0; corner < 8; ++corner) {
    const int x = corner & 1;
    const int y = corner >> 1 & 1;
    const int z = corner >> 2;
    values[corner] = lattice_ramp(keys[x].x + keys[y].y + keys[z].z,
                                  Vec3<T>{offsets[x].x, offsets[y].y, offsets[z].z});
  }
  HWY_UNROLL(7)
  for (int pair = 0; pair < 7; ++pair) {  // four along x, two along y, one along z
    const T& low = values[2 * pair % 8];
    const T& high = values[(2 * pair + 1) % 8];
    values[pair] = mul_add(high - low, fade[pair < 4 ? 0 : pair < 6 ? 1 : 2], low);
  }
  return values[6] * (4.0F / 3);
}

/// A weighted mean of octaves, so also in [−1, 1]. Each is twice as fine as the one before and has
/// half its weight. The first has features about one unit across.
struct Noise {
  int octaves = 1;

  /// Of the first octave.
  HWY_INLINE float weight() const { return 0.5F / (1 - 1 / static_cast<float>(1 << octaves)); }
  /// The Lipschitz bound.
  HWY_INLINE float steepness() const {
    return kNoiseSteepness * weight() * static_cast<float>(octaves);
  }

  /// `share(octave)` scales each octave: a filter fades those that are finer than a pixel.
  template <class T, class Share>
  HWY_INLINE T operator()(const Vec3<T>& p, const Share& share) const {
    // Each lattice is turned and shifted against the last, and the first against the axes.
    constexpr Affine kAskew{{{2.0F / 7, 3.0F / 7, 6.0F / 7},
                             {6.0F / 7, 2.0F / 7, -3.0F / 7},
                             {-3.0F / 7, 6.0F / 7, -2.0F / 7}},
                            {0.25F, 0.625F, 0.375F}};
    constexpr float kFarthest = 1e7F;
    Vec3<T> q{clamp(p.x, -kFarthest, kFarthest), clamp(p.y, -kFarthest, kFarthest),
              clamp(p.z, -kFarthest, kFarthest)};
    T sum = q.x * 0.0F;
    float part = weight();
    for (int octave = 0; octave < octaves; ++octave) {
      q = kAskew(q);
      sum = mul_add(gradient_noise(q), share(octave) * part, sum);
      q = q * 2.0F;
      part /= 2;
    }
    return sum;
  }

  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return (*this)(p, [](int /*octave*/) { return 1.0F; });
  }
};

}  // namespace raylane
HWY_AFTER_NAMESPACE();
