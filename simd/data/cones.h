// Before a frame, a coarse grid of cones sweeps the objects from the camera and from each light.
// Each cone proves a stretch of space empty for all the rays inside it, which then skip it.
#pragma once

#include "simd/formulas/camera.h"

namespace raylane {

/// Pixels on a side of the block that one of the camera's cones covers.
constexpr int kBlockSide = 4;

/// Cone (x, y) starts at origin + x·step_x + y·step_y, relative to the eye.
struct ConeGrid {
  Vec3f origin{}, step_x{}, step_y{};
  Pinhole directions{};
  float radius = 0, slope = 0;  ///< at distance t a cone's radius is radius + slope·t
};

/// How far each cone of a part of a grid came.
struct Clearances {
  float* distances = nullptr;  ///< null if there were no cones
  int x = 0, y = 0;            ///< the first cone
  int width = 0, height = 0;   ///< in whole tiles
};

/// A light's grid. Its cones are parallel, and those on the border meet nothing.
struct LightMap {
  Clearances clearances;
  Affine to_grid;  ///< from a position to the grid's x and y, and the distance along its cones
  int last_x = 0, last_y = 0;
};

}  // namespace raylane
