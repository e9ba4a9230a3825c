// Takes points and directions from object space into one of a solid's warped spaces.
#pragma once

#include "simd/data/solid.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

/// Also turns the `directions` at p, as the warps turn and mirror their children there.
/// Dual numbers take none: their slopes do that job.
template <class T>
HWY_INLINE Vec3<T> into_space(const Warp* warps, int32_t space, Vec3<T> p,
                              std::span<Vec3<T>> directions = {}) {
  std::array<const Warp*, kMaxWarpDepth> path{};
  int depth = 0;
  for (; space != kObjectSpace; space = warps[space].parent) path[depth++] = &warps[space];
  while (depth-- > 0) {
    const Warp& warp = *path[depth];
    p = warp.frame(p);
    with_map(warp.map, [&](const auto& map) HWY_ATTR {
      if constexpr (std::is_same_v<T, decltype(plain(p.x))>) {
        for (Vec3<T>& direction : directions) {
          direction = warp.rotation(direction);
          if constexpr (requires { map.turn(p, p); }) direction = map.turn(p, direction);
        }
      }
      p = map(p);
    });
  }
  return p;
}

}  // namespace raylane
HWY_AFTER_NAMESPACE();
