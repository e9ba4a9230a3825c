// Normal maps and bump maps. Each gives a tilt: a vector in the surface, to be added to the unit
// normal. It is built from the gradients of the coordinates, so any mapping serves.
#pragma once

#include "simd/texture/filter.h"
#include "simd/texture/patterns.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE void read_texture(const TextureView& texture, const Sites& sites, Float3* colors) {
  if (texture.is_pattern()) return read_pattern(texture.pattern, sites, colors);
  read_picture(texture.picture, sites, colors);
}

/// Red leans toward growing u, and green toward growing v.
inline void read_normal_map(const TextureView& texture, const Sites& sites, Float3* tilts) {
  read_texture(texture, sites, tilts);
  for (int site = 0; site < sites.count; ++site) {
    const Float3 stored = mul_add(tilts[site], 2.0F, broadcast({-1, -1, -1}));
    const Float steepness = 1.0F / max(stored.z, 0.05F);
    tilts[site] = broadcast({});
    for (int axis = 0; axis < 2; ++axis) {
      Float slope = stored[axis] * steepness;
      if (texture.picture.wrap[axis] == Wrap::mirror)
        slope = select(fraction_of(sites.coordinates[axis][site] * 0.5F) < 0.5F, slope, -slope);
      tilts[site] =
          mul_add(direction_of(along_surface(sites.gradients[axis][site], sites.normals[site])),
                  slope, tilts[site]);
    }
  }
}

/// The downhill slope of a height that is the mean of the three colours. Differences span the
/// footprint, and at least a texel, so that a magnified picture shows no facets.
inline void read_bump_map(const TextureView& texture, Sites& sites, Float3* tilts) {
  constexpr float kStepsInCell = 128;
  std::fill_n(tilts, sites.count, broadcast({}));
  for (int axis = 0; axis < sites.dimensions; ++axis) {
    const auto texels =
        static_cast<float>(axis == 0 ? texture.picture.width : texture.picture.height);
    const float finest = 1 / (texture.is_pattern() ? kStepsInCell : texels);
    PerStroke<Float>& coordinates = sites.coordinates[axis];
    PerStroke<Float> middles;
    PerStroke<Float> steps;
    for (int site = 0; site < sites.count; ++site) {
      middles[site] = coordinates[site];
      steps[site] = max(sqrt(sites.squares[axis][site]), finest);
    }
    std::array<PerStroke<Float3>, 2> ends;
    for (int end = 0; end < 2; ++end) {
      for (int site = 0; site < sites.count; ++site)
        coordinates[site] = mul_add(steps[site], end == 0 ? -0.5F : 0.5F, middles[site]);
      read_texture(texture, sites, ends[end].data());
    }
    for (int site = 0; site < sites.count; ++site) {
      coordinates[site] = middles[site];
      const Float3 drop = ends[0][site] - ends[1][site];
      tilts[site] = mul_add(along_surface(sites.gradients[axis][site], sites.normals[site]),
                            (drop.x + drop.y + drop.z) / (3.0F * steps[site]), tilts[site]);
    }
  }
}

/// A tilt may turn the normal away from the ray, which would shade black. Then it is turned back.
HWY_INLINE Float3 tilted(const Float3& normal, const Float3& tilt, const Float3& direction) {
  const Mask sound = dot(tilt, tilt) < 1e30F;
  const Float3 leaning = normalize(normal + select(sound, tilt, broadcast({})));
  const Float least = min(-dot(normal, direction), 0.02F);
  return normalize(mul_add(direction, min(-dot(leaning, direction) - least, 0.0F), leaning));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
