// The texturing stage: gives each point of a patch the channels of its material.
#pragma once

#include "simd/glsl/primitive.h"
#include "simd/texture/brush.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE void fill(const Float3& value, const Patch& patch, PerPacket<Float3>& values) {
  for (int i = 0, count = patch.count; i < count; ++i)
    assign(values[patch.packets[i]], patch.lanes[i], value);
}

/// What a material gives to a channel that it has no texture for.
inline void apply_plain(const Material& material, Channel channel, const Patch& patch,
                        Surfaces& surfaces) {
  if (channel != Channel::normal)
    return fill(broadcast(material.plain[channel]), patch, surfaces[channel]);
  for (int i = 0; i < patch.count; ++i)
    assign(surfaces[channel][patch.packets[i]], patch.lanes[i], surfaces.normal[patch.packets[i]]);
}

inline void apply(const Brush& brush, Channel channel, const Patch& patch,
                  const Footprints& footprints, Surfaces& surfaces) {
  PerStroke<Float3> values;
  PerPacket<Float3>& painted = surfaces[channel];
  for (int first = 0; first < patch.count; first += kStrokePackets) {
    const int count = std::min(patch.count - first, kStrokePackets);
    const Stroke stroke(surfaces, footprints, patch, first, count);
    const bool in_place = stroke.is_whole();
    brush.paint(channel, stroke, in_place ? &painted[stroke.packets[0]] : values.data());
    if (in_place) continue;
    for (int i = 0; i < count; ++i) assign(painted[stroke.packets[i]], stroke.lanes[i], values[i]);
  }
}

/// The values of one of an object's coats.
inline void read_coat(const Frame& frame, const Object& object, const Coat& coat, Channel channel,
                      const Stroke& stroke, Float3* values) {
  const Material& material = frame.materials[coat.material];
  if (material.textured.has(channel)) {
    return Brush(material, {frame, object.placement, coat, object.solid->warps.data()})
        .paint(channel, stroke, values);
  }
  for (int i = 0; i < stroke.count; ++i)
    values[i] = channel == Channel::normal ? stroke.normal(i) : broadcast(material.plain[channel]);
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
inline void mix_coats(const Frame& frame, const Patch& patch, const Footprints& footprints,
                      Channel channel, Surfaces& surfaces, Registers<Float>& plain,
                      Registers<Dual>& colored) {
  const Object& object = *patch.object;
  const Solid& solid = *object.solid;
  std::array<Float3, kDualPackets> colors;
  for (int first = 0; first < patch.count; first += kDualPackets) {
    const int count = load_points(frame.view, patch, first, surfaces, plain);
    int32_t last_coat = kMixedCoats;
    for (const Instruction& instruction : program_of(solid, solid.cells[patch.cell])) {
      if (instruction.action == kMergeAction) {
        merge_colors(instruction, colored, count);
        continue;
      }
      const Primitive* primitive = run_alone(solid, instruction, plain, count);
      if (primitive == nullptr) continue;
      const auto read = [&](int32_t coat, Float3* values) HWY_ATTR {
        read_coat(frame, object, solid.coats[coat], channel,
                  {surfaces, footprints, patch, first, count}, values);
      };
      if (picks_coats(*primitive)) {
        paint_picked(*primitive, plain.points[instruction.source].data(), colors.data(), count,
                     read);
        last_coat = kMixedCoats;
      } else if (std::exchange(last_coat, primitive->coat) != primitive->coat) {
        read(last_coat, colors.data());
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
             channel == Channel::normal ? direction_of(mixed) : max(mixed, 0.0F));
    }
  }
}

inline void paint_channel(const Frame& frame, const Patch& patch, const Footprints& footprints,
                          Channel channel, Surfaces& surfaces, Registers<Float>& plain,
                          Registers<Dual>& colored) {
  if (patch.thing == kNothing) return fill(broadcast({}), patch, surfaces[channel]);
  // All materials agree on a channel that none of them uses.
  if (!frame.has(channel)) return apply_plain(frame.materials[0], channel, patch, surfaces);
  if (patch.object == nullptr) {
    const Plane& plane = frame.view.world->planes[patch.thing];
    const Material& material = frame.materials[plane.coat.material];
    if (!material.textured.has(channel)) return apply_plain(material, channel, patch, surfaces);
    Chart chart(frame, plane.placement, plane.coat, nullptr);
    chart.flatten(convert<float>(plane.normal));
    return apply({material, chart}, channel, patch, footprints, surfaces);
  }
  const Solid& solid = *patch.object->solid;
  const int32_t number = solid.cells[patch.cell].coat;
  if (number == kMixedCoats)
    return mix_coats(frame, patch, footprints, channel, surfaces, plain, colored);
  const Coat& coat = solid.coats[number];
  const Material& material = frame.materials[coat.material];
  if (!material.textured.has(channel)) return apply_plain(material, channel, patch, surfaces);
  apply({material, {frame, patch.object->placement, coat, solid.warps.data()}}, channel, patch,
        footprints, surfaces);
}

/// Fills the given channels of the patch's points, with zeros on a miss.
inline void paint(const Frame& frame, const Patch& patch, const Footprints& footprints,
                  ChannelSet channels, Surfaces& surfaces, Registers<Float>& plain,
                  Registers<Dual>& colored) {
  for (const Channel channel : kChannels) {
    if (channels.has(channel))
      paint_channel(frame, patch, footprints, channel, surfaces, plain, colored);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
