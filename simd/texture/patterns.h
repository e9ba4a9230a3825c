// Checker, grid and noise, each averaged over the footprint in closed form.
#pragma once

#include "simd/formulas/noise.h"
#include "simd/texture/footprints.h"
#include "simd/texture/sampler.h"
#include "simd/texture/sites.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// The mean, over a width around x, of a wave that is 1 from 0 to 1 and −1 from 1 to 2. Past one
/// whole period it stays 0.
HWY_INLINE Float square_wave(Float x, Float width) {
  const Float to_edge = abs(mul_add(fraction_of(mul_add(x, 0.5F, -0.25F)), 2.0F, -1.0F)) - 0.5F;
  const Float peak = min(width, max(2.0F - width, 0.0F));
  return min(max(2.0F * to_edge, -peak), peak) / width;
}

/// The share of a width around x that is covered by lines at the whole numbers.
HWY_INLINE Float line_cover(Float x, Float width, Float line) {
  width = min(width, 1.0F);
  const Float past = fraction_of(x);
  const Float touching = (line + width) * 0.5F;
  const Float most = min(line, width);
  return (min(max(touching - past, 0.0F), most) + min(max(touching - (1.0F - past), 0.0F), most)) /
         width;
}

HWY_INLINE Float width_along(const Sites& sites, int axis, int site) {
  return max(sqrt(sites.squares[axis][site]), 1e-4F);
}

HWY_INLINE Float checker_share(const Sites& sites, int site) {
  Float product = -0.5F;
  for (int axis = 0; axis < sites.dimensions; ++axis)
    product = product * square_wave(sites.coordinates[axis][site], width_along(sites, axis, site));
  return product + 0.5F;
}

HWY_INLINE Float grid_share(const Sites& sites, int site, float line_width) {
  Float clear = 1.0F;
  for (int axis = 0; axis < sites.dimensions; ++axis) {
    Float line = line_width;
    // A solid grid's sheets thin as the surface turns to lie along them, so that every line on it
    // is as wide as any other, and a floor is never one wide line.
    if (sites.dimensions == 3)
      line = line *
             length(along_surface(direction_of(sites.gradients[axis][site]), sites.normals[site]));
    clear = clear * (1.0F - line_cover(sites.coordinates[axis][site],
                                       width_along(sites, axis, site), line));
  }
  return 1.0F - clear;
}

/// An octave fades as the footprint grows to the size of its features.
HWY_INLINE Float noise_share(const Sites& sites, int site, int octaves) {
  Float3 p = broadcast({});
  Float widest = 0.0F;
  for (int axis = 0; axis < sites.dimensions; ++axis) {
    p[axis] = sites.coordinates[axis][site];
    widest = max(widest, sites.squares[axis][site]);
  }
  const Float width = sqrt(widest);
  const Float value = Noise{octaves}(p, [&](int octave) HWY_ATTR {
    return clamp(mul_add(width, -static_cast<float>(1 << octave), 1.4F), 0.0F, 1.0F);
  });
  return value + 0.5F;
}

inline void read_pattern(const PatternView& pattern, const Sites& sites, Float3* colors) {
  for (int site = 0; site < sites.count; ++site) {
    const Float share = pattern.kind == PatternView::Kind::checker ? checker_share(sites, site)
                        : pattern.kind == PatternView::Kind::grid
                            ? grid_share(sites, site, pattern.line_width)
                            : noise_share(sites, site, pattern.octaves);
    colors[site] =
        lerp(broadcast(pattern.colors[0]), broadcast(pattern.colors[1]), clamp(share, 0.0F, 1.0F));
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
