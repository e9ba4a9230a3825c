// One object's distance field, ready to run: boxes around its surface, each with a short program.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "simd/formulas/operators.h"
#include "simd/formulas/shapes.h"

namespace raylane {

/// Stands for the object's own space where an index of a warp is expected.
constexpr int32_t kObjectSpace = -1;

constexpr int kMaxWarpDepth = 15;
/// Operands are ordered so that n primitives need at most log2(n) + 1 registers.
constexpr int kDistanceRegisters = 26;

/// A space that no matrix reaches: map(frame(p)), for p in the space `parent`.
struct Warp {
  Affine frame;
  Matrix rotation;  ///< of normals, by the frame
  SpaceMap map;
  int32_t parent;
  uint8_t depth;  ///< 1 below object space; also its point register
};

/// The distance gain·shape(frame(p)) + bias, for p in `space`. A negative gain turns it inside out.
struct Primitive {
  Affine frame;
  float gain, bias;
  float steepness;  ///< its Lipschitz bound in object space
  Shape shape;
  int32_t space;
  int32_t coat;
  bool only_shifted;  ///< the frame's matrix is the identity
  Vec3f center;
  float radius;  ///< of a ball in object space that holds it; infinite if none is known
  int32_t id = 0;
};

inline bool picks_coats(const Primitive& primitive) {
  const auto* shape = std::get_if<Scripted>(&primitive.shape);
  return shape != nullptr && shape->materials > 0;
}

/// A primitive's id that stands for its object's.
constexpr int32_t kIdOfObject = -1;

/// A material, and the frame in which its texture lies.
struct Coat {
  int32_t material;
  int32_t space;
  Affine frame;     ///< of points, from `space`
  Matrix rotation;  ///< of normals, from `space`
};

/// What an instruction does. After these two come a pair for each shape: see primitive_action.
constexpr uint8_t kMergeAction = 0;  ///< takes the next distance register as its operand
constexpr uint8_t kWarpAction = 1;   ///< fills a point register from the one before it
constexpr uint8_t kFirstPrimitiveAction = 2;
constexpr int kActionCount = kFirstPrimitiveAction + 2 * std::variant_size_v<Shape>;

/// A primitive that is only shifted skips the matrix.
constexpr uint8_t primitive_action(size_t shape, bool only_shifted) {
  return static_cast<uint8_t>(kFirstPrimitiveAction + 2 * shape + (only_shifted ? 0 : 1));
}

template <class... Shapes>
constexpr std::array<bool, sizeof...(Shapes)> light_shapes(const std::variant<Shapes...>* /*all*/) {
  return {LightShape<Shapes>...};
}

constexpr bool is_light(size_t shape) {
  constexpr auto kLight = light_shapes(static_cast<const Shape*>(nullptr));
  return kLight[shape];
}

/// Whether one instruction can do both. All other pairs take a merge.
constexpr bool can_fuse(size_t shape, Combine how) {
  return how == Combine::replace || (is_light(shape) && how <= Combine::smooth_max);
}

/// distance[slot] = combine(distance[slot], action(point[source])). The result ends in slot 0.
struct Instruction {
  uint8_t action;
  Combine combine;
  uint8_t source;
  uint8_t slot;
  uint32_t operand;  ///< index of the primitive or warp
  Blend blend;
};

using Program = std::span<const Instruction>;

constexpr int32_t kMixedCoats = -1;

/// A program whose sign and surface are the solid's within one box.
struct Cell {
  uint32_t first, count;  ///< its instructions
  int32_t coat;           ///< of all its primitives, or kMixedCoats
  bool convex;
  bool dear;      ///< a step costs far more than moving a ray to another lane
  bool scripted;  ///< holds GLSL, whose bound is only an estimate
  bool rough;     ///< holds a steep displacement, whose bound is far above its usual slope
  float pace;     ///< 1 / the Lipschitz bound: the share of a value that is a safe step
};

/// A node of a binary tree of boxes. The lower child follows its parent in the array.
struct TreeNode {
  static constexpr uint32_t kLeaf = 3;
  static constexpr int kMaxDepth = 64;

  Bounds box;
  uint32_t axis;   ///< along which the children lie, or kLeaf
  uint32_t index;  ///< of the upper child, or of the leaf's content
};

struct Solid {
  std::vector<Primitive> primitives;
  std::vector<Warp> warps;
  std::vector<Coat> coats;
  std::vector<std::shared_ptr<const void>> storage;  ///< what shapes point into
  std::vector<Instruction> code;
  std::vector<Cell> cells;
  std::vector<TreeNode> tree;  ///< over the cells; empty if there is no surface
  bool has_jumps = false;      ///< a cell's program may jump just outside its box
  bool has_scripts = false;
  float steepness = 1;  ///< the Lipschitz bound of the whole field
  float magnitude = 0;  ///< the farthest that a finite primitive reaches from the origin
  float offset = 0;     ///< the farthest that a primitive's own origin lies from it
};

/// A bound on the rounding error of a solid's field near `eye`, a point of its space. A primitive's
/// size adds none: a huge floor is precise around its middle.
inline float rounding_noise(const Solid& solid, const Vec3f& eye) {
  const float reach = solid.offset + std::max({std::abs(eye.x), std::abs(eye.y), std::abs(eye.z)});
  return 3e-7F * solid.steepness * reach + 1e-12F;
}

inline Program program_of(const Solid& solid, const Cell& cell) {
  return {solid.code.data() + cell.first, cell.count};
}

}  // namespace raylane
