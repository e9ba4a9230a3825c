#include "core/glsl/graph.h"

#include <algorithm>
#include <utility>

#include "simd/glsl/arithmetic.h"

namespace raylane::glsl {
namespace {

namespace scalar = raylane::HWY_NAMESPACE;

template <Op kOp> uint32_t fold_one(uint32_t a, uint32_t b) {
  // A constant angle may be huge, or the seed of a hash.
  const double angle = std::bit_cast<float>(a);
  if (kOp == Op::sin || kOp == Op::cos)
    return std::bit_cast<uint32_t>(
        static_cast<float>(kOp == Op::sin ? std::sin(angle) : std::cos(angle)));
  return scalar::hn::GetLane(
      scalar::as_uint(scalar::apply<kOp>(scalar::splat_bits(a), scalar::splat_bits(b), 0.0F)));
}

template <int... kOps>
uint32_t fold(Op op, uint32_t a, uint32_t b, std::integer_sequence<int, kOps...> /*ops*/) {
  static constexpr std::array kFolders{&fold_one<static_cast<Op>(kOps)>...};
  return kFolders[static_cast<int>(op)](a, b);
}

bool has_exact_inverse(float number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5F && std::abs(exponent) < 100;
}

}  // namespace

size_t Graph::Hash::operator()(const Node& node) const {
  uint64_t hash = uint64_t{node.bits} << 8 | static_cast<uint8_t>(node.op);
  for (const Id operand : node.in) hash = (hash + operand) * 0x9e3779b97f4a7c15;
  return hash >> 16;
}

Graph::Graph() {
  bits(0);
  bits(kTrue);
}

Id Graph::intern(const Node& node) {
  const auto [place, is_new] = known_.try_emplace(node, size());
  if (is_new) nodes.push_back(node);
  return place->second;
}

Id Graph::make(Op op, Id a, Id b, Id c) {
  if (op < Op::look_up && is_constant(a) && is_constant(b)) {
    return bits(
        fold(op, nodes[a].bits, nodes[b].bits, std::make_integer_sequence<int, kOpCount>{}));
  }
  if (commutes(op) && (is_constant(a) || (!is_constant(b) && b < a))) std::swap(a, b);
  const Id simpler = op == Op::select ? simplify_select(a, b, c) : simplify(op, a, b);
  if (simpler != kUnchanged) return simpler;
  return intern({op, {a, b, c}, 0, std::max({nodes[a].loop, nodes[b].loop, nodes[c].loop})});
}

// These keep every finite result, but for the sign of a zero.
Id Graph::simplify(Op op, Id a, Id b) {
  const Node left = nodes[a];
  const Node right = nodes[b];
  const bool by_constant = right.op == Op::constant;
  switch (op) {
    case Op::add:
      if (is(b, 0)) return a;
      if (right.op == Op::negate) return make(Op::subtract, a, right.in[0]);
      if (left.op == Op::negate) return make(Op::subtract, b, left.in[0]);
      break;
    case Op::subtract:
      if (is(a, 0)) return make(Op::negate, b);
      if (by_constant || right.op == Op::negate ||
          (right.op == Op::multiply && is_constant(right.in[1]) &&
           nodes[right.in[0]].op != Op::floor && nodes[right.in[0]].op != Op::multiply))
        return make(Op::add, a, make(Op::negate, b));
      break;
    case Op::multiply:
      if (is(b, 0)) return kZero;
      if (is(b, 1)) return a;
      if (is(b, -1)) return make(Op::negate, a);
      if (left.op == Op::negate && (by_constant || right.op == Op::negate))
        return make(Op::multiply, left.in[0], make(Op::negate, b));
      if (left.op == Op::negate) return make(Op::negate, make(Op::multiply, left.in[0], b));
      if (right.op == Op::negate) return make(Op::negate, make(Op::multiply, a, right.in[0]));
      if (a == b && left.op == Op::abs) return make(Op::multiply, left.in[0], left.in[0]);
      break;
    case Op::divide:
      if (by_constant && has_exact_inverse(value(b)))
        return make(Op::multiply, a, number(1 / value(b)));
      break;
    case Op::negate:
      if (left.op == Op::negate) return left.in[0];
      if (left.op == Op::multiply && is_constant(left.in[1]))
        return make(Op::multiply, left.in[0], make(Op::negate, left.in[1]));
      break;
    case Op::abs:
      if (left.op == Op::abs || left.op == Op::negate) return make(Op::abs, left.in[0]);
      break;
    case Op::min:
    case Op::max:
      if (a == b) return a;
      break;
    case Op::int_subtract:
      if (by_constant) return make(Op::int_add, a, bits(0 - right.bits));
      break;
    case Op::int_multiply:
      if (b == kZero) return kZero;
      if (by_constant && right.bits == 1) return a;
      break;
    case Op::uint_divide:
      if (by_constant && std::has_single_bit(right.bits))
        return make(Op::shift_right, a, bits(std::countr_zero(right.bits)));
      break;
    case Op::int_add:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::shift_left:
    case Op::shift_right:
      if (b == kZero) return a;
      break;
    default: break;
  }
  return kUnchanged;
}

Id Graph::simplify_select(Id condition, Id yes, Id no) {
  const Node test = nodes[condition];
  if (test.op == Op::constant) return condition == kZero ? no : yes;
  if (yes == no) return yes;
  if (yes == kAlways && no == kZero) return condition;
  if (test.op == Op::select && test.in[1] == kZero && test.in[2] == kAlways)
    return select(test.in[0], no, yes);
  if (test.op == Op::less || test.op == Op::less_equal) {
    if (test.in[0] == yes && test.in[1] == no) return make(Op::min, yes, no);
    if (test.in[0] == no && test.in[1] == yes) return make(Op::max, yes, no);
  }
  return kUnchanged;
}

Id Graph::all_of(std::span<const Id> conditions) {
  Id all = kAlways;
  for (size_t i = conditions.size(); i-- > 0;) all = select(conditions[i], all, kZero);
  return all;
}

Id Graph::pick(Id index, std::span<const Id> choices) {
  if (is_constant(index)) return choices[nodes[index].bits];
  if (choices.size() > 3 && std::ranges::all_of(choices, [&](Id id) { return is_constant(id); })) {
    const Id start = bits(static_cast<uint32_t>(table.size()));
    for (const Id choice : choices) table.push_back(value(choice));
    return make(Op::look_up, index, start);
  }
  Id picked = choices[0];
  for (uint32_t i = 1; i < choices.size(); ++i)
    picked = select(make(Op::int_equal, index, bits(i)), choices[i], picked);
  return picked;
}

Id Graph::open_loop(Id entering, std::string place) {
  loops.push_back({open_loop_, size(), 0, std::move(place)});
  open_loop_ = static_cast<int32_t>(loops.size()) - 1;
  return carry(entering);
}

Id Graph::carry(Id first) {
  nodes.push_back({Op::carried, {first, first}, static_cast<uint32_t>(open_loop_), open_loop_});
  return size() - 1;
}

Id Graph::capture(Id value) {
  if (nodes[value].loop != open_loop_) return value;
  const Loop& loop = loops[open_loop_];
  return intern(
      {Op::captured, {value, loop.running}, static_cast<uint32_t>(open_loop_), loop.parent});
}

void Graph::close_loop() {
  loops[open_loop_].end = size();
  open_loop_ = loops[open_loop_].parent;
}

void Graph::roll_back(const Mark& mark) {
  for (; nodes.size() > mark.nodes; nodes.pop_back()) known_.erase(nodes.back());
  loops.resize(mark.loops);
  table.resize(mark.table);
  open_loop_ = mark.open_loop;
}

std::vector<int> Graph::count_uses(Id result) const {
  std::vector<int> uses(nodes.size());
  std::vector<Id> pending{result};
  uses[result] = 1;
  while (!pending.empty()) {
    const Node& node = nodes[pending.back()];
    pending.pop_back();
    for (const Id operand : node.operands()) {
      if (uses[operand]++ == 0) pending.push_back(operand);
    }
  }
  return uses;
}

}  // namespace raylane::glsl
