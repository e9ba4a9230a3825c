// The values and variables of a module while it is being unfolded into a graph.
#pragma once

#include "core/glsl/module.h"
#include "core/glsl/scalar.h"
#include "simd/glsl/program.h"

namespace raylane::glsl {

/// The node in each scalar of each variable.
using Memory = std::vector<Id>;

/// Into memory. A dynamic index gives it several places, of which `choice` names one in each lane.
struct Pointer {
  std::vector<uint32_t> places;
  Id choice = Graph::kZero;
};

/// A sampler's scalar is the number of its picture plus one, or zero if it has none.
class Values {
 public:
  Values(const Module& module, Graph& graph, std::span<const TexelView> pictures);

  /// Carries out any statement but a call or one that leaves its block.
  void execute(const Statement& statement, Memory& memory);

  /// Appends a variable that is all zero.
  Pointer allocate(const Statement& owner, uint32_t type, Memory& memory) const;
  Components load(const Pointer& pointer, uint32_t size, const Memory& memory) const;
  void store(const Pointer& pointer, const Components& value, Memory& memory) const;

  [[noreturn]] void fail(const Statement& statement, const std::string& message) const;

  /// By id. GLSL has no recursion, so one of each is enough.
  std::vector<Components> values;
  std::vector<Pointer> pointers;

 private:
  Components compute(const Statement& statement, Memory& memory);
  Components call_builtin(const Statement& statement, Memory& memory);
  Components read_texture(const Statement& statement) const;
  Pointer step_into(const Statement& statement) const;
  /// An index beyond either end reads the nearest element, as in WebGL.
  Scalar clamped_index(uint32_t id, uint32_t count) const;
  std::vector<Components> gather(std::span<const uint32_t> ids) const;
  Scalar constant(uint32_t bits) const { return {&graph_, graph_.bits(bits)}; }

  const Module& module_;
  Graph& graph_;
  std::span<const TexelView> pictures_;
};

}  // namespace raylane::glsl
