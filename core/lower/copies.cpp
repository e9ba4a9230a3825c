#include "core/lower/copies.h"

namespace raylane {
namespace {

constexpr double kPi = std::numbers::pi;

/// A row of a grid, split into `series` interleaved ones. A point sees the nearest copy of each.
struct Split {
  double count, spacing;
  double series = 1;
  double center = 0;  ///< the point of the child by which "nearest" is judged
};

/// Sets the row of one series, and returns the position of its copy 0.
double place_series(const Split& split, double start, Row& row) {
  constexpr float kNoEnd = 1e30F;
  const double step = split.series * split.spacing;
  const auto row_over = [&](double first, double last) {
    return Row{static_cast<float>(step), static_cast<float>(1 / step), static_cast<float>(first),
               static_cast<float>(last)};
  };
  if (split.count == kEndless) {
    row = row_over(-kNoEnd, kNoEnd);
    return start * split.spacing;
  }
  const double copies = std::ceil((split.count - start) / split.series);
  const double middle = std::floor(copies / 2);  // from here, floats are precise near the origin
  if (copies > 1) row = row_over(-middle, copies - 1 - middle);
  return (start + middle * split.series - (split.count - 1) / 2) * split.spacing;
}

Copy grid_copy(const std::array<Split, 3>& splits, size_t index) {
  Copy copy;
  Fold fold{};
  bool folds = false;
  for (int axis = 0; axis < 3; ++axis) {
    const Split& split = splits[axis];
    const auto series = static_cast<size_t>(split.series);
    const double origin = place_series(split, static_cast<double>(index % series), fold.rows[axis]);
    index /= series;
    copy.before.translation()[axis] = -(origin + split.center);
    copy.after.translation()[axis] = split.center;
    folds = folds || fold.rows[axis].first != fold.rows[axis].last;
  }
  if (folds) copy.map = fold;
  return copy;
}

/// How far a box lies inside the sector that reaches `half_angle` to each side of `heading`.
double room_in_sector(const Box3& box, double heading, double half_angle) {
  double room = kEndless;
  for (const double side : {-1, 1}) {
    const double border = heading + side * half_angle;
    const Vector3d inward = Vector3d(std::sin(border), 0, -std::cos(border)) * side;
    for (const double x : {box.min().x(), box.max().x()}) {
      for (const double z : {box.min().z(), box.max().z()})
        room = std::min(room, inward.dot(Vector3d(x, 0, z)));
    }
  }
  return room;
}

Copies one_copy(const std::optional<SpaceMap>& map, double gap = kEndless, double steepness = 1) {
  return {1, [map](size_t) { return Copy{.map = map}; }, gap, steepness};
}

}  // namespace

Copies plan_copies(const Repeat& repeat, const Extent& child, double level) {
  Copies copies;
  std::array<Split, 3> splits{};
  const Box3 box = child.enclosure();
  for (int axis = 0; axis < 3; ++axis) {
    Split& split = splits[axis] = {repeat.count[axis], repeat.spacing[axis]};
    const double half_size = box.sizes()[axis] / 2;
    // A symmetric child that fits its cell is its neighbour's mirror image, so the nearest copy is
    // all there is to see. Otherwise the row splits into interleaved series, each so sparse that
    // the copies that they leave out are at least a gap away.
    if (split.count == 1 || (child.symmetric[axis] && 2 * half_size <= split.spacing * (1 + 1e-9)))
      continue;
    const double wanted_gap = level * child.stretch + split.spacing / 8;
    split.series = std::min(std::ceil(2 * (half_size + wanted_gap) / split.spacing), split.count);
    copies.count *= split.series;
    if (split.series < split.count) {
      split.center = box.center()[axis];
      copies.gap =
          std::min(copies.gap, (split.series * split.spacing / 2 - half_size) / child.stretch);
    }
  }
  copies.copy = [splits](size_t index) { return grid_copy(splits, index); };
  return copies;
}

/// As for a grid, with sectors for cells. A series must close on itself, so their number divides
/// the count.
Copies plan_copies(const RadialRepeat& radial, const Extent& child, double level) {
  const Box3 box = child.enclosure();
  const int count = radial.count;
  const bool is_bounded = reach_from_axis(box) < kEndless;
  const double heading = is_bounded ? std::atan2(box.center().z(), box.center().x()) : 0;
  const bool symmetric = (child.symmetric[2] && box.center().z() == 0) ||
                         (child.symmetric[0] && box.center().x() == 0);
  Copies copies;
  int series = is_bounded ? 1 : count;
  for (; series < count; ++series) {
    if (count % series != 0) continue;
    const double gap = room_in_sector(box, heading, kPi * series / count) / child.stretch;
    if (series == 1 && symmetric && gap >= level) break;
    if (gap >= level + std::min(box.sizes().x(), box.sizes().z()) / 8 / child.stretch &&
        gap > level) {
      copies.gap = gap;
      break;
    }
  }
  copies.count = series;
  copies.copy = [=](size_t index) {
    const auto turn_by = [](double degrees) { return Pose(rotation(Vector3d::UnitY(), degrees)); };
    const double degrees = 360.0 * static_cast<double>(index) / count;
    if (series == count) return Copy{turn_by(degrees)};
    const int sectors = count / series;
    return Copy{turn_by(degrees + heading * 180 / kPi), Sectors{static_cast<float>(sectors)},
                turn_by(-heading * 180 / kPi)};
  };
  return copies;
}

Copies plan_copies(const Mirroring& mirror, const Extent& /*child*/, double /*level*/) {
  return one_copy(Mirror{{mirror.axes[0], mirror.axes[1], mirror.axes[2]}});
}

Copies plan_copies(const Elongating& elongating, const Extent& /*child*/, double /*level*/) {
  return one_copy(Elongation{to_vec3f(elongating.half_length)});
}

/// A twist shears space by its rate times the distance from the axis.
Copies plan_copies(const Twisting& twist, const Extent& child, double level) {
  if (twist.rate == 0) return one_copy({});
  const double radius = reach_from_axis(child.box) + child.stretch * child.slack;
  const double gap = level + radius / 4 / child.stretch;
  const double reach = radius + gap * child.stretch;
  const double shear = std::abs(twist.rate) * reach;
  return one_copy(Twist{static_cast<float>(twist.rate / (2 * kPi)), static_cast<float>(reach)}, gap,
                  (shear + std::hypot(shear, 2)) / 2);
}

/// A bend squeezes space without limit toward its centre, and jumps half a turn from the origin.
Copies plan_copies(const Bending& bend, const Extent& child, double level) {
  if (bend.curvature == 0) return one_copy({});
  const Box3 box = child.enclosure();
  const double radius = 1 / std::abs(bend.curvature);
  const double to_center = radius - (bend.curvature > 0 ? box.max().y() : -box.min().y());
  const double to_seam = kPi * radius - std::max(-box.min().x(), box.max().x());
  const double wanted =
      level * child.stretch + std::min(to_center, box.sizes().head<2>().maxCoeff() / 2) / 4;
  const double margin = std::min({wanted, 0.75 * to_center, to_seam});
  const double innermost = (to_center - margin) / radius;
  return one_copy(Bend{static_cast<float>(bend.curvature), static_cast<float>(innermost)},
                  margin / child.stretch, std::max(1 / innermost, 1.0));
}

}  // namespace raylane
