// What every kernel works on, and the sets of kernels that are compared.
#pragma once

#include <array>
#include <map>

#include "simd/data/frame.h"

namespace raylane::bench {

/// One tile's worth, so that all of it stays in the cache as it does in a render.
constexpr int kBatchSize = kTileWidth * kTileHeight;
using Column = std::array<float, kBatchSize>;

struct Batch {
  Vec3<Column> points;
  Vec3<Column> directions;  ///< unit vectors: a coherent bundle of rays from the eye
  HalfSpace plane;
  Sphere sphere;
  Box box;
  Cylinder cylinder;
  Torus torus;
  Capsule capsule;
  View view;  ///< of that torus alone, at the origin
  TexelView texture;
  int texture_side;
  std::vector<Vec3f> texels;  ///< the texture's, bottom row first
};

constexpr std::array kKernelNames{"plane",   "sphere", "box",        "cylinder", "torus",
                                  "capsule", "march",  "tri-planar", "polar",    "atan2"};

/// A colour is written as the sum of its channels, and a miss as 0.
using Kernel = void (*)(const Batch& batch, Column& results);
using KernelSet = std::array<Kernel, kKernelNames.size()>;

/// Scalar code on the standard library, which shares no formula with raylane.
extern const KernelSet kPlainKernels;

/// By name of target. Each build of lanes.cpp adds its own before main begins.
std::map<std::string_view, KernelSet>& target_kernels();

}  // namespace raylane::bench
