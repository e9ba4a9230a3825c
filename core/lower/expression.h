// A field as a binary tree in postfix order: what is pruned, and then compiled to a program.
#pragma once

#include <vector>

#include "simd/data/solid.h"

namespace raylane {

struct Term {
  Combine combine;  ///< Combine::replace marks a primitive
  /// Of the primitive, or of the left operand's term. The right operand is the term just before.
  uint32_t index;
  Blend blend{};
  /// The left operand jumps at the folds of a repeat, and the right one caps it below those jumps.
  bool caps_jumps = false;

  bool is_primitive() const { return combine == Combine::replace; }
};

using Expression = std::vector<Term>;

/// Appends the expression's program to `code`, and describes it.
Cell compile(const Solid& solid, const Expression& expression, std::vector<Instruction>& code);

/// Whether the field is a convex function: maxima of convex primitives.
bool is_convex(const Solid& solid, const Expression& expression);

/// Roughly the operations that one evaluation takes.
int cost_of(const Solid& solid, const Expression& expression);

}  // namespace raylane
