// The interpreter of GLSL. An instruction runs over a group of packets and leaves its result in the
// processor's registers, so a chain of instructions stores nothing. Compiled once for each
// instruction set: see numbers/target.h.
#include "simd/glsl/machine.h"

#include <cstring>
#include <utility>

#include "simd/glsl/arithmetic.h"
#include "simd/glsl/formulas.h"
#include "simd/glsl/program.h"
#include "simd/texture/sampler.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

using glsl::kFormulas;
using glsl::Op;
using Code = glsl::Instruction;

struct alignas(64) Group {
  std::array<Float, kGroupPackets> packets;
};

// A skipped instruction leaves any bits in its register, so this trusts no index.
HWY_INLINE Float read_table(const glsl::Resources& resources, Float index, Float start) {
  const auto last = hn::Set(UintTag{}, static_cast<uint32_t>(resources.table.size() - 1));
  const auto at = hn::Min(hn::Add(as_uint(index), as_uint(start)), last);
  return hn::GatherIndex(FloatTag{}, resources.table.data(), hn::BitCast(IntTag{}, at));
}

HWY_INLINE Float sample(const glsl::Resources& resources, Float u, Float v, Float which) {
  const uint32_t number = hn::GetLane(as_uint(which));
  return look_up(resources.pictures[number / 4], {u, v})[static_cast<int>(number % 4)];
}

/// What stays the same through one run.
struct Machine {
  const Code* start;
  const glsl::Resources& resources;
  Group* spare;
  int count;  ///< of the packets that matter
  int turns = 0;
};

/// Works out one packet of a formula. All of this becomes straight code.
/// Unless it is careful, it only notes the lanes in which it met a huge angle.
template <int kRow, int kAccumulated, bool kCareful = false> class Evaluation {
 public:
  HWY_INLINE Evaluation(const Code& code, const Group* registers, const Machine& machine)
      : code_(code), registers_(registers), machine_(machine) {}

  HWY_INLINE Float operator()(int packet, Float accumulator) {
    return all_terms(packet, accumulator, std::make_integer_sequence<int, kFormulas[kRow].size>{});
  }

  Mask huge = first_lanes(0);

 private:
  template <int... kTerms>
  HWY_INLINE Float all_terms(int packet, Float accumulator,
                             std::integer_sequence<int, kTerms...> /*terms*/) {
    Float values[sizeof...(kTerms)];
    return ((values[kTerms] = term<kTerms>(values, packet, accumulator)), ...);
  }

  template <int kTerm> HWY_INLINE Float term(const Float* values, int packet, Float last) {
    constexpr glsl::Formula::Term kOwn = kFormulas[kRow].terms[kTerm];
    constexpr int kOperand = kFormulas[kRow].inputs_before(kTerm);
    constexpr int kA = kOwn.in[0], kB = kOwn.in[1], kC = kOwn.in[2];
    if constexpr (kOwn.op == Op::constant) {
      return splat_bits(kOwn.bits);
    } else if constexpr (kOwn.immediate) {
      return splat_bits(code_.operands[kOperand]);
    } else if constexpr (kOwn.op == Op::input) {
      return kOperand == kAccumulated ? last : registers_[code_.operands[kOperand]].packets[packet];
    } else if constexpr (kOwn.op == Op::look_up) {
      return read_table(machine_.resources, values[kA], values[kB]);
    } else if constexpr (kOwn.op == Op::sample) {
      return sample(machine_.resources, values[kA], values[kB], values[kC]);
    } else if constexpr (is_wave(kOwn.op)) {
      const Float angle = values[kA];
      Float wave = apply<kOwn.op>(angle, angle, angle);
      const Mask own = whole_domain::is_huge(angle, is_hash(kOwn.op));
      huge = huge | own;
      constexpr bool kCosine = kOwn.op == Op::cos || kOwn.op == Op::hash_cos;
      if constexpr (kCareful) whole_domain::redo_huge<kCosine>(wave, angle, own);
      return wave;
    } else {
      return apply<kOwn.op>(values[kA], values[kB], values[kC]);
    }
  }

  const Code& code_;
  const Group* registers_;
  const Machine& machine_;
};

