// Takes the points of a surface to their sites in a texture.
#pragma once

#include "simd/formulas/mappings.h"
#include "simd/formulas/spaces.h"
#include "simd/numbers/dual.h"
#include "simd/numbers/functions.h"
#include "simd/shade/surface.h"
#include "simd/texture/footprints.h"
#include "simd/texture/sites.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// One copy for each number type of all the warps' code.
template <class T>
HWY_NOINLINE Vec3<T> warp_point(const Warp* warps, int32_t space, const Vec3<T>& p,
                                std::span<Vec3<T>> directions = {}) {
  return into_space(warps, space, p, directions);
}

/// A few packets of a patch.
struct Stroke {
  HWY_INLINE Stroke(const Surfaces& found, const Footprints& rays, const Patch& patch, int first,
                    int packet_count)
      : surfaces(found),
        footprints(rays),
        packets(&patch.packets[first]),
        lanes(&patch.lanes[first]),
        count(packet_count) {}

  HWY_INLINE const Float3& position(int i) const { return surfaces.position[packets[i]]; }
  HWY_INLINE const Float3& normal(int i) const { return surfaces.normal[packets[i]]; }

  /// Whether it is every lane of packets that follow one another.
  HWY_INLINE bool is_whole() const {
    Mask common = lanes[0];
    int gaps = 0;
    for (int i = 1; i < count; ++i) {
      common = common & lanes[i];
      gaps |= packets[i] ^ (packets[0] + i);
    }
    return gaps == 0 && all(common);
  }

  const Surfaces& surfaces;
  const Footprints& footprints;
  const uint16_t* packets;
  const Mask* lanes;
  int count;
};

using WarpedPoints = PerStroke<Vec3<Dual>>;

/// The mapping of one coat on one object, for points relative to the eye.
class Chart {
 public:
  HWY_INLINE Chart(const Frame& frame, const Placement& placement, const Coat& coat,
                   const Warp* warps)
      : material_(frame.materials[coat.material]),
        warps_(warps),
        mapping_(material_.mapping),
        along_(planar_axis(material_.axes)) {
    const View& view = frame.view;
    if (material_.in_world_space) {
      const auto unit = static_cast<float>(view.world->unit);
      to_texture_ = {{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}, convert<float>(view.eye) * unit};
    } else {
      to_object_ = to_object_space(placement, view.eye);
      space_ = coat.space;
      to_texture_ = space_ == kObjectSpace ? coat.frame * to_object_ : coat.frame;
      rotation_ = space_ == kObjectSpace ? coat.rotation * placement.rotation : coat.rotation;
    }
  }

  /// On a plane that faces along an axis, a tri-planar map is a single planar one.
  HWY_INLINE void flatten(const Vec3f& plane_normal) {
    const Vec3f facing = abs(rotation_(plane_normal));
    if (mapping_ == Mapping::triplanar && facing.x + facing.y + facing.z == largest(facing)) {
      mapping_ = Mapping::planar;
      along_ = facing.x > 0 ? 0 : facing.y > 0 ? 1 : 2;
    }
  }

  HWY_INLINE Mapping mapping() const { return mapping_; }
  /// The axis of a planar map.
  HWY_INLINE int along() const { return along_; }

  HWY_INLINE Float3 weights(const Float3& position, const Float3& normal) const {
    return triplanar_weights(turned(position, normal), material_.sharpness, material_.normalize);
  }

  /// Only a warped space needs it: there the points are found once for all projections.
  void place(const Stroke& stroke, WarpedPoints& points) const {
    if (space_ == kObjectSpace) return;
    for (int i = 0; i < stroke.count; ++i)
      points[i] = to_texture_(warp_point(warps_, space_, to_object_(variable(stroke.position(i)))));
  }

  /// A point in the material's space, with its gradients by the position in the world.
  HWY_INLINE Vec3<Dual> point(const Stroke& stroke, const WarpedPoints& points, int i) const {
    if (space_ != kObjectSpace) return points[i];
    const Float3 p = to_texture_(stroke.position(i));
    const Matrix& rows = to_texture_.linear;
    return {{p.x, broadcast(rows.x)}, {p.y, broadcast(rows.y)}, {p.z, broadcast(rows.z)}};
  }

