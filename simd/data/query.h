// A stream's worth of a caller's rays or points, in the scene's own units. See raylane/query.hpp.
#pragma once

#include <cstdint>
#include <span>

#include "simd/data/frame.h"

namespace raylane {

constexpr int kQueryBatch = kTileWidth * kTileHeight;

struct RayQuery {
  std::span<const uint32_t> indices;  ///< of the rays to trace; at most kQueryBatch
  const float *origins, *directions, *t_min, *t_max;
  float *distance, *normal;
  uint32_t* id;
  uint8_t* blocked;  ///< if not null, the only result
};

struct PointQuery {
  std::span<const uint32_t> indices;  ///< of the points to evaluate; at most kQueryBatch
  const float* points;
  float *distances, *gradients;
};

}  // namespace raylane
