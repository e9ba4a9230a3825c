// Blocks run in the order in which they are written. Both sides of a branch run, each on its own
// copy of the variables, and where paths meet, a variable that differs becomes a select.
#include "core/glsl/unfold.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace raylane::glsl {
namespace {

/// In statements, or in copies of kScalarsPerWork scalars.
constexpr size_t kMaxWork = 6'000'000;
constexpr size_t kScalarsPerWork = 64;

// A loop stays a loop if unrolling it would take more than any of these.
constexpr size_t kUnrolledWork = 300'000;
constexpr size_t kUnrolledNodes = 20'000;
constexpr size_t kUnrolledExits = 32;

}  // namespace

Unfolder::Unfolder(const Module& module, Graph& graph, std::span<const TexelView> pictures)
    : module_(module), graph_(graph), values_(module, graph, pictures) {
  for (const Statement& global : module.globals) {
    // A double is refused only if it is used.
    const Type& type = module.types[global.type];
    if (type.supported) values_.execute(global, path_.memory);
    if (!type.supported && type.size <= kMaxScalars)
      values_.values[global.id].assign(type.size, {&graph, Graph::kZero});
  }
}

void Unfolder::charge(const Statement& statement, size_t work) {
  if ((work_ += work) > kMaxWork || graph_.size() > kMaxNodes) {
    values_.fail(statement, fmt::format("with its calls inlined, the function is over the limit "
                                        "of {} operations, or of {} steps to compile",
                                        kMaxNodes, kMaxWork));
  }
  if (nesting_ > kMaxNesting)
    values_.fail(statement, fmt::format("calls and loops are nested over {} deep", kMaxNesting));
}

Components Unfolder::call(const Function& function) {
  ++nesting_;
  const Statement& start = function.blocks[0].statements[0];
  const size_t outer_variables = path_.memory.size();
  Call call{function, values_.allocate(start, function.type, path_.memory)};
  for (const Block& block : function.blocks) {
    if (const Statement& first = block.statements[0]; first.op == spv::OpPhi)
      values_.pointers[first.id] = values_.allocate(first, first.type, path_.memory);
  }
  call.openings[call.exit()] = {serial_, path_.conditions};
  run_block(call, 0);
  run_blocks(call, 1, call.exit());
  if (!collect(call, call.exit())) values_.fail(start, function.name + " never returns");
  Components result = values_.load(call.result, module_.types[function.type].size, path_.memory);
  path_.memory.resize(outer_variables);
  --nesting_;
  return result;
}

void Unfolder::run_call(const Statement& statement) {
  const Function& callee = module_.functions.at(statement.operands[0]);
  const std::vector<Statement>& parameters = callee.parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    values_.values[parameters[i].id] = values_.values[statement.operands[i + 1]];
    values_.pointers[parameters[i].id] = values_.pointers[statement.operands[i + 1]];
  }
  values_.values[statement.id] = call(callee);
}

void Unfolder::run_blocks(Call& call, int first, int end) {
  for (;;) {
    int block = end;
    for (const Arrival& arrival : call.waiting) {
      if (arrival.block >= first) block = std::min(block, arrival.block);
    }
    if (block == end) return;
    collect(call, block);
    const Block& next = call.function.blocks[block];
    if (next.merge >= 0) call.openings[next.merge] = {serial_, path_.conditions};
    next.starts_loop ? run_loop(call, block) : run_block(call, block);
  }
}

void Unfolder::run_block(Call& call, int block) {
  const std::vector<Statement>& statements = call.function.blocks[block].statements;
  for (const Statement& statement : std::span(statements).first(statements.size() - 1)) {
    const uint32_t size = module_.types[statement.type].size;
    charge(statement, 1 + size / kScalarsPerWork);
    if (statement.op == spv::OpFunctionCall) {
      run_call(statement);
    } else if (statement.op == spv::OpPhi) {
      values_.values[statement.id] =
          values_.load(values_.pointers[statement.id], size, path_.memory);
    } else {
      values_.execute(statement, path_.memory);
    }
  }
  leave_block(call, block);
}

