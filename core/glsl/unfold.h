// Runs SPIR-V on the nodes of a graph in place of numbers. That inlines calls, folds constants and
// uniforms, unrolls loops, and leaves out what is not reached, all in one pass.
#pragma once

#include <optional>

#include "core/glsl/values.h"

namespace raylane::glsl {

/// Limits on a function with its calls inlined.
constexpr int kMaxNodes = 200'000;
constexpr int kMaxNesting = 100;  ///< of calls and loops

class Unfolder {
 public:
  /// Sets up the constants, and the global variables with their constant initializers.
  Unfolder(const Module& module, Graph& graph, std::span<const TexelView> pictures);

  /// For the uniforms and the arguments.
  Values& values() { return values_; }
  Memory& memory() { return path_.memory; }

  /// The parameters must have been given their values or pointers. Throws an Error that names the
  /// file and line.
  Components call(const Function& function);

 private:
  /// The lanes that came one way, and what their variables hold.
  struct Path {
    std::vector<Id> conditions;  ///< all of which hold in those lanes
    Memory memory;
  };

  /// A path that waits at a block.
  struct Arrival {
    int block;
    int serial;
    Path path;
  };

  /// A branch or loop that has been entered.
  struct Opening {
    int serial;
    std::vector<Id> conditions;
  };

  struct Call {
    const Function& function;
    Pointer result;
    std::vector<Arrival> waiting{};
    std::map<int, Opening> openings{};  ///< by merge block

    int exit() const { return static_cast<int>(function.blocks.size()); }
  };

  void run_blocks(Call& call, int first, int end);
  void run_block(Call& call, int block);
  void run_call(const Statement& statement);
  void leave_block(Call& call, int block);
  void run_switch(Call& call, int block);
  void send(Call& call, int from, uint32_t label, Id condition = Graph::kAlways);

  /// Makes the current path of all that wait at the block. Says whether there were any.
  bool collect(Call& call, int block);
  void merge(const Path& earlier);

  void run_loop(Call& call, int header);
  /// Says whether a path goes on to another turn; it then is the current one.
  bool run_turn(Call& call, int header);
  bool try_unrolling(Call& call, int header);
  bool try_carrying(Call& call, int header, std::vector<bool>& varies);
  void leave_loop(Call& call, int header, const Path& entry);

  void charge(const Statement& statement, size_t work);

  const Module& module_;
  Graph& graph_;
  Values values_;
  Path path_;
  std::vector<const Block*> too_long_;  ///< loops that would not unroll
  size_t work_ = 0;
  int serial_ = 0, nesting_ = 0;
};

}  // namespace raylane::glsl
