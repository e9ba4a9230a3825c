// Covers a solid's surface with boxes, each with the program pruned to it.
#pragma once

#include "core/lower/lower.h"

namespace raylane {

/// Fills the solid's cells, code and tree. There will be at most about `budget` cells; a budget
/// of 0 gives one, with the whole program. `tolerance` is that of a Survey.
void build_cells(Lowered& lowered, float budget, float tolerance);

}  // namespace raylane
