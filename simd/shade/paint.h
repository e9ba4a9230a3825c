// The texturing stage: gives each point of a patch its albedo.
#pragma once

#include "simd/formulas/mappings.h"
#include "simd/numbers/functions.h"
#include "simd/shade/surface.h"
#include "simd/shade/texture.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Takes a point from object space into one of a solid's warped spaces.
inline Float3 warp_point(const Warp* warps, int32_t space, const Float3& p) {
  if (space == kObjectSpace) return p;
  const Warp& warp = warps[space];
  return warp.fold(warp.frame(warp_point(warps, warp.parent, p)));
}

/// One coat on one object, prepared for points relative to the eye.
class Brush {
 public:
  HWY_INLINE Brush(const Frame& frame, const Placement& placement, const Coat& coat,
                   const Warp* warps)
      : material_(frame.materials[coat.material]), sampler_(material_), warps_(warps) {
    if (is_plain()) return;
    const View& view = frame.view;
    if (material_.in_world_space) {
      const auto unit = static_cast<float>(view.world->unit);
      to_texture_ = {{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}, convert<float>(view.eye) * unit};
    } else {
      to_object_ = to_object_space(placement, view.eye);
      space_ = coat.space;
      to_texture_ = space_ == kObjectSpace ? coat.frame * to_object_ : coat.frame;
      rotation_ = coat.rotation * placement.rotation;
    }
    if (material_.mapping == Mapping::planar) project(material_.axes);
  }

  /// On a plane that faces along an axis, a tri-planar map is a single planar one.
  HWY_INLINE void flatten(const Vec3f& plane_normal) {
    if (is_plain() || material_.mapping != Mapping::triplanar) return;
    const Vec3f facing = abs(rotation_(plane_normal));
    if (facing.x + facing.y + facing.z == largest(facing)) {
      project(facing.x > 0 ? Axes::zy : facing.y > 0 ? Axes::xz : Axes::xy);
    }
  }

  HWY_INLINE bool is_plain() const { return material_.texture.texels == nullptr; }

  HWY_INLINE Float3 albedo(const SurfacePacket& surface, Mask lanes) const {
    if (is_plain()) return broadcast(material_.color);
    return texture_color(surface, lanes) * material_.color;
  }

 private:
  /// Reorders the axes so that the planar map's pair comes first.
  HWY_INLINE void project(Axes axes) {
    material_.mapping = Mapping::planar;
    if (axes == Axes::xy) return;
    (axes == Axes::xz ? to_texture_.linear.y : to_texture_.linear.x) = to_texture_.linear.z;
    (axes == Axes::xz ? to_texture_.shift.y : to_texture_.shift.x) = to_texture_.shift.z;
  }

  HWY_INLINE Float3 texture_color(const SurfacePacket& surface, Mask lanes) const {
    const Float3 p = space_ == kObjectSpace
                         ? surface.position
                         : warp_point(warps_, space_, to_object_(surface.position));
    if (material_.mapping == Mapping::planar) return planar_map(sampler_, to_texture_(p));
    if (material_.mapping == Mapping::polar) return polar_map(sampler_, to_texture_(p));
    const Float3 weights =
        triplanar_weights(rotation_(surface.normal), material_.sharpness, material_.normalize);
    return triplanar_map(sampler_, to_texture_(p), select(lanes, weights, broadcast({})));
  }

  Material material_;
  Sampler sampler_;
  const Warp* warps_;
  int32_t space_ = kObjectSpace;
  Affine to_object_, to_texture_;
  Matrix rotation_;
};

inline void apply(const Brush& brush, const Patch& patch, Surfaces& surfaces) {
  for (int i = 0; i < patch.count; ++i) {
    SurfacePacket& surface = surfaces[patch.packets[i]];
    surface.albedo = select(patch.lanes[i], brush.albedo(surface, patch.lanes[i]), surface.albedo);
  }
}

/// Where a cell holds several coats, each primitive's share of the colour is the derivative of the
/// field by that primitive's distance. So dual numbers mix the colours, carried as their slope.
inline void mix_coats(const Frame& frame, const Object& object, const Patch& patch,
                      Surfaces& surfaces, Registers<Float>& plain, Registers<Dual>& colored) {
  const Solid& solid = *object.solid;
  const Affine to_object = to_object_space(object.placement, frame.view.eye);
  for (int first = 0; first < patch.count; first += kMaxPacketsInFlight) {
    const int count = std::min(patch.count - first, kMaxPacketsInFlight);
    for (int i = 0; i < count; ++i)
      plain.points[0][i] = to_object(surfaces[patch.packets[first + i]].position);
    for (const Instruction& instruction : program_of(solid, solid.cells[patch.cell])) {
      if (instruction.action == kMergeAction) {
        run(solid, {&instruction, 1}, colored, count);
        continue;
      }
      Instruction alone = instruction;
      alone.combine = Combine::replace;
      run(solid, {&alone, 1}, plain, count);
      if (instruction.action == kWarpAction) continue;
      const Coat& coat = solid.coats[solid.primitives[instruction.operand].coat];
      const Brush brush(frame, object.placement, coat, solid.warps.data());
      for (int i = 0; i < count; ++i) {
        const Dual operand{
            plain.distances[instruction.slot][i],
            brush.albedo(surfaces[patch.packets[first + i]], patch.lanes[first + i])};
        Dual& mixed = colored.distances[instruction.slot][i];
        mixed = combine(instruction.combine, mixed, operand, instruction.blend);
      }
    }
    for (int i = 0; i < count; ++i) {
      Float3& albedo = surfaces[patch.packets[first + i]].albedo;
      albedo = select(patch.lanes[first + i], max(colored.distances[0][i].slope, 0.0F), albedo);
    }
  }
}

inline void paint(const Frame& frame, const Patch& patch, Surfaces& surfaces,
                  Registers<Float>& plain, Registers<Dual>& colored) {
  if (const Object* object = object_of(*frame.view.world, patch)) {
    const Solid& solid = *object->solid;
    const int32_t coat = solid.cells[patch.cell].coat;
    if (coat == kMixedCoats) return mix_coats(frame, *object, patch, surfaces, plain, colored);
    apply(Brush(frame, object->placement, solid.coats[coat], solid.warps.data()), patch, surfaces);
  } else if (patch.thing != kNothing) {
    const Plane& plane = frame.view.world->planes[patch.thing];
    Brush brush(frame, plane.placement, plane.coat, nullptr);
    brush.flatten(convert<float>(plane.normal));
    apply(brush, patch, surfaces);
  } else {
    for (int i = 0; i < patch.count; ++i) {
      Float3& albedo = surfaces[patch.packets[i]].albedo;
      albedo = select(patch.lanes[i], broadcast({}), albedo);
    }
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
