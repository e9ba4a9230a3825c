// Sphere-traces some packets through one cell, a step of all of them at a time.
#pragma once

#include "simd/trace/columns.h"
#include "simd/trace/interpreter.h"
#include "simd/trace/quarry.h"
#include "simd/trace/ranks.h"
#include "simd/trace/step.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Rays that have left their packets.
struct Runner {
  Course course;
  Float3 origin, direction;
  Int home;  ///< the number of its walk, times kLanes, plus its lane there
};

struct FlightScratch {
  Registers<Float> registers;
  std::array<Walk, kMaxPacketsInFlight> walks;
  std::array<int, kMaxPacketsInFlight> packets;  ///< of each walk
  Ranks<Runner> runners;
  StepCounter counter;
};

template <Goal kGoal, class Rays> class Flight {
 public:
  /// The rays are in the solid's space.
  HWY_INLINE Flight(const View& view, const Quarry& quarry, const Cell& cell, const Rays& rays,
                    FlightScratch& scratch)
      : rays_(rays),
        view_(view),
        solid_(quarry.solid),
        cell_(cell),
        program_(program_of(quarry.solid, cell)),
        noise_(quarry.noise),
        scratch_(scratch) {}

  /// Takes the scratch's first `count` walks to their ends.
  HWY_INLINE void fly(int count) {
    march_through(count);
    if (kGoal != Goal::nearest_hit || !view_.sided) return;
    std::array<Mask, kMaxPacketsInFlight> within;
    within.fill(first_lanes(kLanes));
    for (int seams = 0; cross_from_within(count, within.data(), !cell_.convex && seams < kMaxSeams);
         ++seams)
      march_through(count);
  }

 private:
  static constexpr int kMaxCrossingSteps = 8, kMaxSeams = 256;

  HWY_NOINLINE void march_through(int count) {
    // Neighbours from a camera end together, unless a steep field makes their ways long.
    const bool dear = cell_.dear && (view_.scattered || cell_.pace < 1);
    const int flying = cell_.convex ? march<true>(count, dear) : march<false>(count, dear);
    for (int i = 0; i < flying; ++i) give_up(scratch_.walks[flying_[i]]);
  }

  /// Returns how many packets ran out of steps.
  template <bool kConvex> HWY_INLINE int march(int count, bool dear) {
    const Rays rays = rays_;
    for (int i = 0; i < count; ++i) place(rays, scratch_, i, i);
    int flying = advance<kConvex, true>(count);
    for (int steps = 1; flying > 0 && steps < kMaxSteps; ++steps) {
      if (kLanes > 1 && dear && is_sparse(flying)) return march_in_ranks<kConvex>(flying, steps);
      flying = advance<kConvex, false>(flying);
    }
    return flying;
  }

  HWY_INLINE void place(const Rays& rays, FlightScratch& scratch, int slot, int walk) {
    const int packet = scratch.packets[walk];
    scratch.registers.points[0][slot] =
        mul_add(rays.direction[packet], scratch.walks[walk].t, rays.origin[packet]);
    flying_[slot] = walk;
  }

  /// One step of every packet in flight. Those that finish drop out; returns how many are left.
  template <bool kConvex, bool kFirst> HWY_INLINE int advance(int count) {
    FlightScratch& scratch = scratch_;
    run(solid_, program_, scratch.registers, count);
    if (kFirst && kGoal != Goal::first_touch && !view_.lifted) leave_surface(count);
    if (scratch.counter.tally != nullptr) count_steps(count);
    const Rays rays = rays_;
    const float spread = view_.spread;
    const float noise = noise_;
    const float pace = cell_.pace;
    uint64_t walking = 0;  // a bit for each slot
    for (int i = 0; i < count; ++i) {
      const Mask lanes = step<kGoal, kConvex, kFirst>(
          scratch.walks[flying_[i]], scratch.registers.distances[0][i], spread, noise, pace);
      walking |= uint64_t{any(lanes)} << i;
    }
    int left = 0;
    for (; walking != 0; walking &= walking - 1)
      place(rays, scratch, left++, flying_[std::countr_zero(walking)]);
    return left;
  }

  /// A ray that starts on the surface does not hit it there, as with a plane: it starts again, just
  /// far enough along to tell which side it is on.
  HWY_INLINE void leave_surface(int count) {
    bool moved = false;
    for (int i = 0; i < count; ++i) {
      Walk& walk = scratch_.walks[i];
      const Mask on_surface =
          equal(walk.t, 0.0F) & (abs(scratch_.registers.distances[0][i]) < walk.tolerance);
      if (!any(on_surface)) continue;
      walk.t = select(on_surface, walk.tolerance * kDepartureTolerances, walk.t);
      walk.walking = but_not(walk.walking, on_surface & (walk.t > walk.exit));
      place(rays_, scratch_, i, i);
      moved = true;
    }
    if (moved) run(solid_, program_, scratch_.registers, count);
  }

  HWY_INLINE void give_up(Walk& walk) const {
    const Mask hit =
        out_of_steps(view_, walk.walking, walk.t > walk.tolerance * (4.0F * kMaxSteps));
    walk.found = select(hit, walk.t, walk.found);
    walk.walking = first_lanes(0);
  }

  HWY_INLINE bool is_sparse(int flying) const {
    int rays = 0;
    for (int i = 0; i < flying; ++i) rays += count_true(scratch_.walks[flying_[i]].walking);
    return 4 * ((rays + kLanes - 1) / kLanes) <= 3 * flying;
  }

  /// Takes the same steps as `advance`, to the end.
  template <bool kConvex> HWY_NOINLINE int march_in_ranks(int flying, int steps) {
    FlightScratch& scratch = scratch_;
    Ranks<Runner>& runners = scratch.runners;
    runners.clear();
    for (int i = 0; i < flying; ++i) {
      const Walk& walk = scratch.walks[flying_[i]];
      const int packet = scratch.packets[flying_[i]];
      runners.add({walk, rays_.origin[packet], rays_.direction[packet],
                   hn::Iota(IntTag{}, flying_[i] * kLanes)},
                  walk.walking);
    }
    for (int count = 0; (count = runners.packet_count()) > 0; ++steps) {
      for (int i = 0; i < count; ++i) {
        const Runner runner = runners.read(i);
        scratch.registers.points[0][i] = mul_add(runner.direction, runner.course.t, runner.origin);
      }
      run(solid_, program_, scratch.registers, count);
      for (int i = 0, rays = runners.clear(); i < count; ++i, rays -= kLanes) {
        Runner runner = runners.read(i);
        Walk walk{runner.course, kInfinity, first_lanes(std::min(rays, kLanes))};
        if (scratch.counter.tally != nullptr) count_step_in_ranks(runner.home, walk.walking);
        if (steps < kMaxSteps) {
          step<kGoal, kConvex, false>(walk, scratch.registers.distances[0][i], view_.spread, noise_,
                                      cell_.pace);
        } else {
          give_up(walk);
        }
        for_lanes(walk.found < kInfinity, [&](int lane) HWY_ATTR {
          const unsigned home = to_array(runner.home)[lane];
          lane_of<float>(&scratch.walks[home / kLanes].found, home % kLanes) =
              to_array(walk.found)[lane];
        });
        runner.course = walk;
        runners.add(runner, walk.walking);
      }
    }
    return 0;
  }

  /// Moves each hit from inside the solid to between one and two tolerances past the surface.
  /// Whatever touches glass, as a table does, is then always found before the glass ends.
  /// A ray that is still inside has only crossed a seam between two parts. With `go_on` it is set
  /// walking again; returns whether any is.
  HWY_NOINLINE bool cross_from_within(int count, Mask* within, bool go_on) {
    int left = 0;
    for (int i = 0; i < count; ++i) {
      Walk& walk = scratch_.walks[i];
      within[i] = within[i] & (walk.side < 0.0F) & (walk.found > 0.0F) & (walk.found < kInfinity);
      walk.t = select(within[i], walk.found, walk.t);
      if (any(within[i])) place(rays_, scratch_, left++, i);
    }
    for (int steps = 0; left > 0 && steps < kMaxCrossingSteps; ++steps) {
      run(solid_, program_, scratch_.registers, left);
      for (int slot = 0, slots = std::exchange(left, 0); slot < slots; ++slot) {
        const int i = flying_[slot];
        Walk& walk = scratch_.walks[i];
        walk.t = select(within[i], mul_add(walk.t, view_.spread, walk.t + walk.tolerance), walk.t);
        walk.found = select(within[i], walk.t, walk.found);
        within[i] = within[i] & (scratch_.registers.distances[0][slot] < 0.0F);
        if (any(within[i])) place(rays_, scratch_, left++, i);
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

  HWY_NOINLINE void count_steps(int count) {
    StepCounter& counter = scratch_.counter;
    for (int i = 0; i < count; ++i) {
      const Mask walking = scratch_.walks[flying_[i]].walking;
      counter.add(scratch_.packets[flying_[i]], zero_unless(walking, 1.0F));
      counter.tally->lane_steps += kLanes;
    }
  }

  HWY_NOINLINE void count_step_in_ranks(Int homes, Mask walking) {
    StepCounter& counter = scratch_.counter;
    for_lanes(walking, [&](int lane) HWY_ATTR {
      const unsigned home = to_array(homes)[lane];
      lane_of<float>(&counter.steps[scratch_.packets[home / kLanes]], home % kLanes) += 1;
    });
    counter.tally->steps += count_true(walking);
    counter.tally->lane_steps += kLanes;
  }

  const Rays& rays_;
  const View& view_;
  const Solid& solid_;
  const Cell& cell_;
  Program program_;
  float noise_;
  FlightScratch& scratch_;
  std::array<int, kMaxPacketsInFlight> flying_;  ///< the walk in each slot of the registers
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
