// Compiled once for each instruction set: see numbers/target.h.
#include "simd/kernels.h"

#include "simd/prune/survey.h"
#include "simd/shade/tile.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

static_assert(alignof(Workspace) <= kWorkspaceAlignment);

void render_tile(const Frame& frame, const Tile& tile, void* workspace, Tally* tally) {
  TileRenderer(frame, tile, *static_cast<Workspace*>(workspace), tally).render();
}

}  // namespace

extern const Kernels kKernels{RAYLANE_TARGET_NAME, kLanes,      HWY_NATIVE_FMA != 0,
                              sizeof(Workspace),   render_tile, run_survey};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
