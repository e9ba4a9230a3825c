#include "core/nodes/reliefs.h"

#include "core/scene/description.h"
#include "simd/formulas/mappings.h"

namespace raylane {

struct ReliefReader::HeightMap {
  std::vector<float> heights;  ///< laid out as PictureRelief describes
  int width, height;
  std::array<Wrap, 2> wrap;  ///< a mirrored picture is stored with its mirror image
  float lowest = 1, highest = 0;
  Eigen::Vector2d steepest{0, 0};  ///< along u and v
};

namespace {

using HeightMap = ReliefReader::HeightMap;

/// The texel that stands at `place`, which counts a border of one, in a row of `size`.
size_t texel_at(size_t place, int size, Wrap wrap) {
  const int index = static_cast<int>(place) - 1;
  if (wrap == Wrap::clamp) return std::clamp(index, 0, size - 1);
  const int folded = (index + 2 * size) % (2 * size);
  return folded < size ? folded : wrap == Wrap::repeat ? folded - size : 2 * size - 1 - folded;
}

/// A height is the mean of red, green and blue, from 0 to 1.
HeightMap heights_of(const TexelView& view) {
  const auto copies = [&](int axis) { return view.wrap[axis] == Wrap::mirror ? 2 : 1; };
  HeightMap map{{}, view.width * copies(0), view.height * copies(1), view.wrap};
  const auto stride = static_cast<size_t>(map.width) + 2;
  const size_t count = stride * (map.height + 2);
  map.heights.resize(count + 1);
  for (size_t i = 0; i < count; ++i) {
    const size_t column = texel_at(i % stride, view.width, view.wrap[0]) + 1;
    const size_t row = texel_at(i / stride, view.height, view.wrap[1]) + 1;
    const float* rgb = view.texels + 3 * (row * (view.width + 2) + column);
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
  const bool is_polar = fields["mapping"].text() == "polar";
  std::shared_ptr<const HeightMap>& map = maps_[fields["texture"].text() + (is_polar ? "p" : "-")];
  if (!map) {
    TexelView view = texture_named(fields["texture"], palette, TextureUse::data);
    if (is_polar) view.wrap[0] = Wrap::repeat;  // anything else would tear at the seam
    map = std::make_shared<const HeightMap>(heights_of(view));
  }
  PictureRelief relief{.heights = map->heights.data(),
                       .across = {static_cast<float>(map->width), map->wrap[0] != Wrap::clamp},
                       .up = {static_cast<float>(map->height), map->wrap[1] != Wrap::clamp},
                       .turns = 0,
                       .fade_radius = 1,
                       .bounds = {.lowest = map->lowest, .highest = map->highest}};
  const Vector3d frequency = fields.vector("frequency");
  const Vector3d offset(fields.component("offset", 0), fields.component("offset", 1), 0);
  Pose& frame = displacement.frame;
  frame = Eigen::Translation3d(offset);
  Eigen::Vector2d slope = map->steepest;
  if (!is_polar) {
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
  const auto share = [&](int axis) { return map->wrap[axis] == Wrap::mirror ? 0.5 : 1; };
  frame.prescale(Vector3d(share(0), share(1), 1));
  relief.bounds.steepness = std::max(static_cast<float>(slope.norm()), 1e-6F);
  displacement.relief = relief;
  displacement.storage = map;
}

}  // namespace raylane
