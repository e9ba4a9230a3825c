// The graph has no branches, but it shows where they pay: what only one side of a select needs can
// be skipped by a group in which no lane takes that side.
#include <algorithm>
#include <map>

#include "core/glsl/generate.h"
#include "simd/glsl/formulas.h"

namespace raylane::glsl {
namespace {

/// In short instructions.
constexpr int kLengthyCost = 4;
constexpr int kWorthSkipping = 6;
/// How many instructions one may move down to stand just before its only user.
constexpr int kLongestMove = 24;
constexpr size_t kDeepestNeed = 48;

/// Twice a condition's node, plus one if it must be false.
using Literal = int32_t;
/// A value is needed only in lanes where all of these hold. They ascend.
using Need = std::vector<Literal>;

class Scheduler {
 public:
  Scheduler(const Graph& graph, const std::vector<Fused>& fused, const std::vector<int>& uses)
      : graph_(graph),
        fused_(fused),
        uses_(uses),
        needs_(graph.size()),
        stays_(graph.size()),
        moved_(graph.size()),
        done_(graph.size()),
        members_(graph.loops.size() + 1),
        next_value_(graph.size()) {}

  std::vector<Step> run(Id result) {
    stays_[result] = true;
    find_needs(result);
    move_to_users();
    emit_members(kNoLoop, Step::kNone);
    const Id value = in_register(result);
    steps_.push_back({.kind = Step::Kind::finish, .count = 1, .in = {value}});
    return std::move(steps_);
  }

 private:
  bool is_instruction(Id id) const { return fused_[id].formula >= 0; }
  int cost(Id id) const {
    return is_instruction(id) && kFormulas[fused_[id].formula].lengthy() ? kLengthyCost : 1;
  }

  void find_needs(Id result) {
    std::vector<bool> seen(graph_.size());
    const auto use = [&](Id id, Need need) {
      if (graph_.is_constant(id)) return;
      // Only a condition that is known by then can skip a node.
      need.erase(std::ranges::lower_bound(need, 2 * id), need.end());
      if (seen[id])
        std::erase_if(need, [&](Literal l) { return !std::ranges::binary_search(needs_[id], l); });
      needs_[id] = std::move(need);
      seen[id] = true;
    };
    use(result, {});
    for (Id id = 0; id < graph_.size(); ++id) {
      if (uses_[id] == 0 || (graph_[id].op != Op::carried && graph_[id].op != Op::captured))
        continue;
      for (const Id operand : graph_[id].operands()) {
        use(operand, {});
        stays_[operand] = true;
      }
    }
    for (Id id = graph_.size(); id-- > 0;) {
      const Node& node = graph_[id];
      for (int i = 0; i < fused_[id].count; ++i) {
        const Id operand = fused_[id].in[i];
        Need need = graph_[operand].loop == node.loop ? needs_[id] : Need{};
        if (node.op == Op::select && i > 0 && need.size() < kDeepestNeed &&
            is_instruction(node.in[0]) && graph_[operand].loop == node.loop) {
          const Literal side = 2 * node.in[0] + i - 1;
          if (const auto at = std::ranges::lower_bound(need, side); at == need.end() || *at != side)
            need.insert(at, side);
        }
        use(operand, std::move(need));
      }
    }
    drop_cheap_literals();
  }

  void drop_cheap_literals() {
    std::map<Literal, int> savings;
    for (Id id = 0; id < graph_.size(); ++id) {
      for (const Literal literal : needs_[id]) savings[literal] += cost(id);
    }
    for (Need& need : needs_) {
      std::erase_if(need, [&](Literal literal) { return savings[literal] < kWorthSkipping; });
      for (const Literal literal : need) stays_[literal / 2] = true;
    }
  }

  /// Source order keeps few values alive. Small moves from it make chains, which store nothing.
  void move_to_users() {
    std::vector<Id> order;
    std::vector<Id> only_user(graph_.size(), Step::kNone);
    for (Id id = 0; id < graph_.size(); ++id) {
      if (is_instruction(id)) order.push_back(id);
      for (const Id operand : fused_[id].operands()) {
        if (only_user[operand] != Step::kNone && only_user[operand] != id) stays_[operand] = true;
        only_user[operand] = id;
      }
    }
    std::vector<int> position(graph_.size());
    for (int rank = static_cast<int>(order.size()); rank-- > 0;) {
      const Id id = order[rank];
      const Id user = only_user[id];
      moved_[id] = !stays_[id] && position[user] - rank <= kLongestMove &&
                   graph_[id].loop == graph_[user].loop && needs_[id] == needs_[user];
      position[id] = moved_[id] ? position[user] : rank;
      if (!moved_[id]) members_[graph_[id].loop + 1].push_back(id);
    }
    // A loop stands for itself by its first node, after the values that do not vary in it.
    for (const Loop& loop : graph_.loops) {
      if (uses_[loop.running] > 0) members_[loop.parent + 1].push_back(loop.running);
    }
    for (std::vector<Id>& members : members_) {
      std::ranges::sort(members, {}, [&](Id id) {
        return is_instruction(id) ? 2 * id : 2 * graph_.loops[graph_[id].bits].end - 1;
      });
    }
  }