void Unfolder::leave_block(Call& call, int block) {
  const Statement& last = call.function.blocks[block].statements.back();
  const std::vector<uint32_t>& in = last.operands;
  switch (last.op) {
    case spv::OpBranch: return send(call, block, in[0]);
    case spv::OpBranchConditional:
      send(call, block, in[1], values_.values[in[0]][0].id);
      return send(call, block, in[2], graph_.negation(values_.values[in[0]][0].id));
    case spv::OpSwitch: return run_switch(call, block);
    case spv::OpReturnValue:
      values_.store(call.result, values_.values[in[0]], path_.memory);
      [[fallthrough]];
    case spv::OpReturn: return call.waiting.push_back({call.exit(), serial_++, std::move(path_)});
    case spv::OpUnreachable: return;
    default: values_.execute(last, path_.memory);
  }
}

/// As a chain of ifs.
void Unfolder::run_switch(Call& call, int block) {
  const std::vector<uint32_t>& in = call.function.blocks[block].statements.back().operands;
  for (size_t i = 2; i < in.size(); i += 2) {
    const Id matches = values_.values[in[0]][0].then(Op::int_equal, in[i]).id;
    if (matches == Graph::kAlways) return send(call, block, in[i + 1]);
    send(call, block, in[i + 1], matches);
    if (matches != Graph::kZero) path_.conditions.push_back(graph_.negation(matches));
  }
  send(call, block, in[1]);
}

/// With a condition that always holds, this uses up the current path.
void Unfolder::send(Call& call, int from, uint32_t label, Id condition) {
  if (condition == Graph::kZero) return;
  charge(call.function.blocks[from].statements.back(),
         1 + call.waiting.size() / 8 + path_.memory.size() / kScalarsPerWork);
  Path path = condition == Graph::kAlways ? std::move(path_) : Path(path_);
  if (condition != Graph::kAlways) path.conditions.push_back(condition);
  const int block = module_.block_numbers[label];
  // glslang writes one phi at most, for the result of && or ||.
  const Statement& phi = call.function.blocks[block].statements[0];
  for (size_t i = 0; phi.op == spv::OpPhi && i < phi.operands.size(); i += 2) {
    if (module_.block_numbers[phi.operands[i + 1]] == from)
      values_.store(values_.pointers[phi.id], values_.values[phi.operands[i]], path.memory);
  }
  call.waiting.push_back({block, serial_++, std::move(path)});
}

bool Unfolder::collect(Call& call, int block) {
  bool found = false;
  for (size_t i = call.waiting.size(); i-- > 0;) {
    if (call.waiting[i].block != block) continue;
    if (std::exchange(found, true)) {
      merge(call.waiting[i].path);
    } else {
      path_ = std::move(call.waiting[i].path);
    }
  }
  std::erase_if(call.waiting, [&](const Arrival& arrival) { return arrival.block == block; });
  // If no path has left a branch or a loop by another way, all lanes that entered it are here.
  if (const auto opening = call.openings.extract(block); found && opening) {
    if (call.waiting.empty() || call.waiting.back().serial < opening.mapped().serial)
      path_.conditions = std::move(opening.mapped().conditions);
  }
  return found;
}

void Unfolder::merge(const Path& earlier) {
  std::vector<Id>& conditions = path_.conditions;
  const auto [their_first, own_first] = std::ranges::mismatch(earlier.conditions, conditions);
  const std::span<const Id> theirs(their_first, earlier.conditions.end());
  const std::span<const Id> own(own_first, conditions.end());
  const bool forked = !theirs.empty() && !own.empty() && graph_.negation(theirs[0]) == own[0];
  const Id is_theirs = forked ? theirs[0] : graph_.all_of(theirs);
  const Id either =
      graph_.select(is_theirs, forked ? graph_.all_of(theirs.subspan(1)) : Graph::kAlways,
                    graph_.all_of(own.subspan(forked ? 1 : 0)));
  conditions.erase(own_first, conditions.end());
  if (either != Graph::kAlways) conditions.push_back(either);
  for (size_t i = 0; i < path_.memory.size(); ++i) {
    if (earlier.memory[i] != path_.memory[i])
      path_.memory[i] = graph_.select(is_theirs, earlier.memory[i], path_.memory[i]);
  }
}

