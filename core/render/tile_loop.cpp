#include "core/render/tile_loop.h"

#include <hwy/cache_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <utility>

#include "core/render/frame.h"
#include "core/scene/state.h"
#include "core/system/targets.h"
#include "core/system/workspace.h"

namespace raylane {
namespace {

/// The kernel's stages follow these in the statistics.
enum SetUpStage : uint8_t { kBuild, kCones, kSetUpStages };

/// Hands out runs of tiles in order, and reports progress.
class TileQueue {
 public:
  TileQueue(int tile_count, int run_length, const Report& report, Clock::time_point deadline)
      : tile_count_(tile_count), run_length_(run_length), report_(report), deadline_(deadline) {}

  template <class Render> void drain(const Render& render_tile) {
    for (int first = 0; is_open() && (first = next_.fetch_add(run_length_)) < tile_count_;) {
      const int end = std::min(first + run_length_, tile_count_);
      for (int index = first; index < end; ++index) render_tile(index);
      hwy::FlushStream();  // pixels that went past the cache are now visible to other threads
      if (report_) report(end - first);
    }
  }

  int handed_out() const { return std::min(next_.load(), tile_count_); }

 private:
  bool is_open() const {
    return !stopped_ && (deadline_ == Clock::time_point::max() || Clock::now() < deadline_);
  }

  void report(int tiles) {
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    done_ += tiles;
    try {
      report_(static_cast<double>(done_) / tile_count_);
    } catch (...) {
      stopped_ = true;
      throw;
    }
  }

  int tile_count_, run_length_;
  const Report& report_;
  Clock::time_point deadline_;
  std::atomic<int> next_ = 0;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  int done_ = 0;
};

void add(Statistics& sum, const Tally& tally) {
  sum.rays += tally.rays;
  sum.steps += tally.steps;
  sum.lane_steps += tally.lane_steps;
  for (size_t stage = 0; stage < kStageCount; ++stage)
    sum.stages[kSetUpStages + stage].second += tally.seconds[stage];
}

}  // namespace

Statistics blank_statistics() {
  Statistics blank;
  for (const char* stage : {"build", "cones", "camera", "trace", "surface", "light", "film"})
    blank.stages.emplace_back(stage, 0);
  return blank;
}

TileLoop::TileLoop(Scene scene, const RenderOptions& options, std::atomic<bool>& lost_rays)
    : scene_(std::move(scene)),
      kernels_(&kernels_named(options.simd)),
      options_(&options),
      statistics_(options.statistics) {
  const Scene::State& state = scene_.state();
  const Clock::time_point start = Clock::now();
  const Detail detail = state.detail();
  world_ = state.world(options.prune ? detail : Detail{.vantage = detail.vantage}, options.rebuild);
  const Clock::time_point built = Clock::now();

  frame_ = make_frame(state.description, *world_);
  frame_.view.lost_rays = &lost_rays;
  if (options.packets_in_flight > 0) frame_.view.packets_in_flight = options.packets_in_flight;
  if (options.prune) {
    cones_.emplace(*kernels_, frame_, scene_.region(options),
                   int64_t{scene_.width()} * scene_.height());
  }
  if (statistics_ == nullptr) return;
  statistics_->stages[kBuild].second += Seconds(built - start).count();
  statistics_->stages[kCones].second += Seconds(Clock::now() - built).count();
  statistics_->cells = 0;
  for (const Object& object : world_->objects) statistics_->cells += object.solid->cells.size();
}

template <class Visit>
int TileLoop::run(int count, int samples, const Report& report, Clock::time_point deadline,
                  const Visit& visit) const {
  if (count == 0) return 0;
  const int threads = std::min(tbb::this_task_arena::max_concurrency(), count);
  // Neighbouring tiles share cache lines of the image, but every thread needs many runs to end
  // together.
  const int run_length = std::clamp(count / (32 * threads) / std::max(samples, 1), 1, 12);
  TileQueue queue(count, run_length, report, deadline);
  std::vector<Tally> tallies(threads);
  tbb::parallel_for(0, threads, [&](int thread) {
    Tally tally;
    const auto staging = std::make_unique_for_overwrite<TileStaging>();
    queue.drain(
        [&](int index) { visit(index, *staging, statistics_ != nullptr ? &tally : nullptr); });
    tallies[thread] = tally;
  });
  if (statistics_ != nullptr) {
    for (const Tally& tally : tallies) add(*statistics_, tally);
  }
  return queue.handed_out();
}

void TileLoop::draw(const Canvas& canvas, const Tile& tile, Tally* tally) const {
  kernels_->render_tile(frame_, tile, thread_workspace(*kernels_), tally);
  canvas.finish(tile);
}

int TileLoop::render(const Canvas& canvas, const Report& report, int first,
                     Clock::time_point deadline) const {
  return first + run(canvas.tile_count() - first, frame_.samples, report, deadline,
                     [&](int index, TileStaging& staging, Tally* tally) {
                       draw(canvas, canvas.tile(first + index, staging), tally);
                     });
}

void TileLoop::advance(const Canvas& canvas, const Report& report, std::span<const int> tiles,
                       Accumulation& sums, int end) const {
  const int samples = tiles.empty() ? 0 : end - sums.samples[tiles[0]];
  run(static_cast<int>(tiles.size()), samples, report, Clock::time_point::max(),
      [&](int index, TileStaging& staging, Tally* tally) {
        Tile tile = canvas.tile(tiles[index], staging);
        // The count is 0 while the sums change, so that a failure leaves none half done.
        int32_t& count = sums.samples[tiles[index]];
        tile.first_sample = std::exchange(count, 0);
        tile.end_sample = std::max(end, tile.first_sample);
        tile.progress = &sums.tiles[tiles[index]];
        if (tile.first_sample == 0) *tile.progress = {};
        draw(canvas, tile, tally);
        count = tile.end_sample;
      });
}

}  // namespace raylane
