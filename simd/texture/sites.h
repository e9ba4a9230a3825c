// The places in a texture that a few packets read.
#pragma once

#include <array>

#include "simd/formulas/mappings.h"
#include "simd/numbers/lanes.h"

namespace raylane::HWY_NAMESPACE {

/// The most packets that are textured together.
constexpr int kStrokePackets = 16;
template <class T> using PerStroke = std::array<T, kStrokePackets>;

/// What a reader needs of Sites beside their coordinates.
struct SiteNeeds {
  bool footprints, gradients;
  /// A footprint may be left out where it is surely smaller than 1 when u and v are multiplied by
  /// these. With 0, none is.
  Uv<float> resolution{};
};

struct Sites {
  int count = 0;
  int dimensions = 2;
  PerStroke<int> sources;  ///< which packet of its stroke each is for
  std::array<PerStroke<Float>, 3> coordinates;

  int measured_count = 0;
  PerStroke<int> measured;  ///< the sites that have a footprint, in order
  /// The footprint is an ellipse: these are its squared widths along each coordinate, and the
  /// mixed term of u and v. They are finite in every lane.
  std::array<PerStroke<Float>, 3> squares;
  PerStroke<Float> skew;

  PerStroke<Float3> normals;
  std::array<PerStroke<Float3>, 3> gradients;  ///< of each coordinate, by the position in the world
};

}  // namespace raylane::HWY_NAMESPACE
