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

void run_sweep(const View& view, const Sweep& sweep, const Clearances& clearances, int column,
               int row, void* workspace) {
  Workspace& work = *static_cast<Workspace*>(workspace);
  work.tracing.march.counter.tally = nullptr;
  sweep_tile(view, sweep, clearances, column, row, work.cones, work.tracing);
}

}  // namespace

extern const Kernels kKernels{RAYLANE_TARGET_NAME, kLanes,      HWY_NATIVE_FMA != 0,
                              sizeof(Workspace),   render_tile, run_sweep,
                              run_survey};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
