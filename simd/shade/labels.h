// Finds the id and the texture coordinates of each point of a patch, for the layers of a data set.
#pragma once

#include "simd/shade/paint.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct Labels {
  PerPacket<Float> id;
  PerPacket<Uv<Float>> uv;

  /// `label` is (id, u, v).
  HWY_INLINE void set(int packet, Mask lanes, const Float3& label) {
    assign(id[packet], lanes, label.x);
    assign(uv[packet].u, lanes, label.y);
    assign(uv[packet].v, lanes, label.z);
  }
};

HWY_INLINE Float3 label_of(int32_t id, const Chart& chart, const Surfaces& surfaces, int packet) {
  const Uv<Float> uv = chart.coordinates(surfaces.position[packet], surfaces.normal[packet]);
  return {static_cast<float>(id), uv.u, uv.v};
}

/// The distance is the operator's. The label is that of the operand with the larger share in it.
HWY_INLINE void keep_stronger(const Instruction& instruction, Dual& kept, const Dual& operand) {
  const Combine how = instruction.combine;
  const Float share = share_of_second(how, kept.value, operand.value, instruction.blend);
  kept = {combine(how, kept.value, operand.value, instruction.blend),
          select(share > 0.5F, operand.slope, kept.slope)};
}

/// Runs the cell's program with each primitive's label in place of a dual number's slope.
inline void label_solid(const Frame& frame, const Patch& patch, const Surfaces& surfaces,
                        Labels& labels, Registers<Float>& plain, Registers<Dual>& labelled) {
  const Placement& placement = patch.object->placement;
  const Solid& solid = *patch.object->solid;
  for (int first = 0; first < patch.count; first += kDualPackets) {
    const int count = load_points(frame.view, patch, first, surfaces, plain);
    for (const Instruction& instruction : program_of(solid, solid.cells[patch.cell])) {
      auto& kept = labelled.distances[instruction.slot];
      if (instruction.action == kMergeAction) {
        for (int i = 0; i < count; ++i)
          keep_stronger(instruction, kept[i], labelled.distances[instruction.slot + 1][i]);
        continue;
      }
      const Primitive* primitive = run_alone(solid, instruction, plain, count);
      if (primitive == nullptr) continue;
      const int32_t id = primitive->id == kIdOfObject ? patch.object->id : primitive->id;
      const auto read = [&](int32_t coat, Float3* values) HWY_ATTR {
        const Chart chart(frame, placement, solid.coats[coat], solid.warps.data());
        for (int i = 0; i < count; ++i)
          values[i] = label_of(id, chart, surfaces, patch.packets[first + i]);
      };
      std::array<Float3, kDualPackets> own;
      if (picks_coats(*primitive)) {
        paint_picked(*primitive, plain.points[instruction.source].data(), own.data(), count, read);
      } else {
        read(primitive->coat, own.data());
      }
      for (int i = 0; i < count; ++i)
        keep_stronger(instruction, kept[i], {plain.distances[instruction.slot][i], own[i]});
    }
    for (int i = 0; i < count; ++i)
      labels.set(patch.packets[first + i], patch.lanes[first + i], labelled.distances[0][i].slope);
  }
}

HWY_NOINLINE inline void label(const Frame& frame, const Patch& patch, const Surfaces& surfaces,
                               Labels& labels, Registers<Float>& plain, Registers<Dual>& labelled) {
  if (patch.object != nullptr) return label_solid(frame, patch, surfaces, labels, plain, labelled);
  if (patch.thing == kNothing) {
    for (int i = 0; i < patch.count; ++i)
      labels.set(patch.packets[i], patch.lanes[i], broadcast({}));
    return;
  }
  const Plane& plane = frame.view.world->planes[patch.thing];
  const Chart chart(frame, plane.placement, plane.coat, nullptr);
  for (int i = 0; i < patch.count; ++i) {
    labels.set(patch.packets[i], patch.lanes[i],
               label_of(plane.id, chart, surfaces, patch.packets[i]));
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