// Each instruction is a function that ends by jumping to the next, with the accumulator in the
// eight registers that pass vector arguments. So this file must be optimized, even for debugging.
#define RAYLANE_STATE                                                                           \
  const Code *code, Group *registers, Machine &machine, Float a0, Float a1, Float a2, Float a3, \
      Float a4, Float a5, Float a6, Float a7
#define RAYLANE_ACCUMULATOR a0, a1, a2, a3, a4, a5, a6, a7
static_assert(kGroupPackets == 8);

using Handler = const Group* (*)(RAYLANE_STATE);
constexpr int kCodeCount = glsl::kFirstVariantCode + glsl::kVariantCount;
extern const std::array<Handler, kCodeCount> kHandlers;

HWY_INLINE const Group* go_to(RAYLANE_STATE) {
  return kHandlers[code->code](code, registers, machine, RAYLANE_ACCUMULATOR);
}

template <class... Floats> HWY_INLINE void write(Float* next, Floats... packets) {
  (((next++)->raw = packets.raw), ...);
}

HWY_INLINE const Group* go_on(RAYLANE_STATE) {
  if (code->result != glsl::kNoRegister)
    write(registers[code->result].packets.data(), RAYLANE_ACCUMULATOR);
  return go_to(code + 1, registers, machine, RAYLANE_ACCUMULATOR);
}

/// Four packets at a time, so that the processor has other work while it waits for each long chain.
template <int kRow, bool kCareful = false>
HWY_NOINLINE void fill_spare(const Code* code, const Group* registers, const Machine& machine) {
  Evaluation<kRow, glsl::Variant::kNone, kCareful> value(*code, registers, machine);
  Float* results = machine.spare->packets.data();
  for (int i = 0, count = machine.count; i < count; i += kCareful ? 1 : 4) {
    if constexpr (kCareful) {
      results[i] = value(i, 0.0F);
    } else {
      write(results + i, value(i, 0.0F), value(i + 1, 0.0F), value(i + 2, 0.0F),
            value(i + 3, 0.0F));
    }
  }
  if constexpr (!kCareful && kFormulas[kRow].has(glsl::is_wave)) {
    if (any(value.huge)) fill_spare<kRow, true>(code, registers, machine);
  }
}

/// Whether all packets have the same operands, as those of a hash do within one cell of noise.
template <int kRow>
HWY_INLINE bool packets_agree(const Code& code, const Group* registers, int count) {
  Float differences = 0.0F;
  constexpr int kOperands = kFormulas[kRow].inputs_before(kFormulas[kRow].size);
  constexpr unsigned kNumbers = kFormulas[kRow].immediates();
  for (int operand = 0; operand < kOperands; ++operand) {
    if ((kNumbers >> operand & 1) != 0) continue;
    const auto& packets = registers[code.operands[operand]].packets;
    for (int i = 1; i < kGroupPackets; ++i) {
      if (i < count) differences = hn::Or(differences.raw, hn::Xor(packets[i].raw, packets[0].raw));
    }
  }
  return all(equal(to_bits(differences), Int(0)));
}

