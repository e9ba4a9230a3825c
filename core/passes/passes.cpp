#include "core/passes/passes.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/scene/state.h"

namespace raylane {
namespace {

constexpr Seconds kLongestPass{2};
/// One sample would mean the pixel's centre, which is not the first of many.
constexpr int kFewestSamples = 2;
/// The share of a time limit that goes into measuring the pace, where the total must be chosen.
constexpr double kTrialShare = 0.05;

}  // namespace

bool can_stop_early(const Scene& scene) {
  return scene.state().description.method.integrator == Integrator::path;
}

Passes::Passes(Scene scene, TileLoop loop, const Canvas& canvas, const RenderOptions& options,
               SideFiles& files, Clock::time_point start)
    : scene_(std::move(scene)),
      loop_(std::move(loop)),
      canvas_(canvas),
      options_(options),
      files_(files),
      start_(start) {
  if (is_blurred(scene_)) shutter_.emplace(scene_);
}

void Passes::take_stock() {
  std::erase_if(open_, [&](int tile) { return sums_.is_finished(tile); });
  reached_ = sums_.total;
  for (const int tile : open_) reached_ = std::min(reached_, sums_.samples[tile]);
}

double Passes::work_until(int end) const {
  double work = 0;
  for (const int tile : open_) work += std::max(end - sums_.samples[tile], 0);
  return work;
}

Seconds Passes::time_left() const {
  return Seconds(options_.time_limit > 0 ? options_.time_limit : INFINITY) -
         Seconds(Clock::now() - start_);
}

int Passes::samples_in(Seconds time) const {
  const double samples = time / (pace_ * static_cast<double>(open_.size()));
  return samples > 0 ? static_cast<int>(std::min<double>(samples, sums_.total)) : 0;
}

int Passes::end_of_next_pass() const {
  if (shutter_ || last_length_ == 0) return reached_ + 1;
  // Half of the time left, as the pace is an estimate.
  const Seconds time = std::min({kLongestPass, files_.shortest_interval(), time_left() / 2});
  return std::min(reached_ + std::clamp(samples_in(time), 1, 4 * last_length_), sums_.total);
}

void Passes::run_pass(int end, const Report& report) {
  const Clock::time_point start = Clock::now();
  const double work = work_until(end);
  if (shutter_) loop_ = loop_.with(shutter_->at(shutter_share(reached_)));
  loop_.advance(canvas_, report, open_, sums_, end);
  pace_ = (Clock::now() - start) / work;
  last_length_ = end - reached_;
  take_stock();
}

void Passes::use_total(int total) {
  scene_ = scene_.with("/image/samples", total);
  loop_ = loop_.with(scene_);
  if (shutter_) shutter_.emplace(scene_);
}

void Passes::fit_total_to_time() {
  const int total = std::max(samples_in(time_left()), kFewestSamples);
  if (reached_ + total >= sums_.total) return;
  use_total(total);
  sums_.total = total;
  std::ranges::fill(sums_.samples, 0);
  open_all(0);
}

void Passes::open_all(int first_tile) {
  open_.resize(canvas_.tile_count() - first_tile);
  std::iota(open_.begin(), open_.end(), first_tile);
  take_stock();
}

void Passes::resume(Accumulation recalled) {
  sums_ = std::move(recalled);
  if (sums_.total != scene_.samples()) use_total(sums_.total);
  std::vector<int> begun;
  for (int tile = 0; tile < canvas_.tile_count(); ++tile) {
    if (sums_.samples[tile] > 0) begun.push_back(tile);
  }
  loop_.advance(canvas_, {}, begun, sums_, 0);
  notify(options_, fmt::format("resuming from {} at {} of {} samples", options_.checkpoint.string(),
                               std::ranges::max(sums_.samples), sums_.total));
}

int Passes::finish(std::optional<Accumulation> recalled, int first_tile, const Report& report) {
  const bool limited = options_.time_limit > 0;
  bool on_trial = limited && !can_stop_early(scene_) && !recalled;
  if (recalled) {
    resume(std::move(*recalled));
  } else {
    sums_ = Accumulation(canvas_.tile_count(), scene_.samples());
  }
  open_all(first_tile);
  // A pass that was interrupted has left some tiles ahead.
  const int earliest_stop = std::max(kFewestSamples, std::ranges::max(sums_.samples));
  double all_work = work_until(sums_.total);
  try {
    while (!open_.empty()) {
      const int end = end_of_next_pass();
      const double left = work_until(sums_.total);
      const double work = work_until(end);
      run_pass(end, [&](double share) {
        if (!report) return;
        const double by_time = limited ? 1 - time_left().count() / options_.time_limit : 0;
        report(std::max(on_trial ? 0 : 1 - (left - share * work) / all_work, by_time));
      });
      if (open_.empty()) break;
      if (can_stop_early(scene_) && reached_ >= earliest_stop && samples_in(time_left()) == 0)
        return reached_;
      if (!on_trial) {
        files_.write_if_due(sums_, reached_);
      } else if (time_left().count() < (1 - kTrialShare) * options_.time_limit) {
        on_trial = false;
        fit_total_to_time();
        all_work = work_until(sums_.total);
      }
    }
  } catch (...) {
    if (!on_trial) files_.write_checkpoint(sums_, reached_);
    throw;
  }
  return sums_.total;
}

}  // namespace raylane
