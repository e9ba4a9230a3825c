#include "core/render/cone_pass.h"

#include <tbb/parallel_for.h>

#include "core/nodes/geometry.h"
#include "core/system/pixel_memory.h"
#include "core/system/workspace.h"

namespace raylane {
namespace {

/// Cones are a little wider than they need be, for rounding.
constexpr double kMargin = 1.05;
constexpr double kPixelsPerLightCone = 32;
constexpr double kMaxLightCones = 1 << 19;

int round_up(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

/// A ray leaves a convex cell in two steps, which is cheaper than looking up a light map.
bool shadows_are_dear(const World& world) {
  return world.objects.size() > 16 || std::ranges::any_of(world.objects, [](const Object& object) {
           return !std::ranges::all_of(object.solid->cells, &Cell::convex);
         });
}

}  // namespace

Clearances ConePass::add(const ConeGrid& grid, const Region& cones) {
  Clearances clearances{nullptr, cones.x, cones.y, round_up(cones.width, kTileWidth),
                        round_up(cones.height, kTileHeight)};
  // A lookup reads three floats more than it needs.
  storage_.push_back(allocate_pixels(sizeof(float) * (clearances.width * clearances.height + 3)));
  clearances.distances = static_cast<float*>(storage_.back().get());
  jobs_.push_back({grid, clearances});
  return clearances;
}

void ConePass::add_camera(Frame& frame, const Region& region) {
  const Pinhole& fine = frame.camera;
  constexpr auto kSide = static_cast<float>(kBlockSide);
  const Pinhole coarse{fine.forward, fine.right * kSide, fine.down * kSide,
                       fine.center_x / kSide - 0.5F, fine.center_y / kSide - 0.5F};
  const auto half_block =
      static_cast<float>(kMargin * hypot(length(coarse.right), length(coarse.down)) / 2);
  const Lens& lens = frame.lens;
  // A ray from the rim of the lens starts a radius aside, and crosses the axis at the focus.
  ConeGrid grid{.directions = coarse, .radius = lens.radius * float{kMargin}, .slope = 1e-6F};
  grid.slope += grid.radius / lens.focus;
  if (lens.projection == Projection::orthographic) {
    grid.origin = -(coarse.right * coarse.center_x + coarse.down * coarse.center_y);
    grid.step_x = std::exchange(grid.directions.right, {});
    grid.step_y = std::exchange(grid.directions.down, {});
    grid.radius += half_block + lens.tolerance;
  } else {
    grid.slope += half_block;
  }
  // The last packets of a tile may reach a block past the region.
  const int x = region.x / kBlockSide;
  const int y = region.y / kBlockSide;
  frame.clearances =
      add(grid, {x, y, (region.x + round_up(region.width, kBlockSide) - 1) / kBlockSide + 1 - x,
                 (region.y + round_up(region.height, kBlockSide) - 1) / kBlockSide + 1 - y});
}

void ConePass::add_light(const View& view, Light& light, int64_t pixels) {
  const Vector3d along = -to_eigen(light.toward).normalized();
  const Vector3d across = along.unitOrthogonal();
  Pose to_light = Pose::Identity();
  to_light.linear() << across.transpose(), along.cross(across).transpose(), along.transpose();
  const Box3 box = transformed(to_light * Eigen::Translation3d(-to_eigen(view.eye)),
                               to_eigen(view.world->tree[0].box));
  const double cones = std::min(static_cast<double>(pixels) / kPixelsPerLightCone, kMaxLightCones);
  const double spacing =
      std::max(std::sqrt(box.sizes().x() * box.sizes().y() / cones), box.sizes().maxCoeff() / 4096);
  // Rays from the grid must be as precise as the nearest hit, which also rules out endless solids.
  const double farthest = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).maxCoeff();
  const double finest =
      view.spread * to_eigen(view.world->tree[0].box).exteriorDistance(to_eigen(view.eye));
  if (cones < 256 || farthest > 2e4 * spacing || 4 * kNarrowestSpread * farthest > finest) return;

  constexpr int kBorder = 2;
  const Vector3d corner = box.min().array() - kBorder * spacing;
  const Eigen::Array2i count =
      (box.sizes().head<2>() / spacing).array().ceil().cast<int>() + 2 * kBorder + 1;
  const Matrix3d axes = to_light.linear().transpose();
  const ConeGrid grid{.origin = to_vec3f(axes * corner),
                      .step_x = to_vec3f(axes.col(0) * spacing),
                      .step_y = to_vec3f(axes.col(1) * spacing),
                      .directions = {.forward = to_vec3f(along),
                                     .right = {},
                                     .down = {},
                                     .center_x = 0,
                                     .center_y = 0},
                      .radius = static_cast<float>(kMargin * spacing / std::numbers::sqrt2)};
  const Pose to_grid(Eigen::Scaling(1 / spacing, 1 / spacing, 1.0) *
                     (Eigen::Translation3d(-corner) * to_light));
  light.map = {add(grid, {0, 0, count.x(), count.y()}), to_affine(to_grid), count.x() - 1,
               count.y() - 1};
}

ConePass::ConePass(const Kernels& kernels, Frame& frame, const Region& region, int64_t pixels) {
  if (frame.view.world->tree.empty()) return;
  // The cones of a wide lens would touch everything.
  if (frame.lens.projection != Projection::equirectangular &&
      frame.lens.radius < 0.05F * frame.lens.focus)
    add_camera(frame, region);
  if ((frame.integrator == Integrator::direct || frame.integrator == Integrator::path ||
       frame.integrator == Integrator::steps) &&
      shadows_are_dear(*frame.view.world)) {
    for (Light& light : frame.lights) {
      if (light.is_parallel()) add_light(frame.view, light, pixels);
    }
  }
  tbb::parallel_for(size_t{0}, jobs_.size(), [&](size_t index) {
    const Job& job = jobs_[index];
    const int columns = job.clearances.width / kTileWidth;
    tbb::parallel_for(0, columns * (job.clearances.height / kTileHeight), [&](int tile) {
      kernels.trace_cones(frame.view, job.grid, job.clearances, tile % columns * kTileWidth,
                          tile / columns * kTileHeight, thread_workspace(kernels));
    });
  });
}

}  // namespace raylane
