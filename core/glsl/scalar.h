// A node of a graph with the operators of a float, so that built-in functions read as formulas.
#pragma once

#include "core/glsl/graph.h"

namespace raylane::glsl {

struct Scalar {
  Graph* graph;
  Id id;

  Scalar then(Op op) const { return {graph, graph->make(op, id)}; }
  Scalar then(Op op, Scalar other) const { return {graph, graph->make(op, id, other.id)}; }
  Scalar then(Op op, uint32_t bits) const { return then(op, whole(bits)); }
  /// Constants in the same graph.
  Scalar number(float value) const { return {graph, graph->number(value)}; }
  Scalar whole(uint32_t bits) const { return {graph, graph->bits(bits)}; }
};

/// The components of any value: a matrix by columns, an array or a struct by members.
using Components = std::vector<Scalar>;

inline Scalar operator+(Scalar a, Scalar b) { return a.then(Op::add, b); }
inline Scalar operator-(Scalar a, Scalar b) { return a.then(Op::subtract, b); }
inline Scalar operator*(Scalar a, Scalar b) { return a.then(Op::multiply, b); }
inline Scalar operator/(Scalar a, Scalar b) { return a.then(Op::divide, b); }
inline Scalar operator<(Scalar a, Scalar b) { return a.then(Op::less, b); }
inline Scalar operator+(Scalar a, float b) { return a + a.number(b); }
inline Scalar operator-(Scalar a, float b) { return a - a.number(b); }
inline Scalar operator*(Scalar a, float b) { return a * a.number(b); }
inline Scalar operator<(Scalar a, float b) { return a < a.number(b); }
inline Scalar operator-(float a, Scalar b) { return b.number(a) - b; }
inline Scalar operator/(float a, Scalar b) { return b.number(a) / b; }
inline Scalar operator-(Scalar a) { return a.then(Op::negate); }
inline Scalar operator!(Scalar a) { return {a.graph, a.graph->negation(a.id)}; }

inline Scalar min(Scalar a, Scalar b) { return a.then(Op::min, b); }
inline Scalar max(Scalar a, Scalar b) { return a.then(Op::max, b); }
inline Scalar clamp(Scalar a, float low, float high) {
  return min(max(a, a.number(low)), a.number(high));
}
inline Scalar abs(Scalar a) { return a.then(Op::abs); }
inline Scalar floor(Scalar a) { return a.then(Op::floor); }
inline Scalar sqrt(Scalar a) { return a.then(Op::sqrt); }
inline Scalar select(Scalar condition, Scalar yes, Scalar no) {
  return {yes.graph, yes.graph->select(condition.id, yes.id, no.id)};
}

inline Scalar unsigned_less(Scalar a, Scalar b) {
  constexpr uint32_t kSign = 0x80000000;
  const Scalar left = a.then(Op::bit_xor, kSign);
  return left.then(Op::int_less, b.then(Op::bit_xor, kSign));
}

/// Sums from the last component to the first.
inline Scalar dot(std::span<const Scalar> a, std::span<const Scalar> b) {
  Scalar sum = a.back() * b.back();
  for (size_t i = a.size() - 1; i-- > 0;) sum = sum + a[i] * b[i];
  return sum;
}

inline Scalar length(std::span<const Scalar> a) {
  return a.size() == 1 ? abs(a[0]) : sqrt(dot(a, a));
}

/// function(a[i], b[i], ...) for each i. An operand of one component stands for all.
template <class Function, class... Rest>
Components each(const Function& function, const Components& first, const Rest&... rest) {
  Components results;
  results.reserve(first.size());
  for (size_t i = 0; i < first.size(); ++i)
    results.push_back(function(first[i], rest[rest.size() == 1 ? 0 : i]...));
  return results;
}

}  // namespace raylane::glsl
