// Compiled once for each instruction set: see numbers/target.h.
#include "simd/kernels.h"

#include "simd/glsl/machine.h"
#include "simd/prune/survey.h"
#include "simd/query/points.h"
#include "simd/query/rays.h"
#include "simd/shade/tile.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

static_assert(alignof(Workspace) <= kWorkspaceAlignment);

void render_tile(const Frame& frame, const Tile& tile, void* workspace, Tally* tally) {
  TileRenderer(frame, tile, *static_cast<Workspace*>(workspace), tally).render();
}

void run_cones(const View& view, const ConeGrid& grid, const Clearances& clearances, int column,
               int row, void* workspace) {
  Workspace& work = *static_cast<Workspace*>(workspace);
  work.tools.tracing.march.counter.tally = nullptr;
  trace_cones(view, grid, clearances, column, row, work.cones, work.tools.tracing);
}

void run_rays(const Frame& frame, const RayQuery& query, void* workspace) {
  RayQueryRun(frame, query, *static_cast<Workspace*>(workspace)).run();
}

void run_points(const World& world, const PointQuery& query, void* workspace) {
  Workspace& work = *static_cast<Workspace*>(workspace);
  if (query.gradients != nullptr)
    return query_points(world, query, constant(kInfinity), work.tools.duals);
  query_points(world, query, Float(kInfinity), work.tools.tracing.march.registers);
}

}  // namespace

extern const Kernels kKernels{
    RAYLANE_TARGET_NAME, kLanes,   HWY_NATIVE_FMA != 0, sizeof(Workspace), render_tile, run_cones,
    run_survey,          run_rays, run_points,          run_glsl_at};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
