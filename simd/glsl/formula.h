// A small expression as a compile-time value. The compiler looks for it in a function's graph, and
// the machine turns the same value into the code of an instruction.
#pragma once

#include <array>
#include <bit>

#include "simd/glsl/operation.h"

namespace raylane::glsl {

constexpr int kMaxOperands = 7;

struct Formula {
  static constexpr int kMaxTerms = 28;

  struct Term {
    Op op = Op::constant;
    std::array<uint8_t, 3> in{};  ///< earlier terms
    uint32_t bits = 0;            ///< of a constant; or an input's letter
    bool immediate = false;       ///< an input that is a number within the instruction

    constexpr bool operator==(const Term&) const = default;
  };

  std::array<Term, kMaxTerms> terms{};  ///< the last is the result; no two are equal
  int size = 0;

  constexpr Formula() = default;
  constexpr Formula(float number) { add({.bits = std::bit_cast<uint32_t>(number)}); }
  constexpr Formula(char letter, bool immediate) {
    add({.op = Op::input, .bits = static_cast<uint32_t>(letter), .immediate = immediate});
  }
  template <class... Operands> constexpr explicit Formula(Op op, const Operands&... operands) {
    add({.op = op, .in = {include(operands)...}});
  }

  constexpr const Term& root() const { return terms[size - 1]; }

  /// Inputs are an instruction's operands, in the order of their terms.
  constexpr int inputs_before(int term) const {
    int count = 0;
    for (int i = 0; i < term; ++i) count += terms[i].op == Op::input ? 1 : 0;
    return count;
  }

  /// A bit for each operand that is a number.
  constexpr unsigned immediates() const {
    unsigned bits = 0;
    for (int i = 0; i < size; ++i) bits |= terms[i].immediate ? 1U << inputs_before(i) : 0;
    return bits;
  }

  constexpr int operations() const {
    int count = 0;
    for (int i = 0; i < size; ++i) count += operand_count(terms[i].op) > 0 ? 1 : 0;
    return count;
  }

  constexpr bool has(bool (*kind)(Op)) const {
    for (int i = 0; i < size; ++i) {
      if (kind(terms[i].op)) return true;
    }
    return false;
  }
  constexpr bool lengthy() const { return has(is_lengthy); }

 private:
  constexpr uint8_t add(const Term& term) {
    int at = 0;
    while (at < size && terms[at] != term) ++at;
    if (at == size) terms[size++] = term;
    return static_cast<uint8_t>(at);
  }

  constexpr uint8_t include(const Formula& other) {
    std::array<uint8_t, kMaxTerms> moved{};
    for (int i = 0; i < other.size; ++i) {
      Term term = other.terms[i];
      for (int j = 0; j < operand_count(term.op); ++j) term.in[j] = moved[term.in[j]];
      moved[i] = add(term);
    }
    return moved[other.size - 1];
  }
};

namespace notation {

using F = const Formula&;

/// Operands that differ between lanes, and numbers within the instruction.
constexpr Formula x('x', false), y('y', false), z('z', false);
constexpr Formula u('u', false), v('v', false), w('w', false);
constexpr Formula k('k', true), l('l', true), m('m', true), n('n', true);

constexpr Formula operator+(F a, F b) { return Formula(Op::add, a, b); }
constexpr Formula operator-(F a, F b) { return Formula(Op::subtract, a, b); }
constexpr Formula operator*(F a, F b) { return Formula(Op::multiply, a, b); }
constexpr Formula operator/(F a, F b) { return Formula(Op::divide, a, b); }
constexpr Formula operator<(F a, F b) { return Formula(Op::less, a, b); }
constexpr Formula operator<=(F a, F b) { return Formula(Op::less_equal, a, b); }
constexpr Formula operator-(F a) { return Formula(Op::negate, a); }
constexpr Formula min(F a, F b) { return Formula(Op::min, a, b); }
constexpr Formula max(F a, F b) { return Formula(Op::max, a, b); }
constexpr Formula abs(F a) { return Formula(Op::abs, a); }
constexpr Formula floor(F a) { return Formula(Op::floor, a); }
constexpr Formula sqrt(F a) { return Formula(Op::sqrt, a); }
constexpr Formula select(F a, F b, F c) { return Formula(Op::select, a, b, c); }

}  // namespace notation
}  // namespace raylane::glsl
