// Marches rays through a cell that holds GLSL. Evaluations are dear there, so the rays leave their
// packets for a pool, in which those that are still walking close ranks.
#pragma once

#include "simd/trace/interpreter.h"
#include "simd/trace/rays.h"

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
  bool lifted;        ///< see View
  const Solid& solid;
  const Cell& cell;
  float spread;
  Tally* tally;  ///< may be null
};

class Pool {
 public:
  HWY_INLINE void clear() { size_ = packet_count_ = 0; }
  void add(int packet, const Entrant& ray);
  void march(const PoolTask& task, Registers<Float>& registers);

  HWY_INLINE PacketList packets() const { return std::span(packets_).first(packet_count_); }
  /// For those packets: t of the hit or infinity, and the evaluations that it took.
  HWY_INLINE Float found(int packet) const { return load(&found_[packet * kLanes]); }
  HWY_INLINE Float evaluations(int packet) const { return load(&evaluations_[packet * kLanes]); }

 private:
  template <Goal kGoal> class Run;

  struct Member;
  static constexpr int kColumns = 18;  ///< the Floats of a Member
  /// One more vector takes the lanes that hold no ray.
  static constexpr int kRows = kStreamRays + 16;

  template <class T> T read(size_t offset, int packet) const;
  template <class T> void write(size_t offset, int packet, const T& value);
  void append(const Member& member, Mask lanes);
  void pad();

  alignas(64) std::array<std::array<float, kRows>, kColumns> columns_;
  alignas(64) std::array<float, kRows> found_, evaluations_;
  PerPacket<uint16_t> packets_;
  int size_, packet_count_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