bool Unfolder::run_turn(Call& call, int header) {
  run_block(call, header);
  run_blocks(call, header + 1, call.function.blocks[header].merge);
  return collect(call, header);
}

void Unfolder::run_loop(Call& call, int header) {
  ++nesting_;
  const Path entry = path_;
  const Graph::Mark mark = graph_.mark();
  const size_t waiting = call.waiting.size();
  const auto start_again = [&] {
    graph_.roll_back(mark);
    call.waiting.resize(waiting);
    path_ = entry;
  };
  const Block* loop = &call.function.blocks[header];
  const bool known_long = std::ranges::count(too_long_, loop) > 0;
  if (known_long || !try_unrolling(call, header)) {
    if (!known_long) too_long_.push_back(loop);
    std::vector<bool> varies(entry.memory.size());
    do {
      start_again();
    } while (!try_carrying(call, header, varies));
    leave_loop(call, header, entry);
  }
  --nesting_;
}

bool Unfolder::try_unrolling(Call& call, int header) {
  const size_t last_work = work_ + kUnrolledWork;
  const size_t last_node = graph_.nodes.size() + kUnrolledNodes;
  const size_t last_exit = call.waiting.size() + kUnrolledExits;
  while (run_turn(call, header)) {
    if (work_ > last_work || graph_.nodes.size() > last_node || call.waiting.size() > last_exit)
      return false;
  }
  return true;
}

/// Runs one turn on the guess that only these scalars change. If others do, it marks them and
/// fails.
bool Unfolder::try_carrying(Call& call, int header, std::vector<bool>& varies) {
  const Id running = graph_.open_loop(graph_.all_of(path_.conditions),
                                      module_.place(call.function.blocks[header].statements[0]));
  path_.conditions = {running};
  for (size_t i = 0; i < varies.size(); ++i) {
    if (varies[i]) path_.memory[i] = graph_.carry(path_.memory[i]);
  }
  const Memory before = path_.memory;
  if (!run_turn(call, header)) {
    graph_.carry_on(running, Graph::kZero);
    return true;
  }
  graph_.carry_on(running, graph_.all_of(path_.conditions));
  bool right = true;
  for (size_t i = 0; i < varies.size(); ++i) {
    if (varies[i]) {
      graph_.carry_on(before[i], path_.memory[i]);
    } else if (path_.memory[i] != before[i]) {
      varies[i] = true;
      right = false;
    }
  }
  return right;
}

/// Lanes leave a loop by its end or by a return, each with what it held in its last turn.
void Unfolder::leave_loop(Call& call, int header, const Path& entry) {
  const Block& loop = call.function.blocks[header];
  const Opening opening = call.openings.at(loop.merge);
  const auto inner = std::ranges::find_if(
      call.waiting, [&](const Arrival& arrival) { return arrival.serial >= opening.serial; });
  Call within{call.function, {}, {inner, call.waiting.end()}};
  call.waiting.erase(inner, call.waiting.end());

  std::vector<Arrival> exits;
  for (const int block : {call.exit(), loop.merge}) {
    if (!collect(within, block)) continue;
    for (Id& scalar : path_.memory) scalar = graph_.capture(scalar);
    exits.push_back({block, serial_++, std::move(path_)});
  }
  if (exits.empty()) values_.fail(loop.statements[0], "this loop never ends");
  const Id returns = graph_.capture(graph_.all_of(exits[0].path.conditions));
  graph_.close_loop();
  for (Arrival& exit : exits) {
    exit.path.conditions = entry.conditions;
    if (exits.size() > 1)
      exit.path.conditions.push_back(exit.block == loop.merge ? graph_.negation(returns) : returns);
    call.waiting.push_back(std::move(exit));
  }
}

}  // namespace raylane::glsl
