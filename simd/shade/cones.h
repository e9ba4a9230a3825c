// Traces the cones of a grid, and reads the result for camera and shadow rays.
#pragma once

#include "simd/numbers/gather.h"
#include "simd/shade/layout.h"
#include "simd/trace/trace.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct ConeScratch {
  PerPacket<Float3> origins, directions;
  PerPacket<Float> tolerances, starts, reach;
};

/// Fills the tile of `clearances` whose first cone is `column` and `row` into it.
inline void trace_cones(View view, const ConeGrid& grid, const Clearances& clearances, int column,
                        int row, ConeScratch& cones, TraceScratch& tracing) {
  for (const int packet : kAllPackets) {
    const Float x = load(&kLayout.x[packet * kLanes]) + static_cast<float>(clearances.x + column);
    const Float y = load(&kLayout.y[packet * kLanes]) + static_cast<float>(clearances.y + row);
    cones.origins[packet] = mul_add(broadcast(grid.step_x), x,
                                    mul_add(broadcast(grid.step_y), y, broadcast(grid.origin)));
    cones.directions[packet] = grid.directions.direction(x, y);
    cones.tolerances[packet] = grid.radius / kConeTolerances;
    cones.starts[packet] = 0.0F;
    cones.reach[packet] = kFar;
  }
  view.spread = std::max(grid.slope / kConeTolerances, kNarrowestSpread);
  const FreeRays rays{{cones.origins.data()},
                      {cones.tolerances.data()},
                      {cones.directions.data()},
                      {cones.starts.data()},
                      cones.reach.data()};
  trace_objects<Goal::first_touch>(view, rays, kAllPackets, nullptr, tracing,
                                   {grid.origin, grid.radius, grid.slope});
  write_pixels(
      cones.reach,
      {clearances.distances + std::ptrdiff_t{row} * clearances.width + column, clearances.width},
      kTileHeight);
}

/// (x, y) are whole numbers within the stored part.
HWY_INLINE Offsets locate_cones(const Clearances& clearances, Float x, Float y) {
  return to_array(to_int(y) * clearances.width + to_int(x));
}

HWY_INLINE Float clearance_at(const Clearances& clearances, const Offsets& cones) {
  return gather3(clearances.distances, cones).x;
}

/// Sets where a tile's camera rays may first meet an object, and lists the packets that may at all.
inline PacketList start_camera_rays(const Clearances& clearances, const Tile& tile,
                                    PacketList packets, PerPacket<Float>& starts,
                                    PerPacket<uint16_t>& room) {
  if (clearances.distances == nullptr) {
    starts.fill(0.0F);
    return packets;
  }
  const int left = tile.x - kBlockSide * clearances.x;
  const int top = tile.y - kBlockSide * clearances.y;
  const bool aligned = left % kBlockSide == 0 && top % kBlockSide == 0;
  const float* corner = clearances.distances + std::ptrdiff_t{top / kBlockSide} * clearances.width +
                        left / kBlockSide;
  const Clearances map = clearances;
  size_t count = 0;
  for (const uint16_t packet : packets) {
    const int ray = packet * kLanes;
    if (aligned) {  // each packet lies in one block
      const float start = corner[kLayout.block_y[ray] * map.width + kLayout.block_x[ray]];
      starts[packet] = start;
      if (start < kFar) room[count++] = packet;
    } else {
      constexpr float kPerPixel = 1.0F / kBlockSide;
      const Float x = floor((load(&kLayout.x[ray]) + static_cast<float>(left)) * kPerPixel);
      const Float y = floor((load(&kLayout.y[ray]) + static_cast<float>(top)) * kPerPixel);
      starts[packet] = clearance_at(map, locate_cones(map, x, y));
      if (any(starts[packet] < kFar)) room[count++] = packet;
    }
  }
  return {room.data(), count};
}

/// Where a point lies in a light's grid.
struct Bearing {
  alignas(Int) Offsets cones;
  Float depth;  ///< along those
};

HWY_INLINE Bearing bearing_of(const LightMap& map, const Float3& p) {
  const Float3 place = map.to_grid(p);
  return {locate_cones(map.clearances, round(clamp(place.x, 0.0F, static_cast<float>(map.last_x))),
                       round(clamp(place.y, 0.0F, static_cast<float>(map.last_y)))),
          place.z};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
