// Sphere-traces packets through one cell. Each ray starts where it enters the cell, so what it
// finds there depends on the ray and the cell alone, and cells may be visited in any order.
#pragma once

#include "simd/trace/columns.h"
#include "simd/trace/interpreter.h"
#include "simd/trace/pack.h"
#include "simd/trace/pool.h"
#include "simd/trace/traverse.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Counts steps for benchmarks and heat maps.
struct StepCounter {
  Tally* tally = nullptr;  ///< null while nothing is counted
  PerPacket<Float> steps;
};

struct MarchScratch {
  Registers<Float> registers;
  std::array<Walk, kMaxPacketsInFlight> walks;
  Pack pack;
  StepCounter counter;
  Pool pool;
};

/// The object that is marched, and where its hits go.
struct Quarry {
  const Solid& solid;
  int32_t thing;
  float noise;
  Hits* hits;  ///< needed only for Goal::nearest_hit
};

HWY_INLINE Quarry quarry_of(const World& world, uint32_t object, const Affine& to_object,
                            Hits* hits) {
  const Solid& solid = *world.objects[object].solid;
  return {solid, static_cast<int32_t>(world.planes.size() + object),
          rounding_noise(solid, to_object.shift), hits};
}

template <Goal kGoal, class Rays> class March {
 public:
  /// The probes are in the solid's space.
  HWY_INLINE March(const View& view, const Quarry& quarry, const Probes<Rays>& probes,
                   MarchScratch& scratch)
      : probes_(probes), view_(view), quarry_(quarry), scratch_(scratch) {}

  void through(const TreeLeaf& leaf) {
    const Solid& solid = quarry_.solid;
    if (solid.cells[leaf.index].scripted && !(kGoal == Goal::first_touch && solid.has_jumps))
      return through_pool(leaf);
    const Probes<Rays> probes = probes_;
    const Bounds box = leaf.box;
    const float noise = quarry_.noise;
    const int capacity = view_.packets_in_flight;
    Walk* const walks = scratch_.walks.data();
    int count = 0;
    for (const uint16_t packet : leaf.packets) {
      Passage passage = probes.through(box, packet);
      // So far down an endless solid, rounding would make any surface wider than the picture.
      if (std::is_same_v<Rays, FreeRays> && view_.parallel && !view_.lifted)
        passage.passes = passage.passes & (passage.enter * (kNarrowestSpread / 1e4F) <
                                           probes.rays.tolerance[packet]);
      if (!any(passage.passes)) continue;
      if (kGoal == Goal::first_touch && quarry_.solid.has_jumps) {
        // A cone's axis runs outside the cell too, where such a program proves nothing.
        record(packet, select(passage.passes, passage.enter, kInfinity), 0);
        continue;
      }
      Walk& walk = walks[count];
      walk.t = passage.enter;
      walk.stop = min(passage.exit, probes.rays.reach[packet]);
      walk.exit = passage.exit;  // not the stop: a hit in another cell must not move the steps
      walk.tolerance = probes.rays.tolerance[packet] + noise / 2;
      walk.found = kInfinity;
      walk.walking = passage.passes;
      packets_[count] = packet;
      if (++count == capacity) fly(leaf.index, std::exchange(count, 0));
    }
    if (count > 0) fly(leaf.index, count);
  }

 private:
  static constexpr int kMaxSteps = 20'000;
  static constexpr int kMaxCrossingSteps = 8, kMaxSeams = 256;

  HWY_NOINLINE void through_pool(const TreeLeaf& leaf) {
    const Probes<Rays> probes = probes_;
    const Rays& rays = probes.rays;
    Pool& pool = scratch_.pool;
    pool.clear();
    for (const uint16_t packet : leaf.packets) {
      const Passage passage = probes.through(leaf.box, packet);
      if (!any(passage.passes)) continue;
      // Only a cone sets where a camera's ray starts, and a shadow ray has one reach for good.
      constexpr bool kFromCone = std::is_same_v<Rays, CameraRays>;
      pool.add(packet, {.origin = rays.origin[packet],
                        .direction = rays.direction[packet],
                        .start = passage.enter,
                        .exit = kGoal == Goal::any_hit ? min(passage.exit, rays.reach[packet])
                                                       : passage.exit,
                        .reach = rays.reach[packet],
                        .tolerance = rays.tolerance[packet] + quarry_.noise / 2,
                        .restart = kFromCone ? max(passage.face, 0.0F) : passage.enter,
                        .lanes = passage.passes});
    }
    StepCounter& counter = scratch_.counter;
    pool.march({kGoal, std::is_same_v<Rays, ParallelRays> && kGoal == Goal::any_hit, view_.lifted,
                quarry_.solid, quarry_.solid.cells[leaf.index], view_.spread, counter.tally},
               scratch_.registers);
    for (const uint16_t packet : pool.packets()) {
      record(packet, pool.found(packet), static_cast<int32_t>(leaf.index));
      if (counter.tally == nullptr) continue;
      counter.steps[packet] = counter.steps[packet] + pool.evaluations(packet);
      counter.tally->steps += static_cast<uint64_t>(
          hn::GetLane(hn::SumOfLanes(FloatTag{}, pool.evaluations(packet).raw)));
    }
  }

  HWY_NOINLINE void fly(uint32_t cell_index, int count) {
    const Cell& cell = quarry_.solid.cells[cell_index];
    const Program program = program_of(quarry_.solid, cell);
    pace_ = cell.pace;
    march_through(cell, program, count);
    if (kGoal == Goal::nearest_hit && view_.sided) {
      std::array<Mask, kMaxPacketsInFlight> within;
      within.fill(first_lanes(kLanes));
      for (int seams = 0;
           cross_from_within(program, count, within.data(), !cell.convex && seams < kMaxSeams);
           ++seams)
        march_through(cell, program, count);
    }
    for (int i = 0; i < count; ++i)
      record(packets_[i], scratch_.walks[i].found, static_cast<int32_t>(cell_index));
  }

  HWY_NOINLINE void march_through(const Cell& cell, Program program, int count) {
    // Neighbours from a camera end together, unless a steep field makes their ways long.
    const bool dear = cell.dear && (view_.scattered || cell.pace < 1);
    const int flying =
        cell.convex ? march<true>(program, count, dear) : march<false>(program, count, dear);
    for (int i = 0; i < flying; ++i) give_up(scratch_.walks[flying_[i]]);
  }

  /// For rays that have run out of steps. Parallel ones never widen, so they can stride down the
  /// gap beside an endless row for ever. Any other is grazing the surface, and hits it.
  HWY_INLINE void give_up(Walk& walk) const {
    const float stride = view_.parallel ? 4.0F * kMaxSteps : kFar;
    walk.found = select(walk.walking & (walk.t <= walk.tolerance * stride), walk.t, walk.found);
    walk.walking = first_lanes(0);
  }

  /// Moves each hit from inside the solid to between one and two tolerances past the surface.
  /// Whatever touches glass, as a table does, is then always found before the glass ends.
  /// A ray that is still inside has only crossed a seam between two parts. With `go_on` it is set
  /// walking again; returns whether any is.
  HWY_NOINLINE bool cross_from_within(Program program, int count, Mask* within, bool go_on) {
    int left = 0;
    for (int i = 0; i < count; ++i) {
      Walk& walk = scratch_.walks[i];
      within[i] = within[i] & (walk.side < 0.0F) & (walk.found > 0.0F) & (walk.found < kInfinity);
      walk.t = select(within[i], walk.found, walk.t);
      if (any(within[i])) place(probes_.rays, scratch_, left++, i);
    }
    for (int steps = 0; left > 0 && steps < kMaxCrossingSteps; ++steps) {
      run(quarry_.solid, program, scratch_.registers, left);
      for (int slot = 0, slots = std::exchange(left, 0); slot < slots; ++slot) {
        const int i = flying_[slot];
        Walk& walk = scratch_.walks[i];
        walk.t = select(within[i], mul_add(walk.t, view_.spread, walk.t + walk.tolerance), walk.t);
        walk.found = select(within[i], walk.t, walk.found);
        within[i] = within[i] & (scratch_.registers.distances[0][slot] < 0.0F);
        if (any(within[i])) place(probes_.rays, scratch_, left++, i);
      }
    }
    if (!go_on || left == 0) return false;
    for (int i = 0; i < count; ++i) {
      Walk& walk = scratch_.walks[i];
      walk.found = select(within[i], kInfinity, walk.found);
      walk.walking = within[i] & (walk.t < walk.exit);
    }
    return true;
  }

  /// Returns how many packets ran out of steps.
  template <bool kConvex> HWY_INLINE int march(Program program, int count, bool dear) {
    const Rays rays = probes_.rays;
    for (int i = 0; i < count; ++i) place(rays, scratch_, i, i);
    int flying = advance<kConvex, true>(program, count);

    for (int steps = 1; flying > 0 && steps < kMaxSteps; ++steps) {
      if (kLanes > 1 && dear && is_sparse(flying))
        return march_packed<kConvex>(program, flying, steps);
      flying = advance<kConvex, false>(program, flying);
    }
    return flying;
  }

  HWY_INLINE bool is_sparse(int flying) const {
    int rays = 0;
    for (int i = 0; i < flying; ++i) rays += count_true(scratch_.walks[flying_[i]].walking);
    return 4 * ((rays + kLanes - 1) / kLanes) <= 3 * flying;
  }

  /// Takes the same steps as `advance`, to the end.
  template <bool kConvex> HWY_NOINLINE int march_packed(Program program, int flying, int steps) {
    MarchScratch& scratch = scratch_;
    Pack& pack = scratch.pack;
    pack.clear();
    for (int i = 0; i < flying; ++i) {
      const Walk& walk = scratch.walks[flying_[i]];
      const int packet = packets_[flying_[i]];
      pack.add({walk, probes_.rays.origin[packet], probes_.rays.direction[packet],
                hn::Iota(IntTag{}, flying_[i] * kLanes)},
               walk.walking);
    }
    for (int count = 0; (count = pack.packet_count()) > 0; ++steps) {
      for (int i = 0; i < count; ++i) {
        const Runner runner = pack[i];
        scratch.registers.points[0][i] = mul_add(runner.direction, runner.course.t, runner.origin);
      }
      run(quarry_.solid, program, scratch.registers, count);
      for (int i = 0, rays = pack.clear(); i < count; ++i, rays -= kLanes) {
        Runner runner = pack[i];
        Walk walk{runner.course, kInfinity, first_lanes(std::min(rays, kLanes))};
        if (scratch.counter.tally != nullptr) count_packed_step(runner.home, walk.walking);
        if (steps < kMaxSteps) {
          step<kGoal, kConvex, false>(walk, scratch.registers.distances[0][i], view_.spread,
                                      quarry_.noise, pace_);
        } else {
          give_up(walk);
        }
        for_lanes(walk.found < kInfinity, [&](int lane) HWY_ATTR {
          const unsigned home = to_array(runner.home)[lane];
          lane_of<float>(&scratch.walks[home / kLanes].found, home % kLanes) =
              to_array(walk.found)[lane];
        });
        runner.course = walk;
        pack.add(runner, walk.walking);
      }
    }
    return 0;
  }

  HWY_NOINLINE void count_packed_step(Int homes, Mask walking) {
    StepCounter& counter = scratch_.counter;
    for_lanes(walking, [&](int lane) HWY_ATTR {
      const unsigned home = to_array(homes)[lane];
      lane_of<float>(&counter.steps[packets_[home / kLanes]], home % kLanes) += 1;
    });
    counter.tally->steps += count_true(walking);
    counter.tally->lane_steps += kLanes;
  }

  HWY_INLINE void place(const Rays& rays, MarchScratch& scratch, int slot, int walk) {
    const int packet = packets_[walk];
    scratch.registers.points[0][slot] =
        mul_add(rays.direction[packet], scratch.walks[walk].t, rays.origin[packet]);
    flying_[slot] = walk;
  }

  /// A ray that starts on the surface does not hit it there, as with a plane: it starts again, just
  /// far enough along to tell which side it is on.
  HWY_INLINE void leave_surface(Program program, int count) {
    bool moved = false;
    for (int i = 0; i < count; ++i) {
      Walk& walk = scratch_.walks[i];
      const Mask on_surface =
          equal(walk.t, 0.0F) & (abs(scratch_.registers.distances[0][i]) < walk.tolerance);
      if (!any(on_surface)) continue;
      walk.t = select(on_surface, walk.tolerance * 256.0F, walk.t);
      walk.walking = but_not(walk.walking, on_surface & (walk.t > walk.exit));
      place(probes_.rays, scratch_, i, i);
      moved = true;
    }
    if (moved) run(quarry_.solid, program, scratch_.registers, count);
  }

  /// One step of every packet in flight. Those that finish drop out; returns how many are left.
  template <bool kConvex, bool kFirst> HWY_INLINE int advance(Program program, int count) {
    MarchScratch& scratch = scratch_;
    run(quarry_.solid, program, scratch.registers, count);
    if (kFirst && kGoal != Goal::first_touch && !view_.lifted) leave_surface(program, count);
    if (scratch.counter.tally != nullptr) count_steps(count);
    const Rays rays = probes_.rays;
    const float spread = view_.spread;
    const float noise = quarry_.noise;
    const float pace = pace_;
    int left = 0;
    for (int i = 0; i < count; ++i) {
      const int index = flying_[i];
      const Mask walking = step<kGoal, kConvex, kFirst>(
          scratch.walks[index], scratch.registers.distances[0][i], spread, noise, pace);
      place(rays, scratch, left, index);
      left += any(walking) ? 1 : 0;
    }
    return left;
  }

  HWY_INLINE void record(int packet, Float found, Int cell) {
    Float& reach = probes_.rays.reach[packet];
    if constexpr (kGoal == Goal::any_hit) {
      reach = select(found <= reach, Float(kStopped), reach);
    } else if constexpr (kGoal == Goal::first_touch) {
      reach = min(reach, found);
    } else {
      // Ties go to the lower number, whichever was visited first.
      const Int thing = quarry_.thing;
      Int& best_thing = quarry_.hits->thing[packet];
      Int& best_cell = quarry_.hits->cell[packet];
      const Mask wins_tie = (thing < best_thing) | (equal(thing, best_thing) & (cell < best_cell));
      const Mask nearer = (found < reach) | (equal(found, reach) & wins_tie);
      reach = select(nearer, found, reach);
      best_thing = select(nearer, thing, best_thing);
      best_cell = select(nearer, cell, best_cell);
    }
  }

  HWY_NOINLINE void count_steps(int count) {
    StepCounter& counter = scratch_.counter;
    for (int i = 0; i < count; ++i) {
      const Mask walking = scratch_.walks[flying_[i]].walking;
      Float& steps = counter.steps[packets_[flying_[i]]];
      steps = steps + zero_unless(walking, 1.0F);
      counter.tally->steps += count_true(walking);
      counter.tally->lane_steps += kLanes;
    }
  }

  Probes<Rays> probes_;
  const View& view_;
  Quarry quarry_;
  MarchScratch& scratch_;
  float pace_ = 1;                                ///< of the cell that is being marched
  std::array<int, kMaxPacketsInFlight> packets_;  ///< the packet of each walk
  std::array<int, kMaxPacketsInFlight> flying_;   ///< the walk in each slot of the registers
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
