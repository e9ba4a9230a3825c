// Reuses a register as soon as its value is dead, so that a program's registers stay in the cache.
#include <fmt/format.h>

#include <algorithm>

#include "core/glsl/generate.h"
#include "raylane/error.hpp"
#include "simd/glsl/formulas.h"

namespace raylane::glsl {
namespace {

constexpr int kMaxRegisters = 1 << 14;

struct Layout {
  uint8_t numbers = 0;  ///< a bit for each operand that is no register
  /// The code that takes each operand from the accumulator, or 0; last, the one that takes none.
  std::array<uint16_t, kMaxOperands + 1> codes{};
};

constexpr auto kLayouts = [] {
  std::array<Layout, kFormulas.size()> layouts{};
  for (uint16_t code = kFirstVariantCode; const Variant variant : kVariants) {
    Layout& layout = layouts[variant.formula];
    layout.codes[variant.accumulated == Variant::kNone ? kMaxOperands : variant.accumulated] =
        code++;
    layout.numbers = kFormulas[variant.formula].immediates();
  }
  return layouts;
}();

bool is_number(const Step& step, int operand) {
  return step.kind == Step::Kind::formula && (kLayouts[step.formula].numbers >> operand & 1) != 0;
}

class Assembler {
 public:
  Assembler(const Graph& graph, std::span<const Step> steps) : steps_(steps) {
    Id values = graph.size();
    for (const Step& step : steps) values = std::max(values, step.result + 1);
    lives_.resize(values);
    for (Id id = 0; id < graph.size(); ++id) {
      if (graph[id].op == Op::input)
        lives_[id] = {.first = -1, .home = static_cast<uint16_t>(graph[id].bits)};
    }
  }

  Program run() {
    find_lives();
    std::vector<std::vector<Id>> dying(steps_.size());
    for (Id value = 0; value < std::ssize(lives_); ++value) {
      if (lives_[value].last >= 0) dying[lives_[value].last].push_back(value);
    }
    for (int at = 0; at < std::ssize(steps_); ++at) {
      // An instruction reads all its operands before it writes.
      for (const Id value : dying[at]) free_.push_back(lives_[value].home);
      const Step& step = steps_[at];
      if (step.kind == Step::Kind::label) {
        label(step.label) = static_cast<int>(program_.code.size());
      } else {
        program_.code.push_back(encode(at));
      }
    }
    for (Instruction& instruction : program_.code) {
      if (instruction.code != kSkipCode && instruction.code != kRepeatCode) continue;
      uint32_t& target = instruction.operands[instruction.code == kSkipCode ? 3 : 1];
      target = label(static_cast<int>(target));
    }
    return std::move(program_);
  }

 private:
  static constexpr int kUnborn = 1 << 30;

  struct Life {
    int first = kUnborn;
    int last = -1;  ///< the last step that needs its register, if any does
    uint16_t home = kNoRegister;
  };

  int& label(int number) {
    if (number >= std::ssize(labels_)) labels_.resize(number + 1);
    return labels_[number];
  }

  /// The operand that the step before has just computed, or kMaxOperands.
  int accumulated(int at) const {
    const Step& step = steps_[at];
    if (at == 0 || step.kind != Step::Kind::formula) return kMaxOperands;
    const Id latest = steps_[at - 1].result;
    for (int i = 0; i < step.count; ++i) {
      if (step.in[i] == latest && kLayouts[step.formula].codes[i] != 0) return i;
    }
    return kMaxOperands;
  }

  template <class Visit> void for_each_read(int at, const Visit& visit) const {
    const Step& step = steps_[at];
    for (int i = 0, spared = accumulated(at); i < step.count; ++i) {
      if (i != spared && !is_number(step, i)) visit(i, step.in[i]);
    }
  }

  void find_lives() {
    for (int at = 0; at < std::ssize(steps_); ++at) {
      const Step& step = steps_[at];
      for_each_read(at, [&](int /*operand*/, Id value) { lives_[value].last = at; });
      if (step.result != Step::kNone) {
        lives_[step.result].first = std::min(lives_[step.result].first, at);
      }
      if (step.kind == Step::Kind::label) label(step.label) = at;
      if (step.kind != Step::Kind::repeat) continue;
      // What a loop takes from before it must last through every turn.
      for (int start = label(step.label), inner = start; inner < at; ++inner) {
        for_each_read(inner, [&](int /*operand*/, Id value) {
          if (lives_[value].first < start) lives_[value].last = at;
        });
      }
    }
  }

  uint16_t home_of(Id value) {
    Life& life = lives_[value];
    if (life.last < 0 || life.home != kNoRegister) return life.home;
    if (free_.empty()) {
      if (program_.registers == kMaxRegisters)
        throw Error(fmt::format("the function needs more than {} values at once", kMaxRegisters));
      free_.push_back(static_cast<uint16_t>(program_.registers++));
    }
    life.home = free_.back();
    free_.pop_back();
    return life.home;
  }

  Instruction encode(int at) {
    const Step& step = steps_[at];
    Instruction instruction{.code = kFinishCode, .result = kNoRegister, .operands = {}};
    auto& operands = instruction.operands;
    std::ranges::copy(step.in, operands.begin());
    for_each_read(at, [&](int operand, Id value) { operands[operand] = lives_[value].home; });
    if (step.result != Step::kNone) instruction.result = home_of(step.result);
    const auto target = static_cast<uint32_t>(step.label);
    if (step.kind == Step::Kind::formula) {
      instruction.code = kLayouts[step.formula].codes[accumulated(at)];
    } else if (step.kind == Step::Kind::skip) {
      instruction.code = kSkipCode;
      operands = {operands[0], step.bits, step.count > 1 ? operands[1] : kNoRegister, target};
    } else if (step.kind == Step::Kind::repeat) {
      instruction.code = kRepeatCode;
      program_.loops = true;
      operands = {step.bits, target};
    }
    return instruction;
  }

  std::span<const Step> steps_;
  std::vector<Life> lives_;
  std::vector<int> labels_;
  std::vector<uint16_t> free_;
  Program program_;
};

}  // namespace

Program assemble(const Graph& graph, std::span<const Step> steps) {
  return Assembler(graph, steps).run();
}

}  // namespace raylane::glsl
