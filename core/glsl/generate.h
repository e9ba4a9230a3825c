// From a graph to a program for the machine.
#pragma once

#include "core/glsl/graph.h"
#include "simd/glsl/formula.h"
#include "simd/glsl/program.h"

namespace raylane::glsl {

/// Trades the last bit for speed wherever `result` does not magnify it: a division by a constant
/// becomes a multiplication, and constant factors and terms combine. Marks the sines of hashes.
void relax(Graph& graph, Id result);

/// A node that an instruction computes, with any nodes that only it needs.
struct Fused {
  int formula = -1;  ///< none if the node is unused, is no operation, or lies within another's
  int count = 0;
  std::array<Id, kMaxOperands> in{};

  std::span<const Id> operands() const { return std::span(in).first(count); }
};

/// One for each node. `uses` is Graph::count_uses.
std::vector<Fused> fuse(const Graph& graph, std::vector<int> uses);

/// An instruction before it has registers. Values are nodes, or numbers past the last node.
struct Step {
  enum class Kind : uint8_t { formula, skip, label, repeat, finish };
  static constexpr Id kNone = -1;

  Kind kind;
  int formula = 0;
  Id result = kNone;
  int count = 0;
  std::array<Id, kMaxOperands> in{};  ///< values, but bits where the formula has a number
  int label = 0;                      ///< its own, or the one that it may go to
  uint32_t bits = 0;                  ///< to flip, for a skip; the loop, for a repeat
};

/// Orders the instructions, and lets groups skip those that none of their lanes needs.
std::vector<Step> schedule(const Graph& graph, const std::vector<Fused>& fused,
                           const std::vector<int>& uses, Id result);

/// Gives out registers. Throws an Error if there are too few.
Program assemble(const Graph& graph, std::span<const Step> steps);

inline Program generate(const Graph& graph, Id result) {
  const std::vector<int> uses = graph.count_uses(result);
  return assemble(graph, schedule(graph, fuse(graph, uses), uses, result));
}

}  // namespace raylane::glsl
