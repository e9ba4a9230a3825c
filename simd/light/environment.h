// Light from infinitely far away: one colour, or a map of longitudes and latitudes.
#pragma once

#include "simd/light/lamps.h"
#include "simd/sample/choice.h"
#include "simd/texture/sampler.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A map's u. Its middle lies along −z, and it grows toward +x.
HWY_INLINE Float longitude(const Environment& environment, const Float3& direction) {
  return mul_add(arctangent(direction.x, -direction.z), 0.5F / kHalfTurn, 0.5F + environment.turn);
}

/// With `kRowsAtPoles`, the middles of the first and last rows lie at the poles.
template <bool kRowsAtPoles>
HWY_INLINE Float3 look_along(const Environment& environment, const TexelView& map,
                             const Float3& direction) {
  if (map.texels == nullptr) return broadcast(environment.color);
  const Float v =
      mul_add(arctangent(direction.y, hypot(direction.x, direction.z)), 1 / kHalfTurn, 0.5F);
  const float pole = 0.5F / static_cast<float>(map.height);  // beyond it, the map would wrap
  return look_up(map, {longitude(environment, direction),
                       clamp(kRowsAtPoles ? mul_add(v, 1 - 2 * pole, pole) : v, pole, 1 - pole)}) *
         environment.color;
}

HWY_INLINE Float3 radiance_from(const Environment& environment, const Float3& direction) {
  return look_along<false>(environment, environment.map, direction);
}

/// What a white matte surface shows if nothing blocks the environment.
HWY_INLINE Float3 ambient_light(const Environment& environment, const Float3& normal) {
  return look_along<true>(environment, environment.irradiance, normal);
}

HWY_INLINE float cells_per_steradian(const Importance& grid) {
  return static_cast<float>(grid.width * grid.height) / (4 * kHalfTurn);
}

/// The environment must have an Importance.
HWY_INLINE Arrival aim_at_environment(const Environment& environment, const Roll& roll) {
  const Importance& grid = environment.importance;
  const Choice row = choose(grid.row_sums, 0, grid.height, roll.y);
  const Choice column = choose(grid.column_sums, row.entry * (grid.width + 1), grid.width, roll.x);
  const Float y =
      mul_add(to_float(row.entry) + row.rest, 2 / static_cast<float>(grid.height), -1.0F);
  const Float u = (to_float(column.entry) + column.rest) / static_cast<float>(grid.width);
  const Float3 around = around_z(u - environment.turn, root(1.0F - y * y), y);
  const Float3 direction{-around.y, y, around.x};
  const Float density = row.chance * column.chance * cells_per_steradian(grid);
  return {direction, kFar, radiance_from(environment, direction) * ((1 / kHalfTurn) / density),
          density};
}

/// What a ray of this density gathers from the environment: its share, beside aim_at_environment.
HWY_INLINE Float3 gather_environment(const Environment& environment, const Float3& direction,
                                     Float density) {
  const Float3 radiance = radiance_from(environment, direction);
  const Importance& grid = environment.importance;
  if (grid.row_sums == nullptr) return radiance;
  const auto cell = [](Float share, int count) HWY_ATTR {
    const auto cells = static_cast<float>(count);
    return to_int(min(floor(zero_unless(share > 0.0F, share) * cells), cells - 1));
  };
  const Float u = longitude(environment, direction);
  const Int row = cell(mul_add(direction.y, 0.5F, 0.5F), grid.height);
  const Float chance =
      chance_of(grid.row_sums, row) *
      chance_of(grid.column_sums, row * (grid.width + 1) + cell(u - floor(u), grid.width));
  return radiance * share_against(density, chance * cells_per_steradian(grid));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
