// Runs a program over several packets. Each instruction loops over all of them before the next
// begins, which spreads the cost of decoding it and gives the processor independent work to
// overlap.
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
};

// Operands are copied to locals: the compiler then knows that no store changes them, and
// broadcasts them once, outside the loop.
template <class T, int kAction, Combine kHow>
void execute(const Solid& solid, const Instruction& instruction, Registers<T>& registers,
             int count) {
  const Vec3<T>* points = registers.points[instruction.source].data();
  T* distances = registers.distances[instruction.slot].data();
  const Blend blend = instruction.blend;

  if constexpr (kAction == kMergeAction) {
    const T* operands = registers.distances[instruction.slot + 1].data();
    for (int i = 0; i < count; ++i) distances[i] = combine<kHow>(distances[i], operands[i], blend);
  } else if constexpr (kAction == kWarpAction) {
    const Warp warp = solid.warps[instruction.operand];
    Vec3<T>* folded = registers.points[instruction.source + 1].data();
    for (int i = 0; i < count; ++i) folded[i] = warp.fold(warp.frame(points[i]));
  } else {
    constexpr size_t kShape = (kAction - kFirstPrimitiveAction) / 2;
    constexpr bool kOnlyShifted = kAction == primitive_action(kShape, true);
    const Primitive& primitive = solid.primitives[instruction.operand];
    const auto shape = *std::get_if<kShape>(&primitive.shape);
    const Affine frame = primitive.frame;
    const float gain = primitive.gain;
    for (int i = 0; i < count; ++i) {
      const Vec3<T> local = kOnlyShifted ? points[i] + frame.shift : frame(points[i]);
      distances[i] = combine<kHow>(distances[i], shape(local) * gain, blend);
    }
  }
}

template <class T, int... kCodes>
constexpr auto make_executors(std::integer_sequence<int, kCodes...> /*codes*/) {
  return std::array{
      &execute<T, kCodes / kCombineCount, static_cast<Combine>(kCodes % kCombineCount)>...};
}

/// Evaluates the field at registers.points[0][0..count) into registers.distances[0].
template <class T>
HWY_INLINE void run(const Solid& solid, Program program, Registers<T>& registers, int count) {
  static constexpr auto kExecutors =
      make_executors<T>(std::make_integer_sequence<int, kActionCount * kCombineCount>{});
  for (const Instruction& instruction : program) {
    const int code = instruction.action * kCombineCount + static_cast<int>(instruction.combine);
    kExecutors[code](solid, instruction, registers, count);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
