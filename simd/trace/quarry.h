// The object that is marched, and the books that every kind of march keeps.
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Of one ray in one cell.
constexpr int kMaxSteps = 20'000;
/// How far on a ray starts again if it starts on a surface.
constexpr float kDepartureTolerances = 256;

struct Quarry {
  const Solid& solid;
  int32_t thing;
  float noise;
  Hits* hits;  ///< needed only for Goal::nearest_hit

  /// Shortens a packet's rays to what they found in a cell: a distance, or infinity.
  template <Goal kGoal>
  HWY_INLINE void record(int packet, Float found, Int cell, Float& reach) const {
    if constexpr (kGoal == Goal::any_hit) {
      reach = select(found <= reach, Float(kStopped), reach);
    } else if constexpr (kGoal == Goal::first_touch) {
      reach = min(reach, found);
    } else {
      // Ties go to the lower number, whichever was visited first.
      const Int own = thing;
      Int& best_thing = hits->thing[packet];
      Int& best_cell = hits->cell[packet];
      const Mask wins_tie = (own < best_thing) | (equal(own, best_thing) & (cell < best_cell));
      const Mask nearer = (found < reach) | (equal(found, reach) & wins_tie);
      reach = select(nearer, found, reach);
      best_thing = select(nearer, own, best_thing);
      best_cell = select(nearer, cell, best_cell);
    }
  }
};

HWY_INLINE Quarry quarry_of(const World& world, uint32_t object, const Affine& to_object,
                            Hits* hits) {
  const Solid& solid = *world.objects[object].solid;
  return {solid, static_cast<int32_t>(world.planes.size() + object),
          rounding_noise(solid, to_object.shift), hits};
}

/// Returns those of the rays that count as hits, now that they have run out of steps. That is all,
/// but for parallel ones in open space: those never widen, so they could stride down the gap beside
/// an endless row for ever. The view hears of them.
HWY_INLINE Mask out_of_steps(const View& view, Mask rays, Mask in_open_space) {
  if (!view.parallel || !any(rays & in_open_space)) return rays;
  if (view.lost_rays != nullptr) view.lost_rays->store(true, std::memory_order_relaxed);
  return but_not(rays, in_open_space);
}

/// Counts steps for benchmarks and heat maps.
struct StepCounter {
  Tally* tally = nullptr;  ///< null while nothing is counted
  PerPacket<Float> steps;

  HWY_INLINE void add(int packet, Float more) {
    steps[packet] = steps[packet] + more;
    tally->steps += static_cast<uint64_t>(hn::GetLane(hn::SumOfLanes(FloatTag{}, more.raw)));
  }
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
