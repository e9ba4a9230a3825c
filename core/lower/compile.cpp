// From an expression to a program: orders operands, fuses primitives with their operators, and
// gives out registers.
#include <algorithm>
#include <array>

#include "core/lower/expression.h"

namespace raylane {
namespace {

class Emitter {
 public:
  Emitter(const Solid& solid, std::vector<Instruction>& code) : solid_(solid), code_(code) {
    loaded_.fill(kObjectSpace);
  }

  void primitive(uint32_t index, uint8_t slot, const Term& combined_by) {
    const Primitive& primitive = solid_.primitives[index];
    const uint8_t source = load(primitive.space);
    const uint8_t action = primitive_action(primitive.shape.index(), primitive.only_shifted);
    code_.push_back({action, combined_by.combine, source, slot, index, combined_by.blend});
  }

  void merge(uint8_t slot, const Term& term, bool swapped) {
    Blend blend = term.blend;
    if (swapped && term.combine == Combine::mix) blend.factor = 1 - blend.factor;
    code_.push_back({kMergeAction, term.combine, 0, slot, 0, blend});
  }

 private:
  /// Returns the point register that now holds the space.
  uint8_t load(int32_t space) {
    if (space == kObjectSpace) return 0;
    const Warp& warp = solid_.warps[space];
    if (loaded_[warp.depth] != space) {
      const uint8_t source = load(warp.parent);
      code_.push_back({kWarpAction, Combine::replace, source, 0, static_cast<uint32_t>(space), {}});
      loaded_[warp.depth] = space;
    }
    return warp.depth;
  }

  const Solid& solid_;
  std::vector<Instruction>& code_;
  std::array<int32_t, kMaxWarpDepth + 1> loaded_;
};

template <class S> int cost_of_shape(const S& shape) {
  if constexpr (requires { shape.cost(); }) {
    return shape.cost();
  } else {
    return S::kCost;
  }
}

int32_t coat_of(const Solid& solid, const Expression& expression) {
  const auto picks = [&](const Term& term) {
    return term.is_primitive() && picks_coats(solid.primitives[term.index]);
  };
  if (solid.has_scripts && std::ranges::any_of(expression, picks)) return kMixedCoats;
  const int32_t coat = solid.primitives[expression[0].index].coat;
  for (size_t i = 1; i + 1 < expression.size(); ++i) {
    const bool is_seen = expression[i].is_primitive() && !only_reshapes(expression[i + 1].combine);
    if (is_seen && solid.primitives[expression[i].index].coat != coat) return kMixedCoats;
  }
  return coat;
}

}  // namespace

Cell compile(const Solid& solid, const Expression& expression, std::vector<Instruction>& code) {
  struct Task {
    uint32_t term;
    uint8_t slot;
    bool operands_done;
  };
  const auto first = static_cast<uint32_t>(code.size());

  code.reserve(first + expression.size() / 2 + 2);
  Emitter emit(solid, code);
  thread_local std::vector<Task> tasks;
  tasks.assign(1, {static_cast<uint32_t>(expression.size() - 1), 0, false});
  while (!tasks.empty()) {
    const Task task = tasks.back();
    tasks.pop_back();
    const Term& term = expression[task.term];
    if (term.is_primitive()) {
      emit.primitive(term.index, task.slot, term);
      continue;
    }
    // The larger operand goes first. Only a mix needs to know: a minimum or maximum is commutative
    // to the last bit, and the other operators have a primitive on the right.
    const auto [earlier, later] = operands_by_size(expression, task.term);
    const bool fused =
        expression[later].is_primitive() &&
        can_fuse(solid.primitives[expression[later].index].shape.index(), term.combine);
    if (!task.operands_done) {
      tasks.push_back({task.term, task.slot, true});
      if (!fused) tasks.push_back({later, static_cast<uint8_t>(task.slot + 1), false});
      tasks.push_back({earlier, task.slot, false});
    } else if (fused) {
      emit.primitive(expression[later].index, task.slot, term);
    } else {
      emit.merge(task.slot, term, earlier != term.index);
    }
  }
  const auto is_script = [&](const Term& term) {
    return term.is_primitive() &&
           std::holds_alternative<Scripted>(solid.primitives[term.index].shape);
  };
  const auto displaces = [](const Term& term) { return term.combine == Combine::displace; };
  const float steepness = solid.steepness > 1 ? steepness_of(solid, expression) : 1;
  return {first,
          static_cast<uint32_t>(code.size()) - first,
          coat_of(solid, expression),
          is_convex(solid, expression),
          expression.size() > 8 || cost_of(solid, expression) > 120,
          solid.has_scripts && std::ranges::any_of(expression, is_script),
          steepness > 1.5F && std::ranges::any_of(expression, displaces) &&
              cost_of(solid, expression) > 100,
          1 / steepness};
}

bool is_convex(const Solid& solid, const Expression& expression) {
  return std::ranges::all_of(expression, [&](const Term& term) {
    if (!term.is_primitive()) return is_maximum(term.combine) || term.combine == Combine::mix;
    const Primitive& primitive = solid.primitives[term.index];
    if (primitive.space != kObjectSpace) return false;
    if (primitive.gain < 0) return std::holds_alternative<HalfSpace>(primitive.shape);
    return std::visit([](const auto& shape) { return shape.kConvex; }, primitive.shape);
  });
}

float steepness_of(const Solid& solid, const Expression& expression) {
  thread_local std::vector<float> stack;
  stack.clear();
  for (const Term& term : expression) {
    if (term.is_primitive()) {
      stack.push_back(solid.primitives[term.index].steepness);
      continue;
    }
    const float b = stack.back();
    stack.pop_back();
    // Sums add the bounds as they add the values. A blend's slope is a mean of its operands'.
    const bool sums = term.combine == Combine::mix || term.combine == Combine::displace;
    stack.back() = sums ? combine(term.combine, stack.back(), b, term.blend) : max(stack.back(), b);
  }
  return max(stack.back(), 1.0F);
}

int cost_of(const Solid& solid, const Expression& expression) {
  int cost = 0;
  for (const Term& term : expression) {
    if (term.is_primitive()) {
      const Primitive& primitive = solid.primitives[term.index];
      cost += std::visit([](const auto& shape) { return cost_of_shape(shape); }, primitive.shape);
      cost += primitive.only_shifted ? 3 : 9;
      if (primitive.space != kObjectSpace)
        cost +=
            std::visit([](const auto& map) { return map.kCost; }, solid.warps[primitive.space].map);
    } else {
      cost += term.blend.width > 0 ? 7 : 1;
    }
  }
  return cost;
}

}  // namespace raylane
