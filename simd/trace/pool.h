// Marches rays through a cell that holds GLSL or a steep displacement. Evaluations are many and
// dear there, so the rays leave their packets for a pool, and take the bolder steps of stride.h.
#pragma once

#include "simd/trace/interpreter.h"
#include "simd/trace/ranks.h"
#include "simd/trace/stride.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// What a packet brings to the pool.
struct Entrant {
  Float3 origin, direction;
  Float start, exit, reach, tolerance;
  Float restart;  ///< where to start instead if `start` proves to be inside
  Mask lanes;
};

struct PoolTask {
  Goal goal;
  bool from_outside;  ///< a ray that starts inside the solid has hit it
  const View& view;
  const Solid& solid;
  const Cell& cell;

  Tally* tally;  ///< may be null
};

class Pool {
 public:
  HWY_INLINE void clear() {
    members_.clear();
    packet_count_ = 0;
  }
  void add(int packet, const Entrant& ray);
  void march(const PoolTask& task, Registers<Float>& registers);

  HWY_INLINE PacketList packets() const { return std::span(packets_).first(packet_count_); }
  /// For those packets: t of the hit or infinity, and the evaluations that it took.
  HWY_INLINE Float found(int packet) const { return load(&found_[packet * kLanes]); }
  HWY_INLINE Float evaluations(int packet) const { return load(&evaluations_[packet * kLanes]); }

 private:
  template <Goal kGoal> class Run;

  struct Member {
    Stride stride;
    Float3 origin, direction;
    Int home;           ///< the ray's number in its stream
    Float evaluations;  ///< so far
  };

  Ranks<Member> members_;
  /// The last place takes the lanes that hold no ray.
  alignas(64) std::array<float, kStreamRays + 1> found_, evaluations_;
  PerPacket<uint16_t> packets_;
  int packet_count_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
