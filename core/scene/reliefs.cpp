#include "core/scene/reliefs.h"

#include "core/scene/description.h"
#include "simd/formulas/mappings.h"

namespace raylane {

struct ReliefReader::HeightMap {
  std::vector<float> heights;  ///< laid out as PictureRelief describes
  int width, height;
  bool repeats = true;
  float lowest = 1, highest = 0;
  Eigen::Vector2d steepest{0, 0};  ///< along u and v
};

namespace {

using HeightMap = ReliefReader::HeightMap;

/// A height is the mean of red, green and blue, from 0 to 1.
HeightMap heights_of(const TexelView& view) {
  HeightMap map{{}, view.width, view.height};
  const auto stride = static_cast<size_t>(map.width) + 2;
  const size_t count = stride * (map.height + 2);
  map.heights.resize(count + 1);
  for (size_t i = 0; i < count; ++i) {
    const float* rgb = view.texels + 3 * i;
    const float height = map.heights[i] = clamp((rgb[0] + rgb[1] + rgb[2]) / 3, 0, 1);
    map.lowest = std::min(map.lowest, height);
    map.highest = std::max(map.highest, height);
    // The spline's slope is a weighted mean of the differences between neighbours.
    const Eigen::Vector2d slope(
        i % stride > 0 ? (height - map.heights[i - 1]) * 1.0 * map.width : 0,
        i >= stride ? (height - map.heights[i - stride]) * 1.0 * map.height : 0);
    map.steepest = map.steepest.cwiseMax(slope.cwiseAbs());
  }
  return map;
}

}  // namespace

void ReliefReader::read(const Fields& fields, const Palette& palette, Displacement& displacement) {
  std::shared_ptr<const HeightMap>& map = maps_[fields["texture"].text()];
  if (!map) {
    map = std::make_shared<const HeightMap>(
        heights_of(texture_named(fields["texture"], palette, TextureUse::data)));
  }
  PictureRelief relief{.heights = map->heights.data(),
                       .across = {static_cast<float>(map->width), map->repeats},
                       .up = {static_cast<float>(map->height), map->repeats},
                       .turns = 0,
                       .fade_radius = 1,
                       .bounds = {.lowest = map->lowest, .highest = map->highest}};
  const Vector3d frequency = fields.vector("frequency");
  const Vector3d offset(fields.component("offset", 0), fields.component("offset", 1), 0);
  Pose& frame = displacement.frame;
  frame = Eigen::Translation3d(offset);
  Eigen::Vector2d slope = map->steepest;
  if (fields["mapping"].text() == "planar") {
    const Uv<int> axes = planar_map(Vec3<int>{0, 1, 2}, planar_axis(fields.choice<Axes>("axes")));
    frame.linear().setZero();
    frame(0, axes.u) = frequency[axes.u];
    frame(1, axes.v) = frequency[axes.v];
  } else {
    if (frequency.x() < 1 || frequency.x() != std::floor(frequency.x()))
      fields.fail("frequency", "expected a whole number of pictures around the axis");
    // Scaling x and z as y keeps the bound tight.
    const double scale = frequency.y() > 0 ? frequency.y() : 1 / fields.number("radius");
    const double fade_radius = fields.number("radius") * scale;
    frame.translation().x() = 0;
    frame.linear() = rotation(Vector3d::UnitY(), -360 * offset.x() / frequency.x()) *
                     Eigen::Scaling(scale, frequency.y(), scale);
    relief.turns = static_cast<float>(frequency.x());
    relief.fade_radius = static_cast<float>(fade_radius);
    relief.bounds.lowest = 0;
    slope.x() = std::hypot(slope.x() * frequency.x() / kTurn, map->highest) / fade_radius;
  }
  relief.bounds.steepness = std::max(static_cast<float>(slope.norm()), 1e-6F);
  displacement.relief = relief;
  displacement.storage = map;
}

}  // namespace raylane
