// Turns hits into points and normals, a patch at a time.
#pragma once

#include "simd/shade/patches.h"
#include "simd/trace/interpreter.h"
#include "simd/trace/planes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// How many tolerances above its foot a ray starts, so that it cannot hit the surface there.
constexpr float kLift = 4;

struct Surfaces {
  PerPacket<Float3> position;
  /// Where the next rays leave from, if View::sends_on. In a corner, `position` may lie beyond the
  /// other wall.
  PerPacket<Float3> foot;
  PerPacket<Float3> normal;    ///< a unit vector on the side that the ray came from; 0 on a miss
  PerPacket<Float> tolerance;  ///< how near the surface a point may be and count as on it
  PerPacket<Float> side;       ///< 1 where the ray came from outside, or else −1; see View::sided
  PerChannel<PerPacket<Float3>> painted;

  HWY_INLINE PerPacket<Float3>& operator[](Channel channel) { return painted[channel]; }
  HWY_INLINE const PerPacket<Float3>& operator[](Channel channel) const { return painted[channel]; }
};

/// Sets some lanes of `to`. Mostly that is all of them, which spares reading it.
template <class T> HWY_INLINE void assign(T& to, Mask lanes, const T& value) {
  to = all(lanes) ? value : select(lanes, value, to);
}

HWY_INLINE void set_surface(Surfaces& surfaces, int packet, Mask lanes, const Float3& position,
                            const Float3& normal, Float tolerance) {
  assign(surfaces.position[packet], lanes, position);
  assign(surfaces.normal[packet], lanes, normal);
  assign(surfaces.tolerance[packet], lanes, tolerance);
}

HWY_INLINE Float side_of(Float normal_dot_direction) {
  return select(normal_dot_direction > 0.0F, Float(-1.0F), Float(1.0F));
}

/// Where two planes meet at a sharp angle, moves each foot so far from the edge that lifting it
/// crosses neither.
template <class Rays>
void step_out_of_wedges(const View& view, const Patch& patch, const Rays& rays,
                        Surfaces& surfaces) {
  const Vec3f normal = convert<float>(view.world->planes[patch.thing].normal);
  for (const Plane& world_plane : view.world->planes) {
    const HalfSpace other = seen_from(world_plane, view.eye);
    const float cosine = dot(normal, other.normal);
    const Vec3f outward = other.normal - normal * cosine;
    if (std::abs(cosine) < 1e-6F || dot(outward, outward) < 1e-6F) continue;
    for (int i = 0; i < patch.count; ++i) {
      const int packet = patch.packets[i];
      const Float side = side_of(-other(rays.origin[packet]));
      const Float tolerance = surfaces.tolerance[packet];
      Float3& foot = surfaces.foot[packet];
      const Float height = other(mul_add(surfaces.normal[packet], tolerance * kLift, foot)) * side;
      const Float shift = (tolerance - height) * side * (1 / dot(outward, outward));
      foot = select(patch.lanes[i] & (height < tolerance), mul_add(broadcast(outward), shift, foot),
                    foot);
    }
  }
}

template <class Rays>
void find_plane_surface(const View& view, const Patch& patch, const Rays rays, Surfaces& surfaces) {
  const HalfSpace plane = seen_from(view.world->planes[patch.thing], view.eye);
  const float spread = view.spread;
  const bool sided = view.sided;
  for (int i = 0, count = patch.count; i < count; ++i) {
    const int packet = patch.packets[i];
    const Float side = side_of(-plane(rays.origin[packet]));
    if (sided) assign(surfaces.side[packet], patch.lanes[i], side);
    const Float3 point = rays.end(packet);
    set_surface(surfaces, packet, patch.lanes[i], point, broadcast(plane.normal) * side,
                mul_add(rays.reach[packet], spread, rays.tolerance[packet]));
  }
  if (!view.sends_on) return;
  for (int i = 0, count = patch.count; i < count; ++i)
    assign(surfaces.foot[patch.packets[i]], patch.lanes[i], surfaces.position[patch.packets[i]]);
  step_out_of_wedges(view, patch, rays, surfaces);
}

