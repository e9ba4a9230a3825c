// Covers a graph with the machine's formulas, the largest first.
#include <algorithm>
#include <numeric>

#include "core/glsl/generate.h"
#include "simd/glsl/formulas.h"

namespace raylane::glsl {
namespace {

constexpr Id kUnbound = -1;

/// Gives each term of a formula a node, from the result down to the operands.
class Matcher {
 public:
  Matcher(const Graph& graph, const std::vector<int>& uses, const std::vector<bool>& taken,
          const Formula& formula)
      : graph_(graph),
        uses_(uses),
        taken_(taken),
        formula_(formula),
        fills_(formula.operations() == 1) {}

  bool match(Id root) {
    bound_.fill(kUnbound);
    bound_[formula_.size - 1] = root;
    loop_ = graph_[root].loop;
    return descend(formula_.size - 1);
  }

  Id operator[](int term) const { return bound_[term]; }

  /// How many operands within the formula a term is.
  int uses_inside(int index) const {
    int inside = 0;
    for (int user = index + 1; user < formula_.size; ++user) {
      const Formula::Term& term = formula_.terms[user];
      for (int i = 0; i < operand_count(term.op); ++i) inside += term.in[i] == index ? 1 : 0;
    }
    return inside;
  }

  /// Whether the term's node is the result, or has no use outside the formula.
  bool is_private(int index) const {
    return index == formula_.size - 1 || uses_inside(index) == uses_[bound_[index]];
  }

 private:
  bool suits(const Formula::Term& term, Id id) const {
    const Node& node = graph_[id];
    if (term.op == Op::constant) return node.op == Op::constant && node.bits == term.bits;
    if (term.op == Op::input)
      return node.op == Op::constant ? term.immediate || fills_ : !term.immediate;
    return node.op == term.op && node.loop == loop_ && !taken_[id];
  }

  bool bind(int term, Id id) {
    if (bound_[term] != kUnbound) return bound_[term] == id;
    // A node that two terms shared would be counted wrongly.
    const auto computes = [&](int index) { return operand_count(formula_.terms[index].op) > 0; };
    for (int other = 0; other < formula_.size; ++other) {
      if (bound_[other] == id && (computes(term) || computes(other))) return false;
    }
    bound_[term] = id;
    return suits(formula_.terms[term], id);
  }

  /// All users of a term come after it, so it is bound by the time that it is reached.
  bool descend(int index) {
    while (index >= 0 && operand_count(formula_.terms[index].op) == 0) --index;
    if (index < 0) return true;
    if (!is_private(index) && !is_trifle(index)) return false;
    const Formula::Term& term = formula_.terms[index];
    std::array<Id, 3> in = graph_[bound_[index]].in;
    const auto before = bound_;
    for (int order = 0; order < (commutes(term.op) ? 2 : 1); ++order) {
      bool fits = true;
      for (int i = 0; fits && i < operand_count(term.op); ++i) fits = bind(term.in[i], in[i]);
      if (fits && descend(index - 1)) return true;
      bound_ = before;
      std::swap(in[0], in[1]);
    }
    return false;
  }

  /// One quick operation on one operand of the instruction. To repeat it for each use costs no more
  /// than to load it.
  bool is_trifle(int index) const {
    const Formula::Term& term = formula_.terms[index];
    if (term.op != Op::add && term.op != Op::multiply && term.op != Op::abs &&
        term.op != Op::negate && term.op != Op::max)
      return false;
    const Formula::Term& other = formula_.terms[term.in[operand_count(term.op) - 1]];
    return formula_.terms[term.in[0]].op == Op::input &&
           (&other == &formula_.terms[term.in[0]] || other.immediate || other.op == Op::constant);
  }

  const Graph& graph_;
  const std::vector<int>& uses_;
  const std::vector<bool>& taken_;
  const Formula& formula_;
  bool fills_;
  int32_t loop_ = kNoLoop;
  std::array<Id, Formula::kMaxTerms> bound_{};
};

const std::vector<int>& largest_first() {
  static const std::vector<int> rows = [] {
    std::vector<int> sorted(kFormulas.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::erase_if(sorted, [](int row) { return kFormulas[row].operations() == 0; });
    std::ranges::stable_sort(sorted, {}, [](int row) {
      const auto in_register = [](const Formula::Term& term) {
        return term.op == Op::input && !term.immediate;
      };
      return std::pair(-kFormulas[row].operations(),
                       std::ranges::count_if(kFormulas[row].terms, in_register));
    });
    return sorted;
  }();
  return rows;
}

}  // namespace

std::vector<Fused> fuse(const Graph& graph, std::vector<int> uses) {
  std::array<std::vector<Id>, kOpCount> by_op;
  for (Id id = 0; id < graph.size(); ++id) {
    if (uses[id] > 0) by_op[static_cast<int>(graph[id].op)].push_back(id);
  }
  std::vector<Fused> fused(graph.size());
  std::vector<bool> taken(graph.size());
  for (const int row : largest_first()) {
    const Formula& formula = kFormulas[row];
    Matcher matcher(graph, uses, taken, formula);
    for (const Id root : by_op[static_cast<int>(formula.root().op)]) {
      if (taken[root] || !matcher.match(root)) continue;
      Fused& own = fused[root];
      own.formula = row;
      for (int term = 0; term < formula.size; ++term) {
        const Op op = formula.terms[term].op;
        const Id id = matcher[term];
        if (op == Op::input) own.in[own.count++] = id;
        if (operand_count(op) == 0) continue;
        if (matcher.is_private(term)) {
          taken[id] = true;
        } else {
          uses[id] -= matcher.uses_inside(term);
          for (const Id operand : graph[id].operands()) ++uses[operand];
        }
      }
    }
  }
  return fused;
}

}  // namespace raylane::glsl
