// From an expression to a program.
#pragma once

#include <vector>

#include "simd/data/expression.h"

namespace raylane {

using Expression = std::vector<Term>;

/// Appends the expression's program to `code`, and describes it.
Cell compile(const Solid& solid, const Expression& expression, std::vector<Instruction>& code);

/// Whether the field is a convex function: maxima of convex primitives.
bool is_convex(const Solid& solid, const Expression& expression);

/// The field's Lipschitz bound, or 1 if that is more.
float steepness_of(const Solid& solid, const Expression& expression);

/// Roughly the operations that one evaluation takes.
int cost_of(const Solid& solid, const Expression& expression);

}  // namespace raylane