  /// Fills in the sites whose sources are given. A planar projection looks `along` an axis.
  void project(const Stroke& stroke, const WarpedPoints& points, int along, const SiteNeeds& needs,
               Sites& sites) const {
    if (mapping_ == Mapping::solid) return project_solid(stroke, points, sites);
    const Vec3f scale = material_.scale;
    const Vec3f offset = material_.offset;
    const auto through = [&](const auto& map) HWY_ATTR {
      project_flat(stroke, needs, kInfinity, sites, [&](int i) HWY_ATTR {
        const Uv<Dual> uv = map(point(stroke, points, i), i);
        return Uv<Dual>{mul_add(uv.u, scale.x, offset.x), mul_add(uv.v, scale.y, offset.y)};
      });
    };
    if (mapping_ == Mapping::polar)
      return through([](const Vec3<Dual>& p, int /*i*/) HWY_ATTR { return polar_map(p); });
    if (mapping_ == Mapping::spherical)
      return through([](const Vec3<Dual>& p, int /*i*/) HWY_ATTR { return spherical_map(p); });
    if (space_ == kObjectSpace && !material_.unmirror)
      return project_linear(stroke, along, needs, sites);
    through([&](const Vec3<Dual>& p, int i) HWY_ATTR {
      const Uv<Dual> uv = planar_map(p, along);
      const Uv<Float> signs = signs_for(stroke.position(i), stroke.normal(i), along);
      return Uv<Dual>{{uv.u.value * signs.u, uv.u.slope * signs.u},
                      {uv.v.value * signs.v, uv.v.slope * signs.v}};
    });
  }

  /// (u, v) after the material's scale and offset. A tri-planar map gives its strongest projection,
  /// and a solid one x and y.
  Uv<Float> coordinates(const Float3& position, const Float3& normal) const {
    const Float3 p = to_texture_(
        space_ == kObjectSpace ? position : warp_point(warps_, space_, to_object_(position)));
    const auto planar = [&](int along) HWY_ATTR {
      const Uv<Float> uv = planar_map(p, along);
      const Uv<Float> signs = signs_for(position, normal, along);
      return Uv<Float>{uv.u * signs.u, uv.v * signs.v};
    };
    Uv<Float> uv = mapping_ == Mapping::polar       ? polar_map(p)
                   : mapping_ == Mapping::spherical ? spherical_map(p)
                   : mapping_ == Mapping::solid     ? planar_map(p, 2)
                                                    : planar(along_);
    if (mapping_ == Mapping::triplanar) {
      const Float3 facing = abs(turned(position, normal));
      for (int along = 0; along < 3; ++along) {
        const Mask strongest = facing[along] >= largest(facing);
        const Uv<Float> projected = planar(along);
        uv = {select(strongest, projected.u, uv.u), select(strongest, projected.v, uv.v)};
      }
    }
    return {mul_add(uv.u, material_.scale.x, material_.offset.x),
            mul_add(uv.v, material_.scale.y, material_.offset.y)};
  }

 private:
  /// A footprint this wide, squared, already holds all of any texture.
  static constexpr float kWidestSquare = 1e6F;

  /// A normal in the material's space.
  HWY_INLINE Float3 turned(const Float3& position, const Float3& normal) const {
    if (space_ == kObjectSpace) return rotation_(normal);
    Float3 warped = to_object_.linear(normal);
    warp_point(warps_, space_, to_object_(position), {&warped, 1});
    return rotation_(warped);
  }

  HWY_INLINE Uv<Float> signs_for(const Float3& position, const Float3& normal, int along) const {
    if (!material_.unmirror) return {1.0F, 1.0F};
    return unmirroring(along,
                       select(turned(position, normal)[along] < 0.0F, Float(-1.0F), Float(1.0F)));
  }

  /// Also turns a NaN into the widest.
  static HWY_INLINE Float limited(Float square) {
    return select(square < kWidestSquare, square, Float(kWidestSquare));
  }

