// Within a small box most of an expression does not matter. This keeps the part that does.
#pragma once

#include <array>

#include "core/lower/expression.h"

namespace raylane {

/// Bit b says whether the field may be zero in box b, of at most Survey::kMaxBoxes.
unsigned boxes_with_surface(const Solid& solid, const Expression& expression,
                            std::span<const Bounds> boxes);

using Pruned = std::array<Expression, Survey::kMaxBoxes>;

/// For each box, an expression with the same sign and surface there (see kBlendError), or nothing
/// if it holds no surface.
Pruned prune(const Solid& solid, const Expression& expression, std::span<const Bounds> boxes,
             float tolerance = 0);

}  // namespace raylane
