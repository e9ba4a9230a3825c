// Sphere-traces packets through one cell. Each ray starts where it enters the cell, so what it
// finds there depends on the ray and the cell alone, and cells may be visited in any order.
#pragma once

#include "simd/trace/interpreter.h"
#include "simd/trace/step.h"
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
  StepCounter counter;
};

template <Goal kGoal> class March {
 public:
  /// The probes are in the solid's space.
  HWY_INLINE March(const View& view, const Solid& solid, int32_t thing, float noise,
                   const PerPacket<Probe>& probes, Stream& stream, MarchScratch& scratch)
      : view_(view),
        solid_(solid),
        thing_(thing),
        noise_(noise),
        probes_(probes),
        stream_(stream),
        scratch_(scratch) {}

  void through(const Traversal::Leaf& leaf) {
    const Bounds box = leaf.box;
    const int capacity = view_.packets_in_flight;
    int count = 0;
    for (const uint16_t packet : leaf.packets) {
      const Passage passage = pass_through(box, probes_[packet]);
      const RayPacket& ray = stream_.rays[packet];
      const Mask enters = passage.begins_within(ray.reach);
      if (!any(enters)) continue;
      Walk& walk = scratch_.walks[count];
      walk.t = passage.enter;
      walk.exit = passage.exit;
      walk.stop = min(passage.exit, ray.reach);
      walk.tolerance = ray.tolerance + noise_;
      walk.found = kInfinity;
      walk.walking = enters;
      packets_[count] = packet;
      if (++count == capacity) fly(leaf.index, std::exchange(count, 0));
    }
    if (count > 0) fly(leaf.index, count);
  }

 private:
  /// A ray that needs more is grazing the surface, and counts as a hit rather than as a hole.
  static constexpr int kMaxSteps = 20'000;

  HWY_NOINLINE void fly(uint32_t cell_index, int count) {
    const Cell& cell = solid_.cells[cell_index];
    const Program program = program_of(solid_, cell);
    for (int i = 0; i < count; ++i) place(i, i);
    int flying = advance<Stride::first>(program, count);
    for (int steps = 1; flying > 0 && steps < kMaxSteps; ++steps) {
      flying = cell.convex ? advance<Stride::convex>(program, flying)
                           : advance<Stride::general>(program, flying);
    }
    for (int i = 0; i < flying; ++i) {
      Walk& walk = scratch_.walks[flying_[i]];
      walk.found = select(walk.walking, walk.t, walk.found);
    }
    for (int i = 0; i < count; ++i)
      record(packets_[i], scratch_.walks[i].found, static_cast<int32_t>(cell_index));
  }

  HWY_INLINE void place(int slot, int walk) {
    const Probe& probe = probes_[packets_[walk]];
    scratch_.registers.points[0][slot] =
        mul_add(probe.direction, scratch_.walks[walk].t, probe.origin);
    flying_[slot] = walk;
  }

  /// One step of every packet in flight. Those that finish drop out; returns how many are left.
  template <Stride kStride> HWY_INLINE int advance(Program program, int count) {
    run(solid_, program, scratch_.registers, count);
    if (scratch_.counter.tally != nullptr) count_steps(count);
    const float spread = view_.spread;
    const float noise = noise_;
    int left = 0;
    for (int i = 0; i < count; ++i) {
      const int index = flying_[i];
      Walk& walk = scratch_.walks[index];
      step<kStride>(walk, scratch_.registers.distances[0][i], spread, noise);
      place(left, index);
      left += any(walk.walking) ? 1 : 0;
    }
    return left;
  }

  HWY_INLINE void record(int packet, Float found, int32_t cell) {
    Float& reach = stream_.rays[packet].reach;
    if constexpr (kGoal == Goal::any_hit) {
      reach = select(found <= reach, Float(kStopped), reach);
    } else {
      // Ties go to the lower number, whichever was visited first.
      HitPacket& hit = stream_.hits[packet];
      const Mask wins_tie =
          (Int(thing_) < hit.thing) | (equal(Int(thing_), hit.thing) & (Int(cell) < hit.cell));
      const Mask nearer = (found < reach) | (equal(found, reach) & wins_tie);
      reach = select(nearer, found, reach);
      hit = {select(nearer, Int(thing_), hit.thing), select(nearer, Int(cell), hit.cell)};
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

  const View& view_;
  const Solid& solid_;
  int32_t thing_;
  float noise_;
  const PerPacket<Probe>& probes_;
  Stream& stream_;
  MarchScratch& scratch_;
  std::array<int, kMaxPacketsInFlight> packets_;  ///< the packet of each walk
  std::array<int, kMaxPacketsInFlight> flying_;   ///< the walk in each slot of the registers
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
