// The tile loop.
#include <fmt/format.h>
#include <hwy/cache_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <chrono>

#include "core/render/canvas.h"
#include "core/render/cone_pass.h"
#include "core/render/frame.h"
#include "core/render/state.h"
#include "core/render/targets.h"
#include "core/render/threads.h"
#include "core/render/workspace.h"

namespace raylane {
namespace {

using Clock = std::chrono::steady_clock;

/// Hands out runs of tiles, and reports progress.
class TileQueue {
 public:
  TileQueue(int tile_count, int run_length, const std::function<bool(double)>& progress)
      : tile_count_(tile_count), run_length_(run_length), progress_(progress) {}

  template <class Render> void drain(const Render& render_tile) {
    for (int first = 0; !stopped_ && (first = next_.fetch_add(run_length_)) < tile_count_;) {
      const int end = std::min(first + run_length_, tile_count_);
      for (int index = first; index < end; ++index) render_tile(index);
      hwy::FlushStream();  // pixels that went past the cache are now visible to other threads
      if (progress_) report(end - first);
    }
  }

 private:
  void report(int tiles) {
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    done_ += tiles;
    try {
      if (!progress_(static_cast<double>(done_) / tile_count_)) throw Cancelled();
    } catch (...) {
      stopped_ = true;
      throw;
    }
  }

  int tile_count_, run_length_;
  const std::function<bool(double)>& progress_;
  std::atomic<int> next_ = 0;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  int done_ = 0;
};

/// One tally for each thread.
std::vector<Tally> render_tiles(const Kernels& kernels, const Frame& frame, const Canvas& canvas,
                                const RenderOptions& options) {
  const int threads = std::min(tbb::this_task_arena::max_concurrency(), canvas.tile_count());
  // Neighbouring tiles share cache lines of the image, but every thread needs many runs to end
  // together.
  const int run_length = std::clamp(canvas.tile_count() / (32 * threads * frame.samples), 1, 12);
  TileQueue queue(canvas.tile_count(), run_length, options.progress);
  std::vector<Tally> tallies(threads);
  tbb::parallel_for(0, threads, [&](int thread) {
    Tally tally;
    const auto staging = std::make_unique_for_overwrite<TileStaging>();
    queue.drain([&](int index) {
      const Tile tile = canvas.tile(index, *staging);
      kernels.render_tile(frame, tile, thread_workspace(kernels),
                          options.statistics != nullptr ? &tally : nullptr);
      canvas.finish(tile);
    });
    tallies[thread] = tally;
  });
  return tallies;
}

Statistics summarize(const World& world, std::chrono::duration<double> build_time,
                     std::chrono::duration<double> cone_time, const std::vector<Tally>& tallies) {
  Statistics sum;
  sum.stages = {{"build", build_time.count()},
                {"cones", cone_time.count()},
                {"camera", 0},
                {"trace", 0},
                {"surface", 0},
                {"light", 0},
                {"film", 0}};
  for (const Tally& tally : tallies) {
    sum.rays += tally.rays;
    sum.steps += tally.steps;
    sum.lane_steps += tally.lane_steps;
    for (size_t stage = 0; stage < kStageCount; ++stage)
      sum.stages[stage + 2].second += tally.seconds[stage];
  }
  for (const Object& object : world.objects) sum.cells += object.solid->cells.size();
  return sum;
}

}  // namespace

Region Scene::region(const RenderOptions& options) const {
  const Film& film = state_->description.film;
  const Region crop = options.crop.value_or(Region{0, 0, film.width, film.height});
  if (crop.x < 0 || crop.y < 0 || crop.width < 1 || crop.height < 1 ||
      crop.width > film.width - crop.x || crop.height > film.height - crop.y) {
    throw Error(fmt::format("the crop {},{},{},{} is not a part of the {}x{} image", crop.x, crop.y,
                            crop.width, crop.height, film.width, film.height));
  }
  return crop;
}

void Scene::render(std::span<const Buffer> buffers, const RenderOptions& options) const {
  const Description& description = state_->description;
  const Kernels& kernels = kernels_named(options.simd);
  const Canvas canvas(buffers, region(options), description.film.encoding);
  if (options.packets_in_flight < 0 || options.packets_in_flight > kMaxPacketsInFlight) {
    throw Error(fmt::format("packets in flight: expected 1 to {}, found {}", kMaxPacketsInFlight,
                            options.packets_in_flight));
  }
  run_on_threads(options.threads, [&] {
    const Clock::time_point start = Clock::now();
    const auto world = state_->world(options.prune ? state_->detail() : Detail{}, options.rebuild);
    const Clock::duration build_time = Clock::now() - start;

    Frame frame = make_frame(description, *world);
    if (options.packets_in_flight > 0) frame.view.packets_in_flight = options.packets_in_flight;
    std::optional<ConePass> cones;
    if (options.prune) cones.emplace(kernels, frame, region(options), int64_t{width()} * height());
    const Clock::duration cone_time = Clock::now() - start - build_time;
    const std::vector<Tally> tallies = render_tiles(kernels, frame, canvas, options);
    if (options.statistics != nullptr)
      *options.statistics = summarize(*world, build_time, cone_time, tallies);
  });
}

Image Scene::render(const std::vector<Layer>& layers, const RenderOptions& options,
                    PixelType type) const {
  const Region part = region(options);
  Image image(part.width, part.height, layers, type, encoding(),
              state_->description.film.depth_scale);
  render(image.buffers(), options);
  return image;
}

}  // namespace raylane
