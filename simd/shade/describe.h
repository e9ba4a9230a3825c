// From the hits of a stream to their points, normals and materials.
#pragma once

#include "simd/shade/paint.h"
#include "simd/trace/trace.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Scratch memory that holds nothing from one stage to the next.
struct Tools {
  Patch patch;
  TraceScratch tracing;
  Registers<Dual> duals;
};

/// Of rays that have come `lengths` from the camera.
HWY_INLINE Footprints camera_footprints(const Frame& frame, const Float3* directions,
                                        const Float* lengths) {
  // An open-ended sample must not depend on how many will follow.
  const float width = frame.lens.pixel * sample_width(frame.is_open_ended() ? 16 : frame.samples);
  if (frame.lens.projection == Projection::orthographic) return {directions, lengths, width, 0};
  return {directions, lengths, 0, width};
}

template <class Rays>
void describe_hits(const Frame& frame, const View& view, const Rays& rays, const Hits& hits,
                   PacketList packets, const Footprints& footprints, ChannelSet channels,
                   Surfaces& surfaces, Tools& tools) {
  for (Patches patches(*view.world, hits, packets); patches.next(tools.patch);) {
    find_surface(view, tools.patch, rays, surfaces, tools.duals);
    if (!channels.empty())
      paint(frame, tools.patch, footprints, channels, surfaces, tools.tracing.march.registers,
            tools.duals);
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
