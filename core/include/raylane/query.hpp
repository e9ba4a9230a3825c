// Batches of rays and points, on the same SIMD path as a render. Vectors are packed x, y, z.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "raylane/scene.hpp"

namespace raylane {

/// Ray i is origin + t·direction for t in [t_min, t_max]. A direction may have any length, and t
/// counts in that length. A ray with a zero direction, a NaN or an infinite vector meets nothing.
struct Rays {
  std::size_t count = 0;
  const float* origins = nullptr;
  const float* directions = nullptr;
  const float* t_min = nullptr;  ///< one a ray; null means 0
  const float* t_max = nullptr;  ///< one a ray; null means no limit
};

/// Each may be null.
struct RayHits {
  float* distance = nullptr;    ///< t; infinity on a miss
  float* normal = nullptr;      ///< a unit vector on the side that the ray came from; 0 on a miss
  std::uint32_t* id = nullptr;  ///< as in the id layer; 0 on a miss
};

struct QueryOptions {
  int threads = 0;            ///< 0: all that the process may use
  std::string simd = "auto";  ///< or a name from simd_targets()
};

/// Finds each ray's nearest hit.
RAYLANE_API void intersect(const Scene& scene, const Rays& rays, const RayHits& hits,
                           const QueryOptions& options = {});

/// Sets blocked[i] to 1 if ray i hits anything, and else to 0.
RAYLANE_API void occluded(const Scene& scene, const Rays& rays, std::uint8_t* blocked,
                          const QueryOptions& options = {});

/// The signed field of the whole scene: exact for one primitive, and a bound after operators. A
/// plane is the half-space behind its normal. A point that is not finite gives NaN, and an empty
/// scene infinity. `gradients` may be null.
RAYLANE_API void distance(const Scene& scene, std::size_t count, const float* points,
                          float* distances, float* gradients, const QueryOptions& options = {});

}  // namespace raylane
