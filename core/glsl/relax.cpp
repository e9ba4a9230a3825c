#include <algorithm>
#include <cmath>

#include "core/glsl/generate.h"

namespace raylane::glsl {
namespace {

/// A sine whose error is magnified this much on its way to a rounding is part of a hash.
constexpr float kHashGain = 64;

/// For each node, by how much constant factors magnify it before it is rounded to a whole number,
/// taken apart or tested for equality; 0 if it never is.
std::vector<float> gains(const Graph& graph, const std::vector<int>& uses) {
  std::vector<float> gain(uses.size());
  // A second pass follows values into the next turn of a loop.
  for (int pass = 0; pass < (graph.loops.empty() ? 1 : 2); ++pass) {
    for (Id id = graph.size(); id-- > 0;) {
      if (uses[id] == 0) continue;
      const Node& node = graph[id];
      float own = gain[id];
      if (node.op == Op::floor || node.op == Op::round || node.op == Op::to_int ||
          node.op == Op::equal || node.op == Op::bit_xor || node.op == Op::int_multiply)
        own = 1;
      if (own > 0 && node.op == Op::multiply && graph.is_constant(node.in[1]))
        own *= std::max(std::abs(graph.value(node.in[1])), 1.0F);
      for (const Id operand : node.operands()) gain[operand] = std::max(gain[operand], own);
    }
  }
  return gain;
}

/// Leaves the node alone if the number has overflowed or underflowed.
void rewrite(Graph& graph, Id id, Op op, Id operand, float number) {
  if (!std::isnormal(number)) return;
  const Id constant = graph.number(number);
  graph.nodes[id].op = op;
  graph.nodes[id].in = {operand, constant};
}

}  // namespace

void relax(Graph& graph, Id result) {
  const std::vector<int> uses = graph.count_uses(result);
  const std::vector<float> gain = gains(graph, uses);
  for (Id id = 0; id < std::ssize(uses); ++id) {
    const Op op = graph[id].op;
    if (gain[id] >= kHashGain && (op == Op::sin || op == Op::cos))
      graph.nodes[id].op = op == Op::sin ? Op::hash_sin : Op::hash_cos;
    if (uses[id] == 0 || gain[id] > 0 || !graph.is_constant(graph[id].in[1])) continue;
    if (op == Op::divide)
      rewrite(graph, id, Op::multiply, graph[id].in[0], 1 / graph.value(graph[id].in[1]));

    const Node outer = graph[id];
    const Node inner = graph[outer.in[0]];
    if (inner.op != outer.op || !graph.is_constant(inner.in[1])) continue;
    const float a = graph.value(inner.in[1]);
    const float b = graph.value(outer.in[1]);
    if (outer.op == Op::multiply) rewrite(graph, id, Op::multiply, inner.in[0], a * b);
    // Adding and then subtracting a huge number is a way to round.
    if (outer.op == Op::add && std::abs(a) < 1e3F) rewrite(graph, id, Op::add, inner.in[0], a + b);
  }
}

}  // namespace raylane::glsl