template <int kRow, int kAccumulated> const Group* compute(RAYLANE_STATE) {
  if constexpr (kFormulas[kRow].lengthy()) {
    if constexpr (kFormulas[kRow].has(glsl::is_hash)) {
      if (packets_agree<kRow>(*code, registers, machine.count)) {
        Evaluation<kRow, kAccumulated> value(*code, registers, machine);
        const Float one = value(0, a0);
        if (!any(value.huge))
          return go_on(code, registers, machine, one, one, one, one, one, one, one, one);
      }
    }
    fill_spare<kRow>(code, registers, machine);
    const auto& p = machine.spare->packets;
    return go_on(code, registers, machine, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
  } else {
    Evaluation<kRow, kAccumulated> value(*code, registers, machine);
    return go_on(code, registers, machine, value(0, a0), value(1, a1), value(2, a2), value(3, a3),
                 value(4, a4), value(5, a5), value(6, a6), value(7, a7));
  }
}

/// Finds the lanes that need the instructions ahead, and goes past them if there are none.
const Group* skip(RAYLANE_STATE) {
  const Group& conditions = registers[code->operands[0]];
  const Float flip = splat_bits(code->operands[1]);
  const uint32_t outer = code->operands[2];
  Group& lanes = code->result != glsl::kNoRegister ? registers[code->result] : *machine.spare;
  Float some = 0.0F;
  for (int i = 0; i < machine.count; ++i) {
    Float own = hn::Xor(conditions.packets[i].raw, flip.raw);
    if (outer != glsl::kNoRegister) own = hn::And(own.raw, registers[outer].packets[i].raw);
    lanes.packets[i] = own;
    some = hn::Or(some.raw, own.raw);
  }
  if (any(as_mask(some))) return go_to(code + 1, registers, machine, RAYLANE_ACCUMULATOR);
  return go_to(machine.start + code->operands[3], registers, machine, RAYLANE_ACCUMULATOR);
}

const Group* repeat(RAYLANE_STATE) {
  if (++machine.turns <= glsl::kMaxLoopTurns)
    return go_to(machine.start + code->operands[1], registers, machine, RAYLANE_ACCUMULATOR);
  machine.resources.fail_endless(code->operands[0]);
  return registers;
}

template <class... Unused>
const Group* finish(const Code* code, Group* registers, Unused... /*unused*/) {
  return &registers[code->operands[0]];
}

template <int... kCodes>
constexpr std::array<Handler, kCodeCount> list_handlers(
    std::integer_sequence<int, kCodes...> /*codes*/) {
  static_assert(glsl::kFinishCode == 0 && glsl::kSkipCode == 1 && glsl::kRepeatCode == 2);
  return {&finish, &skip, &repeat,
          &compute<glsl::kVariants[kCodes].formula, glsl::kVariants[kCodes].accumulated>...};
}

constinit const std::array<Handler, kCodeCount> kHandlers =
    list_handlers(std::make_integer_sequence<int, glsl::kVariantCount>{});

}  // namespace

void run_glsl(const glsl::Program& program, const Float3* points, Float* values, int count) {
  thread_local std::vector<Group> room;
  if (std::ssize(room) <= program.registers) room.resize(program.registers + 1);
  Group* const registers = room.data();
  for (int first = 0; first < count; first += kGroupPackets) {
    const int size = std::min(count - first, kGroupPackets);
    for (int i = 0; i < size; ++i) {
      for (int axis = 0; axis < 3; ++axis) registers[axis].packets[i] = points[first + i][axis];
    }
    Machine machine{program.code.data(), *program.resources, registers + program.registers, size};
    const Float none = 0.0F;
    const Group& result =
        *go_to(machine.start, registers, machine, none, none, none, none, none, none, none, none);
    for (int i = 0; i < size; ++i) values[first + i] = result.packets[i];
  }
}

void run_glsl_at(const glsl::Program& program, std::span<const Vec3f> points, float* values) {
  constexpr size_t kPoints = kGroupPackets * kLanes;
  std::array<std::array<float, kPoints>, 3> columns;
  std::array<Float3, kGroupPackets> packets;
  std::array<Float, kGroupPackets> results;
  for (size_t first = 0; first < points.size(); first += kPoints) {
    const size_t size = std::min(points.size() - first, kPoints);
    for (int axis = 0; axis < 3; ++axis) {
      for (size_t i = 0; i < kPoints; ++i)
        columns[axis][i] = points[first + std::min(i, size - 1)][axis];
      for (int i = 0; i < kGroupPackets; ++i) packets[i][axis] = load(&columns[axis][i * kLanes]);
    }
    run_glsl(program, packets.data(), results.data(), kGroupPackets);
    std::memcpy(values + first, results.data(), size * sizeof(float));
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
