// Sends a stream's rays through one cell. Each ray starts where it enters the cell, so what it
// finds there depends on the ray and the cell alone, and cells may be visited in any order.
#pragma once

#include "simd/trace/flight.h"
#include "simd/trace/pool.h"
#include "simd/trace/traverse.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct MarchScratch : FlightScratch {
  Pool pool;
};

template <Goal kGoal, class Rays> class March {
 public:
  /// The probes are in the solid's space.
  HWY_INLINE March(const View& view, const Quarry& quarry, const Probes<Rays>& probes,
                   MarchScratch& scratch)
      : probes_(probes), view_(view), quarry_(quarry), scratch_(scratch) {}

  void through(const TreeLeaf& leaf) {
    // A cone's axis runs outside the cell too, where a program with jumps proves nothing.
    const bool stops_cones = kGoal == Goal::first_touch && quarry_.solid.has_jumps;
    const Cell& cell = quarry_.solid.cells[leaf.index];
    // Only a flight follows a ray across the seams inside glass.
    if ((cell.scripted || (cell.rough && !view_.sided)) && !stops_cones) return through_pool(leaf);

    const Probes<Rays> probes = probes_;
    const Bounds box = leaf.box;
    const float noise = quarry_.noise;
    const int capacity = view_.packets_in_flight;
    FlightScratch& scratch = scratch_;
    int count = 0;
    for (const uint16_t packet : leaf.packets) {
      const Passage passage = passage_of(probes, box, packet);
      if (!any(passage.passes)) continue;
      if (stops_cones) {
        record(packet, select(passage.passes, passage.enter, kInfinity), 0);
        continue;
      }
      Walk& walk = scratch.walks[count];
      walk.t = passage.enter;
      walk.stop = min(passage.exit, probes.rays.reach[packet]);
      walk.exit = passage.exit;  // not the stop: a hit in another cell must not move the steps
      walk.tolerance = probes.rays.tolerance[packet] + noise / 2;
      walk.found = kInfinity;
      walk.walking = passage.passes;
      scratch.packets[count] = packet;
      if (++count == capacity) fly(leaf.index, std::exchange(count, 0));
    }
    if (count > 0) fly(leaf.index, count);
  }

 private:
  HWY_INLINE Passage passage_of(const Probes<Rays>& probes, const Bounds& box, int packet) const {
    Passage passage = probes.through(box, packet);
    // So far down an endless solid, rounding would make any surface wider than the picture.
    if (std::is_same_v<Rays, FreeRays> && view_.parallel && !view_.lifted)
      passage.passes = passage.passes &
                       (passage.enter * (kNarrowestSpread / 1e4F) < probes.rays.tolerance[packet]);
    return passage;
  }

  HWY_INLINE void record(int packet, Float found, uint32_t cell) {
    quarry_.record<kGoal>(packet, found, static_cast<int32_t>(cell), probes_.rays.reach[packet]);
  }

  HWY_NOINLINE void fly(uint32_t cell, int count) {
    Flight<kGoal, Rays>(view_, quarry_, quarry_.solid.cells[cell], probes_.rays, scratch_)
        .fly(count);
    for (int i = 0; i < count; ++i) record(scratch_.packets[i], scratch_.walks[i].found, cell);
  }

  HWY_NOINLINE void through_pool(const TreeLeaf& leaf) {
    const Probes<Rays> probes = probes_;
    const Rays& rays = probes.rays;
    const Cell& cell = quarry_.solid.cells[leaf.index];
    // Only a cone sets where a camera's ray starts, and only in GLSL can it have gone too far.
    const bool may_go_back = std::is_same_v<Rays, CameraRays> && cell.scripted;
    Pool& pool = scratch_.pool;
    pool.clear();
    for (const uint16_t packet : leaf.packets) {
      const Passage passage = passage_of(probes, leaf.box, packet);
      if (!any(passage.passes)) continue;
      // A shadow ray has one reach for good.
      const Float exit =
          kGoal == Goal::any_hit ? min(passage.exit, rays.reach[packet]) : passage.exit;
      pool.add(packet, {.origin = rays.origin[packet],
                        .direction = rays.direction[packet],
                        .start = passage.enter,
                        .exit = exit,
                        .reach = rays.reach[packet],
                        .tolerance = rays.tolerance[packet] + quarry_.noise / 2,
                        .restart = may_go_back ? max(passage.face, 0.0F) : passage.enter,
                        .lanes = passage.passes});
    }
    StepCounter& counter = scratch_.counter;
    const bool from_outside = std::is_same_v<Rays, ParallelRays> && kGoal == Goal::any_hit;
    pool.march({kGoal, from_outside, view_, quarry_.solid, cell, counter.tally},
               scratch_.registers);
    for (const uint16_t packet : pool.packets()) {
      record(packet, pool.found(packet), leaf.index);
      if (counter.tally != nullptr) counter.add(packet, pool.evaluations(packet));
    }
  }

  Probes<Rays> probes_;
  const View& view_;
  Quarry quarry_;
  MarchScratch& scratch_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
