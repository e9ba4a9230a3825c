// The door into the SIMD code: one table of functions for each instruction set.
#pragma once

#include <span>
#include <string_view>

#include "simd/data/expression.h"
#include "simd/data/frame.h"
#include "simd/data/query.h"

namespace raylane {

/// A workspace must be aligned to this. Its contents on entry do not matter.
constexpr size_t kWorkspaceAlignment = 64;

struct Kernels {
  std::string_view name;
  int lanes;
  bool fused_multiply_add;
  size_t workspace_size;
  /// `tally` may be null.
  void (*render_tile)(const Frame& frame, const Tile& tile, void* workspace, Tally* tally);
  /// Fills the tile of `clearances` that starts `column` and `row` into it.
  void (*trace_cones)(const View& view, const ConeGrid& grid, const Clearances& clearances,
                      int column, int row, void* workspace);
  /// Returns a bit for each box that may hold the surface.
  uint8_t (*survey)(const Survey& survey);
  void (*query_rays)(const Frame& frame, const RayQuery& query, void* workspace);
  void (*query_points)(const World& world, const PointQuery& query, void* workspace);
  void (*run_glsl)(const glsl::Program& program, std::span<const Vec3f> points, float* values);
};

/// The tables that this processor can run, best first. The last is "scalar".
std::span<const Kernels* const> supported_kernels();

}  // namespace raylane