/// Scales a field so that its slope is a unit vector, and turns that into world space. Where the
/// field is shallow, as inside a blend, a tolerance of it is a longer way, so that is scaled too.
HWY_INLINE Dual straighten(const Dual& field, const Matrix& to_world, const Float3& direction,
                           Float& tolerance) {
  const Float steepness = length(field.slope);
  const Float inverse = 1.0F / max(steepness, 1e-12F);
  tolerance = tolerance * clamp(inverse, 1.0F, 16.0F);
  return {field.value * inverse,
          select(steepness > 1e-12F, to_world(field.slope) * inverse, -direction)};
}

/// The march ends within a tolerance of the surface. One Newton step along the ray, from the
/// gradient that the normal needs anyway, removes nearly all of that error.
template <class Rays>
HWY_INLINE void land(const Rays& rays, int packet, Mask lanes, const Dual& field, Float tolerance,
                     Surfaces& surfaces) {
  const Float3 direction = rays.direction[packet];
  const Float3 normal = field.slope;
  const Float approach = dot(normal, direction);
  const Float height = min(max(field.value, -tolerance), tolerance * 2.0F);
  // A ray that only grazes the surface would be sent far along it.
  const Float advance = -height * approach / max(approach * approach, 0.01F);
  const Float t = max(rays.reach[packet] + advance, 0.0F);
  const Float3 position = mul_add(normal, -mul_add(advance, approach, height),
                                  mul_add(direction, t, rays.origin[packet]));
  // A ray that stops just past a silhouette is already leaving the surface, but is still outside.
  const Mask skims = (abs(approach) < 0.1F) & (height > tolerance * 0.01F);
  // One that is stopped where it starts has crossed nothing, whichever way it points.
  const Float side = side_of(
      select(equal(rays.reach[packet], 0.0F), -height, select(skims, Float(-1.0F), approach)));
  set_surface(surfaces, packet, lanes, position, normal * side, tolerance);
  assign(surfaces.foot[packet], lanes, mul_add(normal, -height, rays.end(packet)));
  assign(surfaces.side[packet], lanes, side);
  assign(rays.reach[packet], lanes, t);
}

template <class Rays>
void find_solid_surface(const View& view, const Patch& patch, const Rays rays, Surfaces& surfaces,
                        Registers<Dual>& registers) {
  const Solid& solid = *patch.object->solid;
  const Affine to_object = to_object_space(patch.object->placement, view.eye);
  const Matrix to_world = transposed(to_object.linear);
  const float noise = rounding_noise(solid, to_object.shift);
  const Cell cell = solid.cells[patch.cell];
  auto& tolerances = registers.tolerances;
  const float spread = view.spread;
  for (int first = 0; first < patch.count; first += kDualPackets) {
    const int count = std::min(patch.count - first, kDualPackets);
    for (int i = 0; i < count; ++i) {
      const int packet = patch.packets[first + i];
      Float3 point = to_object(rays.end(packet));
      tolerances[i] = mul_add(rays.reach[packet], spread, rays.tolerance[packet] + noise);
      if (cell.scripted) {  // GLSL can be slow at the far ends of the other rays
        point = select(patch.lanes[first + i], point, broadcast({}));
        tolerances[i] = zero_unless(patch.lanes[first + i], tolerances[i]);
      }
      registers.points[0][i] = variable(point);
    }
    run(solid, program_of(solid, cell), registers, count);
    Dual* fields = registers.distances[0].data();
    for (int i = 0; i < count; ++i) {
      fields[i] =
          straighten(fields[i], to_world, rays.direction[patch.packets[first + i]], tolerances[i]);
    }
    for (int i = 0; i < count; ++i)
      land(rays, patch.packets[first + i], patch.lanes[first + i], fields[i], tolerances[i],
           surfaces);
  }
}

template <class Rays>
void find_surface(const View& view, const Patch& patch, const Rays& rays, Surfaces& surfaces,
                  Registers<Dual>& registers) {
  if (patch.object != nullptr) return find_solid_surface(view, patch, rays, surfaces, registers);
  if (patch.thing != kNothing) return find_plane_surface(view, patch, rays, surfaces);
  const Float3 zero = broadcast({});
  for (int i = 0; i < patch.count; ++i) {
    set_surface(surfaces, patch.packets[i], patch.lanes[i], zero, zero, 0.0F);
    assign(surfaces.foot[patch.packets[i]], patch.lanes[i], zero);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