  void emit_members(int32_t loop, Id lanes) { emit_run(members_[loop + 1], 0, lanes); }

  /// The needs of these nodes agree in their first `depth` literals, and `lanes` covers those.
  void emit_run(std::span<const Id> run, size_t depth, Id lanes) {
    while (!run.empty()) {
      const Need& need = needs_[run[0]];
      if (need.size() <= depth) {
        is_instruction(run[0]) ? emit_tree(run[0]) : emit_loop(graph_[run[0]].loop);
        run = run.subspan(1);
        continue;
      }
      const Literal literal = need[depth];
      size_t length = 0;
      int saving = 0;
      for (; length < run.size() && needs_[run[length]].size() > depth &&
             needs_[run[length]][depth] == literal;
           ++length)
        saving += tree_cost(run[length]);
      if (saving >= kWorthSkipping && done_[literal / 2]) {
        const int end = labels_++;
        const Id fewer = next_value_++;
        skip(fewer, literal / 2, literal % 2 == 1, lanes, end);
        emit_run(run.first(length), depth + 1, fewer);
        steps_.push_back({.kind = Step::Kind::label, .label = end});
      } else {
        emit_run(run.first(length), depth + 1, lanes);
      }
      run = run.subspan(length);
    }
  }

  void skip(Id result, Id condition, bool flipped, Id lanes, int label) {
    steps_.push_back({.kind = Step::Kind::skip,
                      .result = result,
                      .count = lanes == Step::kNone ? 1 : 2,
                      .in = {condition, lanes},
                      .label = label,
                      .bits = flipped ? kTrue : 0});
  }

  /// The operands that have moved to a node, each once and in source order.
  std::vector<Id> moved_to(Id id) const {
    std::vector<Id> operands;
    for (const Id operand : fused_[id].operands()) {
      if (moved_[operand] && std::ranges::count(operands, operand) == 0)
        operands.push_back(operand);
    }
    std::ranges::sort(operands);
    return operands;
  }

  int tree_cost(Id id) const {
    int sum = cost(id);
    for (const Id operand : moved_to(id)) sum += tree_cost(operand);
    return sum;
  }

  void emit_tree(Id id) {
    for (const Id operand : moved_to(id)) emit_tree(operand);
    emit(fused_[id].formula, id, fused_[id].operands());
    done_[id] = true;
  }

  void emit(int row, Id result, std::span<const Id> operands) {
    Step step{.kind = Step::Kind::formula, .formula = row, .result = result};
    for (const Formula::Term& term : kFormulas[row].terms) {
      if (term.op != Op::input) continue;
      const Id operand = operands[step.count];
      step.in[step.count++] =
          term.immediate ? static_cast<Id>(graph_[operand].bits) : in_register(operand);
    }
    steps_.push_back(step);
  }

  bool is_constant(Id value) const { return value < graph_.size() && graph_.is_constant(value); }

  Id copy(Id from, Id to) {
    emit(is_constant(from) ? kFillFormula : kCopyFormula, to, {&from, 1});
    return to;
  }

  Id in_register(Id value) { return is_constant(value) ? copy(value, next_value_++) : value; }

  void emit_loop(int32_t number) {
    const Loop& loop = graph_.loops[number];
    std::vector<Id> carried;
    std::vector<Id> captured;
    for (Id id = loop.running; id < loop.end; ++id) {
      if (uses_[id] == 0 || graph_[id].bits != static_cast<uint32_t>(number)) continue;
      if (graph_[id].op == Op::carried) carried.push_back(copy(graph_[id].in[0], id));
      if (graph_[id].op == Op::captured) captured.push_back(copy(Graph::kZero, id));
    }
    const int start = labels_++;
    const int end = labels_++;
    steps_.push_back({.kind = Step::Kind::label, .label = start});
    skip(next_value_++, loop.running, false, Step::kNone, end);
    emit_members(number, loop.running);
    for (const Id id : captured)
      emit(kSelectFormula, id, std::array{loop.running, graph_[id].in[0], id});
    // A variable that another one takes over must be set aside first.
    std::vector<Id> next;
    for (const Id id : carried) {
      const Id value = graph_[id].in[1];
      const bool overwritten = graph_[value].op == Op::carried && value >= loop.running;
      next.push_back(overwritten ? copy(value, next_value_++) : value);
    }
    for (size_t i = 0; i < carried.size(); ++i) copy(next[i], carried[i]);
    steps_.push_back(
        {.kind = Step::Kind::repeat, .label = start, .bits = static_cast<uint32_t>(number)});
    steps_.push_back({.kind = Step::Kind::label, .label = end});
  }

  const Graph& graph_;
  const std::vector<Fused>& fused_;
  const std::vector<int>& uses_;
  std::vector<Need> needs_;
  std::vector<bool> stays_, moved_, done_;
  std::vector<std::vector<Id>> members_;  ///< of the function, and then of each loop
  std::vector<Step> steps_;
  Id next_value_;
  int labels_ = 0;
};

}  // namespace

std::vector<Step> schedule(const Graph& graph, const std::vector<Fused>& fused,
                           const std::vector<int>& uses, Id result) {
  return Scheduler(graph, fused, uses).run(result);
}

}  // namespace raylane::glsl
