#include "core/lower/repeat.h"

namespace raylane {

RepeatPlan plan_repeat(const Repeat& repeat, const Extent& child, double level) {
  RepeatPlan plan;
  const Box3 box = child.enclosure();
  for (int axis = 0; axis < 3; ++axis) {
    const int count = repeat.count[axis];
    const double spacing = repeat.spacing[axis];
    const double half_size = box.sizes()[axis] / 2;

    // A symmetric child that fits its cell is its neighbour's mirror image, so the nearest copy is
    // all there is to see. Otherwise the row splits into interleaved series, each so sparse that
    // the copies that they leave out are at least a gap away.
    int series_count = 1;
    if (count > 1 && !(child.symmetric[axis] && 2 * half_size <= spacing * (1 + 1e-9))) {
      const double wanted_gap = std::max(level * child.stretch, spacing / 8);
      series_count = static_cast<int>(
          std::min<double>(std::ceil(2 * (half_size + wanted_gap) / spacing), count));
      if (series_count < count) {
        plan.center[axis] = box.center()[axis];
        plan.gap = std::min(plan.gap, (series_count * spacing / 2 - half_size) / child.stretch);
      }
    }

    for (int start = 0; start < series_count; ++start) {
      const int copies = (count - start + series_count - 1) / series_count;
      const int middle = copies / 2;  // counting from here keeps floats precise near the origin
      const double origin = (start + middle * series_count - (count - 1) / 2.0) * spacing;
      plan.series[axis].push_back({origin, series_count * spacing, -middle, copies - 1 - middle});
    }
  }
  return plan;
}

}  // namespace raylane
