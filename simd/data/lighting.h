// All that gives light.
#pragma once

#include <vector>

#include "simd/data/cones.h"
#include "simd/data/material.h"

namespace raylane {

/// A disc at infinity, or a ball. A spot light is a ball that fades away from its axis.
struct Light {
  bool distant = true;
  Vec3f toward{};  ///< unit vector from a surface to a distant light; against a spot's axis
  Vec3f color{};  ///< of a white surface that faces it; for a ball, from one unit of the scene away
  Vec3f position{};
  float radius = 0;  ///< of a ball; for a disc, the sine of half its angle
  /// A spot has full strength where fade_slope · cosine + fade_offset is 1, and none where it is 0.
  float fade_slope = 0, fade_offset = 1;
  /// All that the camera sees is on its side of every plane. If the light is too, no plane casts a
  /// shadow there.
  bool behind_planes = true;
  LightMap map{};

  bool is_parallel() const { return distant && radius == 0; }
};

/// Where an environment map is bright, on a grid of equal solid angles: columns are longitudes, and
/// rows are heights from −1 to 1. Both counts are powers of two.
struct Importance {
  const float* row_sums = nullptr;     ///< null where the environment is too even to aim at
  const float* column_sums = nullptr;  ///< width + 1 for each row
  int width = 0, height = 0;
};

/// Light from infinitely far away.
struct Environment {
  Vec3f color{};  ///< with a map, its tint
  TexelView map{};
  TexelView irradiance{};  ///< what a white surface shows under the map, by its normal
  float turn = 0;          ///< added to the maps' u
  Importance importance{};
};

/// A box around all of an object that glows.
struct Emitter {
  Vec3f center;  ///< relative to the eye
  Matrix axes;   ///< from world space to the box's
  Vec3f half_size;
  float spare = 0;
};

/// An entry for each plane and object; none if nothing is worth aiming at.
struct Emitters {
  std::vector<Emitter> boxes;
  std::vector<float> sums;  ///< of their chances, padded to a power of two
};

}  // namespace raylane
