// A function as a graph of scalar operations with no effects. Branches have become selects; only
// loops that could not be unrolled keep a structure.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "simd/glsl/operation.h"

namespace raylane::glsl {

/// A node's index. Operands come before their users, except the next value of Op::carried.
using Id = int32_t;
constexpr int32_t kNoLoop = -1;

struct Node {
  Op op;
  std::array<Id, 3> in{};
  uint32_t bits = 0;       ///< a constant's; an input's axis; the loop of `carried` and `captured`
  int32_t loop = kNoLoop;  ///< the innermost in which the value varies

  std::span<const Id> operands() const { return std::span(in).first(operand_count(op)); }
  bool operator==(const Node&) const = default;
};

struct Loop {
  int32_t parent;
  Id running;  ///< carried: the lanes that are in this turn; also the loop's first node
  Id end;      ///< past its last node
  std::string place;
};

/// Nodes are simplified as they are made, and equal ones are made once.
class Graph {
 public:
  static constexpr Id kZero = 0;  ///< also false
  static constexpr Id kAlways = 1;

  Graph();

  Id bits(uint32_t bits) { return intern({.op = Op::constant, .bits = bits}); }
  Id number(float value) { return bits(std::bit_cast<uint32_t>(value)); }
  Id input(int axis) { return intern({.op = Op::input, .bits = static_cast<uint32_t>(axis)}); }
  Id make(Op op, Id a, Id b = kZero, Id c = kZero);

  Id select(Id condition, Id yes, Id no) { return make(Op::select, condition, yes, no); }
  Id negation(Id condition) { return select(condition, kZero, kAlways); }
  Id all_of(std::span<const Id> conditions);
  /// The choice that an index within their range names.
  Id pick(Id index, std::span<const Id> choices);

  /// Loops nest. Until `close_loop`, `carry` makes a variable of the new loop, whose next value
  /// `carry_on` must set; and `capture` makes a value usable after it.
  Id open_loop(Id entering, std::string place);
  Id carry(Id first);
  void carry_on(Id carried, Id next) { nodes[carried].in[1] = next; }
  Id capture(Id value);
  void close_loop();

  struct Mark {
    size_t nodes, loops, table;
    int32_t open_loop;
  };
  Mark mark() const { return {nodes.size(), loops.size(), table.size(), open_loop_}; }
  /// Forgets all that was made since the mark.
  void roll_back(const Mark& mark);

  const Node& operator[](Id id) const { return nodes[id]; }
  Id size() const { return static_cast<Id>(nodes.size()); }
  bool is_constant(Id id) const { return nodes[id].op == Op::constant; }
  float value(Id constant) const { return std::bit_cast<float>(nodes[constant].bits); }
  bool is(Id id, float number) const { return is_constant(id) && value(id) == number; }

  /// How many operands of the nodes that `result` needs each node is; one more for the result.
  std::vector<int> count_uses(Id result) const;

  std::vector<Node> nodes;
  std::vector<Loop> loops;
  std::vector<float> table;  ///< constant arrays, for Op::look_up

 private:
  static constexpr Id kUnchanged = -1;

  struct Hash {
    size_t operator()(const Node& node) const;
  };

  Id intern(const Node& node);
  Id simplify(Op op, Id a, Id b);
  Id simplify_select(Id condition, Id yes, Id no);

  std::unordered_map<Node, Id, Hash> known_;
  int32_t open_loop_ = kNoLoop;
};

}  // namespace raylane::glsl
