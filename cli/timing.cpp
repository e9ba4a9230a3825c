#include "cli/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

namespace raylane::cli {

double Timing::quantile(double share) const {
  std::vector<double> sorted = milliseconds;
  std::ranges::sort(sorted);
  const double position = share * static_cast<double>(sorted.size() - 1);
  return std::lerp(sorted[static_cast<size_t>(position)],
                   sorted[static_cast<size_t>(std::ceil(position))],
                   position - std::floor(position));
}

Timing time_frames(const Scene& scene, const SimdTarget& target, RenderOptions options,
                   const Schedule& schedule) {
  using Clock = std::chrono::steady_clock;
  options.simd = target.name;
  options.rebuild = true;
  const Region region = scene.region(options);
  const Image image = scene.make_image({Layer::color}, options);
  for (int frame = 0; frame < schedule.warmup; ++frame) scene.render(image.buffers(), options);

  std::vector<double> times;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  while (schedule.repeats > 0
             ? std::ssize(times) < schedule.repeats
             : times.size() < 3 || (Clock::now() < deadline && times.size() < 1000)) {
    const Clock::time_point start = Clock::now();
    scene.render(image.buffers(), options);
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }

  Statistics statistics;
  options.statistics = &statistics;
  const Image spare(region.width, region.height, {Layer::color});
  std::memset(spare.buffers()[0].data, 0,
              spare.buffers()[0].row_stride * region.height);  // maps its pages
  scene.render(spare.buffers(), options);
  return {target, times, statistics, image};
}

}  // namespace raylane::cli
