// The patterns that displace a surface: heights, which depend on the point alone.
#pragma once

#include "simd/formulas/noise.h"
#include "simd/formulas/warps.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

struct NoiseRelief {
  static constexpr bool kConvex = false;
  Noise noise;

  int cost() const { return 230 * noise.octaves; }
  HWY_INLINE Outline outline() const {
    return {.steepness = noise.steepness(), .lowest = -1, .highest = 1};
  }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const { return noise(p); }
};

/// sin 2πx · sin 2πy · sin 2πz.
struct WaveRelief {
  static constexpr bool kConvex = false;
  static constexpr int kCost = 40;

  static HWY_INLINE Outline outline() { return {.steepness = kTurn, .lowest = -1, .highest = 1}; }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    return sine_cosine_of_turns(p.x).sine * sine_cosine_of_turns(p.y).sine *
           sine_cosine_of_turns(p.z).sine;
  }
};

/// Three neighbouring numbers of a row. SIMD lanes have their own.
template <Real T> HWY_INLINE Vec3<T> three_at(const float* rows, int stride, T row, T column) {
  const float* at =
      rows + std::ptrdiff_t{stride} * static_cast<int>(row) + static_cast<int>(column);
  return {at[0], at[1], at[2]};
}

/// One direction of a picture that covers [0, 1].
struct PictureAxis {
  float size;  ///< in texels
  bool repeats;

  /// The first of three texels, counting a border of one, and their weights in a quadratic spline.
  template <class T, class Plain> HWY_INLINE Vec3<T> weigh(const T& u, Plain& first) const {
    const T x = clamp(repeats ? u - floor(plain(u)) : u, 0, 1) * size;
    first = min(floor(plain(x)), size - 1);
    const T s = x - first;
    const T rest = 1.0F - s;
    return {rest * rest * 0.5F, s * rest + 0.5F, s * s * 0.5F};
  }
};

/// A picture of heights at (x, y), or else around the y axis. A spline smooths it, so that normals
/// show no texels.
struct PictureRelief {
  static constexpr bool kConvex = false;
  static constexpr int kCost = 90;
  const float* heights;  ///< rows from the bottom, with a border of one and a float to spare
  PictureAxis across, up;
  float turns;        ///< how often the picture goes around the axis; 0 if it is flat
  float fade_radius;  ///< within which heights fade toward that axis, where all columns meet
  Outline bounds;

  HWY_INLINE Outline outline() const { return bounds; }
  template <class T> HWY_INLINE T operator()(const Vec3<T>& p) const {
    if (turns == 0) return at(p.x, p.y);
    const T u = mul_add(arctangent(p.z, p.x), turns / kTurn, turns / 2);
    return at(u, p.y) * min(hypot(p.x, p.z) * (1 / fade_radius), 1.0F);
  }

  template <class T> HWY_INLINE T at(const T& u, const T& v) const {
    decltype(plain(u)) column = 0.0F;
    decltype(plain(u)) row = 0.0F;
    const Vec3<T> x = across.weigh(u, column);
    const Vec3<T> y = up.weigh(v, row);
    const int stride = static_cast<int>(across.size) + 2;
    return dot(y, Vec3<T>{dot(x, three_at(heights, stride, row, column)),
                          dot(x, three_at(heights, stride, row + 1.0F, column)),
                          dot(x, three_at(heights, stride, row + 2.0F, column))});
  }
};

}  // namespace raylane
HWY_AFTER_NAMESPACE();
