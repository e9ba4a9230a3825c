// A GLSL function among the other primitives: its distances, gradients and materials.
#pragma once

#include "simd/glsl/machine.h"
#include "simd/trace/interpreter.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// `frame` takes the points to the shape's own. `tolerances` say how precisely each is placed.
void run_scripted(const Scripted& shape, const Affine& frame, const Float3* points,
                  const Float* tolerances, Float* distances, int count);
void run_scripted(const Scripted& shape, const Affine& frame, const Vec3<Dual>* points,
                  const Float* tolerances, Dual* distances, int count);

static_assert(kDualPackets <= kGroupPackets);

/// The number of the material at each of at most kGroupPackets points.
void pick_materials(const Primitive& primitive, const Float3* points, Float* picks, int count);

/// Calls `paint(coat, values)` for each of a primitive's coats that shows at one of these points,
/// of at most kGroupPackets, and keeps each lane's own value.
template <class Paint>
void paint_picked(const Primitive& primitive, const Float3* points, Float3* values, int count,
                  const Paint& paint) {
  std::array<Float3, kGroupPackets> room;
  std::array<Float, kGroupPackets> picks;
  pick_materials(primitive, points, picks.data(), count);
  std::fill_n(values, count, broadcast({}));
  for (;;) {
    Float highest = -1.0F;
    for (int i = 0; i < count; ++i) highest = max(highest, picks[i]);
    const float pick = highest_lane(highest);
    if (pick < 0) return;
    paint(primitive.coat + static_cast<int32_t>(pick), room.data());
    for (int i = 0; i < count; ++i) {
      const Mask own = equal(picks[i], pick);
      values[i] = select(own, room[i], values[i]);
      picks[i] = select(own, Float(-1.0F), picks[i]);
    }
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
