#include "core/accelerate/prune.h"

#include <algorithm>
#include <bit>

#include "simd/kernels.h"

namespace raylane {
namespace {

/// The same whichever target renders, since all targets share the result.
uint8_t survey(const Survey& question) {
  static const Kernels& kernels = **std::ranges::find_if(
      supported_kernels(), [](const Kernels* table) { return table->lanes <= Survey::kMaxBoxes; });
  return kernels.survey(question);
}

}  // namespace

unsigned boxes_with_surface(const Solid& solid, const Expression& expression,
                            std::span<const Bounds> boxes) {
  return survey({&solid, expression, boxes});
}

Pruned prune(const Solid& solid, const Expression& expression, std::span<const Bounds> boxes,
             float tolerance) {
  std::vector<uint8_t> kept(expression.size());
  const unsigned with_surface = survey({&solid, expression, boxes, tolerance, kept.data()});
  Pruned pruned;
  for (unsigned rest = with_surface; rest != 0; rest &= rest - 1)
    pruned[std::countr_zero(rest)].reserve(std::min<size_t>(expression.size(), 64));
  for (size_t i = 0; i < expression.size(); ++i) {
    const Term& term = expression[i];
    // An operator that has lost an operand is just its other operand.
    for (unsigned rest = term.is_primitive() ? kept[i] : kept[term.index] & kept[i - 1]; rest != 0;
         rest &= rest - 1) {
      Expression& terms = pruned[std::countr_zero(rest)];
      term.is_primitive() ? terms.push_back(term) : push_operator(terms, term);
    }
  }
  return pruned;
}

}  // namespace raylane
