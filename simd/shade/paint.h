// The texturing stage: gives each point of a patch the channels of its material.
#pragma once

#include "simd/formulas/mappings.h"
#include "simd/numbers/functions.h"
#include "simd/shade/surface.h"
#include "simd/texture/footprints.h"
#include "simd/texture/sampler.h"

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
  /// The most packets that one call of colors() takes.
  static constexpr int kBatch = 16;
  /// A plain colour needs no frame, but it has texture coordinates all the same.
  enum class Use : uint8_t { colors, coordinates };

  HWY_INLINE Brush(const Frame& frame, const Placement& placement, const Coat& coat,
                   const Warp* warps, Use use = Use::colors)
      : material_(frame.materials[coat.material]), sampler_(material_), warps_(warps) {
    if (is_plain() && use == Use::colors) return;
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
    along_ = planar_axis(material_.axes);
  }

  /// On a plane that faces along an axis, a tri-planar map is a single planar one.
  HWY_INLINE void flatten(const Vec3f& plane_normal) {
    if (is_plain() || material_.mapping != Mapping::triplanar) return;
    const Vec3f facing = abs(rotation_(plane_normal));
    if (facing.x + facing.y + facing.z == largest(facing)) {
      material_.mapping = Mapping::planar;
      along_ = facing.x > 0 ? 0 : facing.y > 0 ? 1 : 2;
    }
  }

  HWY_INLINE bool is_plain() const { return material_.texture.texels == nullptr; }
  HWY_INLINE bool is_plain(Channel channel) const {
    return channel != Channel::normal && (channel != Channel::albedo || is_plain());
  }
  HWY_INLINE Float3 tint(Channel channel) const { return broadcast(material_.plain[channel]); }

  /// The colours of the patch's packets from `first` on, as many as `colors` holds.
  void colors(Channel channel, const Surfaces& surfaces, const Patch& patch, int first,
              std::span<Float3> colors) const {
    const int count = static_cast<int>(colors.size());
    const uint16_t* packets = &patch.packets[first];
    if (is_plain(channel)) {
      for (Float3& color : colors) color = tint(channel);
      return;
    }
    if (channel == Channel::normal) {
      for (int i = 0; i < count; ++i) colors[i] = surfaces.normal[packets[i]];
      return;
    }
    const Affine to_texture = to_texture_;
    std::array<Float3, kBatch> points;
    if (space_ == kObjectSpace) {
      for (int i = 0; i < count; ++i) points[i] = to_texture(surfaces.position[packets[i]]);
    } else {
      for (int i = 0; i < count; ++i)
        points[i] =
            to_texture(warp_point(warps_, space_, to_object_(surfaces.position[packets[i]])));
    }
    if (material_.mapping != Mapping::triplanar) return single_map(points.data(), colors);

    const Matrix rotation = rotation_;
    std::array<Float3, kBatch> weights;
    for (int i = 0; i < count; ++i) {
      weights[i] = select(patch.lanes[first + i],
                          triplanar_weights(rotation(surfaces.normal[packets[i]]),
                                            material_.sharpness, material_.normalize),
                          broadcast({}));
      colors[i] = broadcast({});
    }
    add_projection<0>(points.data(), weights.data(), colors);
    add_projection<1>(points.data(), weights.data(), colors);
    add_projection<2>(points.data(), weights.data(), colors);
    for (Float3& color : colors) color = color * material_.plain[Channel::albedo];
  }

  /// (u, v) after the material's scale and offset. A tri-planar map gives its strongest projection.
  Uv<Float> coordinates(const Float3& position, const Float3& normal) const {
    const Float3 p = to_texture_(
        space_ == kObjectSpace ? position : warp_point(warps_, space_, to_object_(position)));
    Uv<Float> uv = material_.mapping == Mapping::polar ? polar_map(p) : planar_map(p, along_);
    if (material_.mapping == Mapping::triplanar) {
      const Float3 facing = abs(rotation_(normal));
      for (int along = 0; along < 3; ++along) {
        const Mask strongest = facing[along] >= largest(facing);
        const Uv<Float> projected = planar_map(p, along);
        uv = {select(strongest, projected.u, uv.u), select(strongest, projected.v, uv.v)};
      }
    }
    return {mul_add(uv.u, material_.scale[0], material_.offset[0]),
            mul_add(uv.v, material_.scale[1], material_.offset[1])};
  }

 private:
  HWY_INLINE void single_map(const Float3* points, std::span<Float3> colors) const {
    const Sampler sampler = sampler_;
    const Vec3f color = material_.plain[Channel::albedo];
    const int along = along_;
    std::array<Tap, kBatch> taps;
    if (material_.mapping == Mapping::polar) {
      for (size_t i = 0; i < colors.size(); ++i) taps[i] = sampler.locate(polar_map(points[i]));
    } else {
      for (size_t i = 0; i < colors.size(); ++i)
        taps[i] = sampler.locate(planar_map(points[i], along));
    }
    for (size_t i = 0; i < colors.size(); ++i) colors[i] = sampler.fetch(taps[i]) * color;
  }

  /// Skips packets with no weight: on a flat face, two projections of three.
  template <int kAlong>
  HWY_INLINE void add_projection(const Float3* points, const Float3* weights,
                                 std::span<Float3> colors) const {
    const Sampler sampler = sampler_;
    std::array<Tap, kBatch> taps;
    std::array<size_t, kBatch> weighted;
    int count = 0;
    for (size_t i = 0; i < colors.size(); ++i) {
      if (!any(weights[i][kAlong] > 0.0F)) continue;
      taps[count] = sampler.locate(planar_map(points[i], kAlong));
      weighted[count++] = i;
    }
    for (int tap = 0; tap < count; ++tap) {
      const size_t i = weighted[tap];
      colors[i] = mul_add(sampler.fetch(taps[tap]), weights[i][kAlong], colors[i]);
    }
  }

  Material material_;
  Sampler sampler_;
  const Warp* warps_;
  int32_t space_ = kObjectSpace;
  int along_ = 2;  ///< the axis of a planar map
  Affine to_object_, to_texture_;
  Matrix rotation_;
};

