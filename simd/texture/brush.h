// Gives a material's textured channels, a stroke at a time.
#pragma once

#include <numeric>

#include "simd/texture/chart.h"
#include "simd/texture/relief.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// One coat on one object.
class Brush {
 public:
  HWY_INLINE Brush(const Material& material, const Chart& chart)
      : material_(material), chart_(chart) {}

  /// The channel must be one of the material's textured ones.
  void paint(Channel channel, const Stroke& stroke, Float3* values) const {
    WarpedPoints points;
    chart_.place(stroke, points);
    if (channel == Channel::normal) return paint_normal(stroke, points, values);
    if (channel == Channel::finish) return paint_finish(stroke, points, values);
    read(channel == Channel::albedo ? Slot::color : Slot::emission, stroke, points, values);
    const Vec3f tint = material_.plain[channel];
    if (tint.x == 1 && tint.y == 1 && tint.z == 1) return;
    for (int i = 0; i < stroke.count; ++i) values[i] = values[i] * tint;
  }

 private:
  /// As in glTF, roughness is in green and metalness in blue, so one picture can hold both.
  void paint_finish(const Stroke& stroke, const WarpedPoints& points, Float3* values) const {
    std::fill_n(values, stroke.count, broadcast(material_.plain[Channel::finish]));
    PerStroke<Float3> read_values;
    const AxisTextures* last = nullptr;
    for (const int part : {0, 1}) {
      const Slot slot = part == 0 ? Slot::roughness : Slot::metalness;
      if (material_[slot] == nullptr) continue;
      if (std::exchange(last, material_[slot]) != material_[slot])
        read(slot, stroke, points, read_values.data());
      for (int i = 0; i < stroke.count; ++i)
        values[i][part] = min(values[i][part] * read_values[i][part + 1], 1.0F);
    }
  }

  void paint_normal(const Stroke& stroke, const WarpedPoints& points, Float3* values) const {
    std::fill_n(values, stroke.count, broadcast({}));
    PerStroke<Float3> tilts;
    for (const Slot slot : {Slot::normal, Slot::bump}) {
      if (material_[slot] == nullptr) continue;
      read(slot, stroke, points, tilts.data());
      for (int i = 0; i < stroke.count; ++i) {
        // A bump grows with its object.
        const Float strength =
            slot == Slot::normal
                ? Float(material_.normal_strength)
                : material_.bump_height / length(chart_.point(stroke, points, i).x.slope);
        values[i] = mul_add(tilts[i], strength, values[i]);
      }
    }
    for (int i = 0; i < stroke.count; ++i) {
      // Seen from inside, a bump is a dent.
      const int packet = stroke.packets[i];
      values[i] = tilted(stroke.normal(i), values[i] * stroke.surfaces.side[packet],
                         stroke.footprints.directions[packet]);
    }
  }

  /// The slot's colours, or its tilts.
  void read(Slot slot, const Stroke& stroke, const WarpedPoints& points, Float3* values) const {
    if (chart_.mapping() == Mapping::triplanar) return read_triplanar(slot, stroke, points, values);
    Sites sites;
    sites.count = stroke.count;
    std::iota(sites.sources.begin(), sites.sources.end(), 0);
    read_projection(slot, chart_.along(), stroke, points, sites, values);
  }

  /// Skips packets with no weight: on a flat face, two projections of three.
  void read_triplanar(Slot slot, const Stroke& stroke, const WarpedPoints& points,
                      Float3* values) const {
    std::array<PerStroke<Float>, 3> weights;
    for (int i = 0; i < stroke.count; ++i) {
      const Float3 all = chart_.weights(stroke.position(i), stroke.normal(i));
      for (int along = 0; along < 3; ++along)
        weights[along][i] = zero_unless(stroke.lanes[i], all[along]);
      values[i] = broadcast({});
    }
    Sites sites;
    PerStroke<Float3> projected;
    for (int along = 0; along < 3; ++along) {
      int count = 0;
      for (int i = 0; i < stroke.count; ++i) {
        sites.sources[count] = i;
        count += any(weights[along][i] > 0.0F) ? 1 : 0;
      }
      if (count == 0) continue;
      sites.count = count;
      read_projection(slot, along, stroke, points, sites, projected.data());
      for (int site = 0; site < count; ++site) {
        const int i = sites.sources[site];
        values[i] = mul_add(projected[site], weights[along][i], values[i]);
      }
    }
  }

  void read_projection(Slot slot, int along, const Stroke& stroke, const WarpedPoints& points,
                       Sites& sites, Float3* values) const {
    const TextureView& texture = (*material_[slot])[along];
    const bool is_relief = slot == Slot::normal || slot == Slot::bump;
    chart_.project(
        stroke, points, along,
        is_relief || texture.is_pattern() ? SiteNeeds{true, is_relief} : needs_of(texture.picture),
        sites);
    if (slot == Slot::normal) return read_normal_map(texture, sites, values);
    if (slot == Slot::bump) return read_bump_map(texture, sites, values);
    read_texture(texture, sites, values);
  }

  const Material& material_;
  Chart chart_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