  /// `map(i)` gives (u, v) as dual numbers. Where no slope is used, none is computed. `steepest`
  /// bounds how fast they change at the resolution that is needed, and may be infinite.
  template <class Map>
  [[gnu::flatten]] static void project_flat(const Stroke& stroke, const SiteNeeds& needs,
                                            float steepest, Sites& sites, const Map map) {
    const int count = sites.count;
    sites.dimensions = 2;
    for (int site = 0; site < count; ++site) {
      const Uv<Dual> uv = map(sites.sources[site]);
      sites.coordinates[0][site] = uv.u.value;
      sites.coordinates[1][site] = uv.v.value;
    }
    if (!needs.footprints) return;
    const Footprints rays = stroke.footprints;
    int measured = 0;
    for (int site = 0; site < count; ++site) {
      const int i = sites.sources[site];
      const Footprint footprint(rays, stroke.packets[i], stroke.normal(i));
      sites.measured[measured] = site;
      measured +=
          steepest == kInfinity || any(stroke.lanes[i] & footprint.may_exceed(steepest)) ? 1 : 0;
    }
    sites.measured_count = measured;
    for (const int site : std::span(sites.measured).first(measured)) {
      const int i = sites.sources[site];
      const Uv<Dual> uv = map(i);
      const Footprint footprint(rays, stroke.packets[i], stroke.normal(i));
      const Float3 du = footprint.change_of(uv.u.slope);
      const Float3 dv = footprint.change_of(uv.v.slope);
      const Float area = footprint.length() * footprint.length();
      const Float uu = dot(du, du) * area;
      const Float vv = dot(dv, dv) * area;
      sites.squares[0][site] = zero_unless(stroke.lanes[i], limited(uu));
      sites.squares[1][site] = zero_unless(stroke.lanes[i], limited(vv));
      sites.skew[site] =
          zero_unless(stroke.lanes[i] & (uu + vv < kWidestSquare), dot(du, dv) * area);
      if (!needs.gradients) continue;
      sites.normals[site] = stroke.normal(i);
      sites.gradients[0][site] = uv.u.slope;
      sites.gradients[1][site] = uv.v.slope;
    }
  }

  /// The commonest case, where u and v are linear in the position.
  void project_linear(const Stroke& stroke, int along, const SiteNeeds& needs, Sites& sites) const {
    const Matrix& matrix = to_texture_.linear;
    const Uv<Vec3f> rows = planar_map(Vec3<Vec3f>{matrix.x, matrix.y, matrix.z}, along);
    const Uv<float> shifts = planar_map(to_texture_.shift, along);
    const Vec3f u = rows.u * material_.scale.x;
    const Vec3f v = rows.v * material_.scale.y;
    const Uv<float> origin{shifts.u * material_.scale.x + material_.offset.x,
                           shifts.v * material_.scale.y + material_.offset.y};
    const Vec3f a = u * needs.resolution.u;
    const Vec3f b = v * needs.resolution.v;
    const float steepest = std::sqrt(std::max(dot(a, a), dot(b, b)) + std::abs(dot(a, b)));
    project_flat(stroke, needs, steepest > 0 ? steepest : kInfinity, sites,
                 [u, v, origin, positions = stroke.surfaces.position.data(),
                  packets = stroke.packets](int i) HWY_ATTR {
                   const Float3& p = positions[packets[i]];
                   return Uv<Dual>{{dot_add(p, u, origin.u), broadcast(u)},
                                   {dot_add(p, v, origin.v), broadcast(v)}};
                 });
  }

  /// Reads just below the surface, deeper than any rounding: where a cell's wall lies in the
  /// surface, all points then agree on the cell.
  void project_solid(const Stroke& stroke, const WarpedPoints& points, Sites& sites) const {
    sites.dimensions = 3;
    for (int site = 0; site < sites.count; ++site) {
      const int i = sites.sources[site];
      const Float3& normal = sites.normals[site] = stroke.normal(i);
      const Footprint footprint(stroke.footprints, stroke.packets[i], normal);
      const Vec3<Dual> p = point(stroke, points, i);
      const Float tolerance = stroke.surfaces.tolerance[stroke.packets[i]];
      for (int axis = 0; axis < 3; ++axis) {
        const Dual x = mul_add(p[axis], material_.scale[axis], material_.offset[axis]);
        const Float rounding = mul_add(abs(x.value), 1e-6F, 1e-4F);
        const Float sunk = x.value - mul_add(dot(x.slope, normal), tolerance,
                                             dot(direction_of(x.slope), normal) * rounding);
        const Float3 change = footprint.change_of(x.slope) * footprint.length();
        sites.coordinates[axis][site] = zero_unless(abs(sunk) < kInfinity, sunk);
        sites.squares[axis][site] = limited(dot(change, change));
        sites.gradients[axis][site] = x.slope;
      }
    }
  }

  const Material& material_;
  const Warp* warps_;
  Mapping mapping_;
  int along_;
  int32_t space_ = kObjectSpace;
  Affine to_object_, to_texture_;
  Matrix rotation_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
