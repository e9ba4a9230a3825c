// Each instruction loops over all packets before the next begins, which spreads the cost of
// decoding it and gives the processor independent work to overlap.
#include "simd/trace/interpreter.h"

#include "simd/glsl/primitive.h"
#include "simd/numbers/gather.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

template <class T> using Executor = void (*)(const Solid&, const Instruction&, Registers<T>&, int);

// Operands are copied to locals: the compiler then knows that no store changes them, and
// broadcasts them once, outside the loop.
template <class T, Combine kHow>
void merge(const Solid& /*solid*/, const Instruction& instruction, Registers<T>& registers,
           int count) {
  T* distances = registers.distances[instruction.slot].data();
  const T* operands = registers.distances[instruction.slot + 1].data();
  const Blend blend = instruction.blend;
  for (int i = 0; i < count; ++i) distances[i] = combine<kHow>(distances[i], operands[i], blend);
}

template <class T>
void warp_points(const Solid& solid, const Instruction& instruction, Registers<T>& registers,
                 int count) {
  const Warp& warp = solid.warps[instruction.operand];
  with_map(warp.map, [&](const auto map) HWY_ATTR {
    const Vec3<T>* points = registers.points[instruction.source].data();
    Vec3<T>* warped = registers.points[instruction.source + 1].data();
    const Affine frame = warp.frame;
    for (int i = 0, end = count; i < end; ++i) warped[i] = map(frame(points[i]));
  });
}

template <class T, size_t kShape, bool kOnlyShifted, Combine kHow>
void evaluate(const Solid& solid, const Instruction& instruction, Registers<T>& registers,
              int count) {
  const Vec3<T>* points = registers.points[instruction.source].data();
  T* distances = registers.distances[instruction.slot].data();
  const Blend blend = instruction.blend;
  const Primitive& primitive = solid.primitives[instruction.operand];
  const auto shape = *std::get_if<kShape>(&primitive.shape);
  const Affine frame = primitive.frame;
  const float gain = primitive.gain;
  const float bias = primitive.bias;
  if constexpr (std::is_same_v<decltype(shape), const Scripted>) {
    run_scripted(shape, frame, points, registers.tolerances.data(), distances, count);
    for (int i = 0; i < count; ++i) distances[i] = mul_add(distances[i], gain, bias);
  } else {
    for (int i = 0; i < count; ++i) {
      const Vec3<T> local = kOnlyShifted ? points[i] + frame.shift : frame(points[i]);
      distances[i] = combine<kHow>(distances[i], mul_add(shape(local), gain, bias), blend);
    }
  }
}

/// Null for an instruction that no program has.
template <class T, int kAction, Combine kHow> constexpr Executor<T> executor() {
  if constexpr (kAction == kMergeAction) {
    return &merge<T, kHow>;
  } else if constexpr (kAction == kWarpAction) {
    return &warp_points<T>;
  } else {
    constexpr size_t kShape = (kAction - kFirstPrimitiveAction) / 2;
    constexpr bool kOnlyShifted = kAction == primitive_action(kShape, true) && is_light(kShape);
    if constexpr (can_fuse(kShape, kHow)) return &evaluate<T, kShape, kOnlyShifted, kHow>;
    return nullptr;
  }
}

template <class T, int... kCodes>
constexpr auto make_executors(std::integer_sequence<int, kCodes...> /*codes*/) {
  return std::array<Executor<T>, sizeof...(kCodes)>{
      executor<T, kCodes / kCombineCount, static_cast<Combine>(kCodes % kCombineCount)>()...};
}

template <class T>
HWY_INLINE void interpret(const Solid& solid, Program program, Registers<T>& registers, int count) {
  static constexpr auto kExecutors =
      make_executors<T>(std::make_integer_sequence<int, kActionCount * kCombineCount>{});
  for (const Instruction& instruction : program) {
    const int code = instruction.action * kCombineCount + static_cast<int>(instruction.combine);
    kExecutors[code](solid, instruction, registers, count);
  }
}

}  // namespace

void run(const Solid& solid, Program program, Registers<Float>& registers, int count) {
  interpret(solid, program, registers, count);
}

void run(const Solid& solid, Program program, Registers<Dual>& registers, int count) {
  interpret(solid, program, registers, count);
}

void merge_colors(const Instruction& instruction, Registers<Dual>& colored, int count) {
  for (int i = 0; i < count; ++i) {
    Dual& kept = colored.distances[instruction.slot][i];
    const Dual mixed = combine(instruction.combine, kept,
                               colored.distances[instruction.slot + 1][i], instruction.blend);
    kept = {mixed.value, only_reshapes(instruction.combine) ? kept.slope : mixed.slope};
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