HWY_INLINE void fill(const Float3& value, const Patch& patch, PerPacket<Float3>& values) {
  for (int i = 0, count = patch.count; i < count; ++i)
    assign(values[patch.packets[i]], patch.lanes[i], value);
}

inline void apply(const Brush& brush, Channel channel, const Patch& patch, Surfaces& surfaces) {
  if (brush.is_plain(channel)) return fill(brush.tint(channel), patch, surfaces[channel]);
  std::array<Float3, Brush::kBatch> colors;
  for (int first = 0; first < patch.count; first += Brush::kBatch) {
    const int count = std::min(patch.count - first, Brush::kBatch);
    brush.colors(channel, surfaces, patch, first, std::span(colors).first(count));
    for (int i = 0; i < count; ++i)
      assign(surfaces[channel][patch.packets[first + i]], patch.lanes[first + i], colors[i]);
  }
}

/// Fills the first point register from the patch's packets from `first` on, and returns how many.
HWY_INLINE int load_points(const View& view, const Patch& patch, int first,
                           const Surfaces& surfaces, Registers<Float>& registers) {
  const Affine to_object = to_object_space(patch.object->placement, view.eye);
  const int count = std::min(patch.count - first, kDualPackets);
  for (int i = 0; i < count; ++i)
    registers.points[0][i] = to_object(surfaces.position[patch.packets[first + i]]);
  return count;
}

/// Runs a warp, or a primitive without its operator. Returns the primitive, or else null.
HWY_INLINE const Primitive* run_alone(const Solid& solid, Instruction instruction,
                                      Registers<Float>& registers, int count) {
  instruction.combine = Combine::replace;
  run(solid, {&instruction, 1}, registers, count);
  return instruction.action == kWarpAction ? nullptr : &solid.primitives[instruction.operand];
}

/// Where a cell holds several coats, each primitive's share of the colour is the derivative of the
/// field by that primitive's distance. So dual numbers mix the colours, carried as their slope.
inline void mix_coats(const Frame& frame, const Patch& patch, Channel channel, Surfaces& surfaces,
                      Registers<Float>& plain, Registers<Dual>& colored) {
  const Object& object = *patch.object;
  const Solid& solid = *object.solid;
  std::array<Float3, kDualPackets> colors;
  for (int first = 0; first < patch.count; first += kDualPackets) {
    const int count = load_points(frame.view, patch, first, surfaces, plain);
    int32_t last_coat = kMixedCoats;
    for (const Instruction& instruction : program_of(solid, solid.cells[patch.cell])) {
      if (instruction.action == kMergeAction) {
        run(solid, {&instruction, 1}, colored, count);
        continue;
      }
      const Primitive* primitive = run_alone(solid, instruction, plain, count);
      if (primitive == nullptr) continue;
      const int32_t coat = primitive->coat;
      if (std::exchange(last_coat, coat) != coat) {
        Brush(frame, object.placement, solid.coats[coat], solid.warps.data())
            .colors(channel, surfaces, patch, first, std::span(colors).first(count));
      }
      for (int i = 0; i < count; ++i) {
        Dual& mixed = colored.distances[instruction.slot][i];
        mixed = combine(instruction.combine, mixed,
                        Dual{plain.distances[instruction.slot][i], colors[i]}, instruction.blend);
      }
    }
    for (int i = 0; i < count; ++i) {
      const Float3& mixed = colored.distances[0][i].slope;
      assign(surfaces[channel][patch.packets[first + i]], patch.lanes[first + i],
             channel == Channel::normal ? normalize(mixed) : max(mixed, 0.0F));
    }
  }
}

inline void paint_channel(const Frame& frame, const Patch& patch, Channel channel,
                          Surfaces& surfaces, Registers<Float>& plain, Registers<Dual>& colored) {
  if (patch.object != nullptr) {
    const Solid& solid = *patch.object->solid;
    const int32_t coat = solid.cells[patch.cell].coat;
    if (coat == kMixedCoats) return mix_coats(frame, patch, channel, surfaces, plain, colored);
    apply(Brush(frame, patch.object->placement, solid.coats[coat], solid.warps.data()), channel,
          patch, surfaces);
  } else if (patch.thing != kNothing) {
    const Plane& plane = frame.view.world->planes[patch.thing];
    Brush brush(frame, plane.placement, plane.coat, nullptr);
    brush.flatten(convert<float>(plane.normal));
    apply(brush, channel, patch, surfaces);
  } else {
    fill(broadcast({}), patch, surfaces[channel]);
  }
}

/// Fills the given channels of the patch's points, with zeros on a miss.
inline void paint(const Frame& frame, const Patch& patch, const Footprints& /*footprints*/,
                  ChannelSet channels, Surfaces& surfaces, Registers<Float>& plain,
                  Registers<Dual>& colored) {
  for (const Channel channel : kChannels) {
    if (channels.has(channel)) paint_channel(frame, patch, channel, surfaces, plain, colored);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
