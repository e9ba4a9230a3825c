// The pipeline: read scenes in order → render, encode and write several at once → report in order.
#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <bit>
#include <utility>

#include "core/batch/job.h"
#include "core/system/files.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

/// For all the images under way, unless one alone needs more.
constexpr size_t kMemoryBudget = size_t{1} << 30;

std::optional<Manifest> open_manifest(const Batch& batch, const Pattern& pattern) {
  const bool wanted =
      batch.manifest ? !batch.manifest->empty() : pattern.has_fields() || batch.resume;
  if (!wanted || batch.stream) return std::nullopt;
  Manifest manifest(batch.manifest.value_or(pattern.folder() / "raylane-manifest.jsonl"));
  if (batch.resume) manifest.recall();
  return manifest;
}

Plan plan_for(const Batch& batch) {
  const ReadListener listener(batch.on_read);
  return Plan(batch);
}

class Run {
 public:
  explicit Run(const Batch& batch)
      : batch_(batch),
        plan_(plan_for(batch)),
        manifest_(open_manifest(batch, plan_.pattern())),
        jobs_(batch, plan_, manifest_.has_value()) {
    summary_.images =
        (plan_.size() - batch.shard.index + batch.shard.count - 1) / batch.shard.count;
  }

  /// Call it in a TBB arena.
  BatchSummary finish() {
    for (waiting_ = jobs_.next(); waiting_ && !stopped_;) run_pipeline(room_for(*waiting_));
    try {
      if (manifest_) manifest_->tidy();
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      stop(error.what());
    }
    return summary_;
  }

 private:
  using Ticket = std::shared_ptr<Job>;

  /// How many jobs like this one may be under way. Spare ones keep threads busy behind a slow job.
  size_t room_for(const Job& job) const {
    if (batch_.options.time_limit > 0) return 1;  // each image has all threads for its time
    const size_t most = 4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency());
    return std::clamp<size_t>(std::bit_floor(kMemoryBudget / (job.bytes(batch_) + 1)), 1, most);
  }

  /// Ends at a job that needs another amount of room, and leaves that one waiting.
  void run_pipeline(size_t room) {
    const auto read = [&](tbb::flow_control& flow) -> Ticket {
      if (!waiting_ && !stopped_) waiting_ = jobs_.next();
      if (waiting_ && !stopped_ && room_for(*waiting_) == room) return std::exchange(waiting_, {});
      flow.stop();
      return {};
    };
    const auto produce = [&](Ticket job) {
      // Idle threads help with this image, but a thread that waits for them starts no other.
      tbb::this_task_arena::isolate([&] { render(*job); });
      return job;
    };
    const auto conclude = [&](const Ticket& job) { report(*job); };
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        room, tbb::make_filter<void, Ticket>(filter_mode::serial_in_order, read) &
                  tbb::make_filter<Ticket, Ticket>(filter_mode::parallel, produce) &
                  tbb::make_filter<Ticket, void>(filter_mode::serial_in_order, conclude));
  }

  void render(Job& job) {
    double counted = 0;
    RenderOptions options = batch_.options;
    options.statistics = nullptr;
    options.progress = [&](double share) { return advance(share - std::exchange(counted, share)); };
    options.checkpoint = options.preview = "";
    options.notify = [&](const std::string& message) {
      const std::scoped_lock lock(mutex_);
      if (!batch_.options.notify) return;
      const std::string image = plan_.describe(job.shot);
      batch_.options.notify(fmt::format("{}: {}{}", batch_.scenes[job.shot.scene].string(), message,
                                        image.empty() ? "" : " [" + image + "]"));
    };
    job.attempt([&] {
      if (stopped_) return;
      if (!batch_.stream)
        return job.write_outputs(options, manifest_ ? &*manifest_ : nullptr, batch_.resume);
      job.streamed = job.scene->render({Layer::color}, options, PixelType::uint8);
    });
    job.scene.reset();
    options.progress(1);
  }

  /// Returns whether to go on.
  bool advance(double images) {
    done_ += images;
    // No thread waits for its turn to report: the next report holds its share.
    if (const std::unique_lock lock(mutex_, std::try_to_lock);
        lock && batch_.options.progress && !stopped_) {
      try {
        if (!batch_.options.progress(std::min(done_ / static_cast<double>(summary_.images), 1.0)))
          stop("interrupted");
      } catch (const std::exception& error) {
        stop(error.what());
      }
    }
    return !stopped_;
  }

  void send(Job& job) {
    const Image& image = *job.streamed;
    const std::pair size(image.width(), image.height());
    if (size != stream_size_.value_or(size)) {
      throw Error(fmt::format("a stream of {}x{} frames cannot take one of {}x{}",
                              stream_size_->first, stream_size_->second, size.first, size.second));
    }
    stream_size_ = size;
    const Buffer& buffer = image.buffers()[0];
    batch_.stream({static_cast<const std::byte*>(buffer.data),
                   static_cast<size_t>(buffer.row_stride * image.height())});
    job.outcome = Job::Outcome::rendered;
  }

  void report(Job& job) {
    if (job.streamed && !stopped_) job.attempt([&] { send(job); });
    const std::scoped_lock lock(mutex_);
    summary_.rendered += job.outcome == Job::Outcome::rendered ? 1 : 0;
    summary_.up_to_date += job.outcome == Job::Outcome::up_to_date ? 1 : 0;
    if (job.outcome != Job::Outcome::failed) return;
    ++summary_.failed;
    const std::filesystem::path& scene = batch_.scenes[job.shot.scene];
    if (summary_.failed_scenes.empty() || summary_.failed_scenes.back() != scene)
      summary_.failed_scenes.push_back(scene);
    if (batch_.on_failure) batch_.on_failure({scene, job.failure, plan_.describe(job.shot)});
    if (job.disk_is_full) stop("the disk is full");
    if (batch_.stream) stop("a stream cannot skip a frame");
  }

  /// Call it with the mutex held.
  void stop(const std::string& reason) {
    if (!stopped_.exchange(true)) summary_.stopped_by = reason;
  }

  const Batch& batch_;
  const Plan plan_;
  const std::optional<Manifest> manifest_;
  JobSource jobs_;
  Ticket waiting_;
  std::optional<std::pair<int, int>> stream_size_;

  std::atomic<bool> stopped_ = false;
  std::atomic<double> done_ = 0;  ///< in images
  std::mutex mutex_;              ///< guards the summary and the caller's callbacks
  BatchSummary summary_;
};

}  // namespace

BatchSummary render_batch(const Batch& batch) {
  BatchSummary summary;
  run_on_threads(batch.options.threads, [&] { summary = Run(batch).finish(); });
  return summary;
}

}  // namespace raylane
