// Runs a program over several packets.
#pragma once

#include <array>
#include <utility>

#include "simd/data/frame.h"
#include "simd/numbers/dual.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A dual number is four times the size of a plain one, so fewer packets of them stay in the cache.
constexpr int kDualPackets = 8;

/// T is Float for distances, or Dual for distances with their gradients.
template <class T> struct Registers {
  static constexpr int kPackets = std::is_same_v<T, Dual> ? kDualPackets : kMaxPacketsInFlight;
  std::array<std::array<Vec3<T>, kPackets>, kMaxWarpDepth + 1> points;
  std::array<std::array<T, kPackets>, kDistanceRegisters> distances;
  /// How precisely each point is placed, or 0. Only the gradients of GLSL need it.
  std::array<Float, std::is_same_v<T, Dual> ? kPackets : 1> tolerances;
};

/// Evaluates the field at registers.points[0][0..count) into registers.distances[0].
void run(const Solid& solid, Program program, Registers<Float>& registers, int count);
void run(const Solid& solid, Program program, Registers<Dual>& registers, int count);

/// Runs a merge on distances that carry a colour in place of their slope.
void merge_colors(const Instruction& instruction, Registers<Dual>& colored, int count);

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
