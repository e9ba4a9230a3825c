// Takes one tile from the camera to finished pixels, stage by stage, without leaving the cache.
#pragma once

#include <chrono>

#include "simd/shade/film.h"
#include "simd/shade/integrators.h"
#include "simd/shade/labels.h"
#include "simd/shade/light.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// All the memory that one thread renders with.
struct Workspace {
  PerPacket<Float3> directions;
  PerPacket<Float> starts, reach;
  Hits hits;
  Surfaces surfaces;
  ShadowScratch shadows;
  PerPacket<Float3> colors, color_sums, albedo_sums;
  Patch patch;
  TraceScratch tracing;
  Registers<Dual> duals;
  Labels labels;
  Tally unread_tally;  ///< the `steps` integrator counts even when nobody asks for statistics
  ConeScratch cones;
};

class TileRenderer {
 public:
  HWY_INLINE TileRenderer(const Frame& frame, const Tile& tile, Workspace& work, Tally* tally)
      : frame_(frame), tile_(tile), work_(work), tally_(tally) {
    work.tracing.march.counter.tally =
        frame.integrator == Integrator::steps && tally == nullptr ? &work.unread_tally : tally;
    if (tally != nullptr) stage_start_ = std::chrono::steady_clock::now();
    if (tile.width == kTileWidth && tile.height == kTileHeight) return;
    size_t count = 0;
    for (const uint16_t packet : kAllPackets) {
      const int ray = packet * kLanes;
      inside_[count] = packet;
      count += static_cast<int>(kLayout.x[ray]) < tile.width &&
                       static_cast<int>(kLayout.y[ray]) < tile.height
                   ? 1
                   : 0;
    }
    packets_ = {inside_.data(), count};
  }

  void render() {
    if (!frame_.view.world->tree.empty())
      near_objects_ =
          start_camera_rays(frame_.clearances, tile_, packets_, work_.starts, near_room_);
    const bool wants_samples = wants(TileLayer::color) || wants(TileLayer::albedo);
    if (wants_samples) render_samples();
    const bool wants_labels = wants(TileLayer::uv) || wants(TileLayer::id);
    if (!wants_labels && !wants(TileLayer::depth) && !wants(TileLayer::normal) &&
        !wants(TileLayer::z) && !wants(TileLayer::position))
      return;
    // An average of depths or ids would belong to no surface, so they come from the centre.
    if (!wants_samples || frame_.samples > 1) find_surfaces({0.5F, 0.5F}, false);
    write_geometry();
    if (wants_labels) write_labels();
    finish(Stage::film);
  }

 private:
  HWY_INLINE const TileOutput& output(TileLayer layer) const {
    return tile_.outputs[static_cast<size_t>(layer)];
  }
  HWY_INLINE bool wants(TileLayer layer) const { return output(layer).pixels != nullptr; }

  template <class T> HWY_INLINE void write(TileLayer layer, const PerPacket<T>& values) const {
    if (wants(layer)) write_pixels(values, output(layer), tile_.height);
  }

  void render_samples() {
    const bool painted = wants(TileLayer::albedo) || frame_.integrator == Integrator::direct ||
                         frame_.integrator == Integrator::albedo;
    for (int sample = 0; sample < frame_.samples; ++sample) {
      find_surfaces(sample_position(sample, frame_.samples), painted);
      if (wants(TileLayer::color)) {
        shade();
        finish(Stage::light);
        if (frame_.samples > 1) accumulate(work_.color_sums, work_.colors, sample);
      }
      if (wants(TileLayer::albedo))
        accumulate(work_.albedo_sums, work_.surfaces[Channel::albedo], sample);
      finish(Stage::film);
    }
    write(TileLayer::color, frame_.samples > 1 ? work_.color_sums : work_.colors);
    write(TileLayer::albedo, work_.albedo_sums);
    finish(Stage::film);
  }

  HWY_INLINE CameraRays camera_rays() const {
    return {{broadcast({})},
            {0.0F},
            {work_.directions.data()},
            {work_.starts.data()},
            work_.reach.data()};
  }

  void cast_camera_rays(SubPixel offset) {
    const Pinhole camera = frame_.camera;
    const auto left = static_cast<float>(tile_.x);
    const auto top = static_cast<float>(tile_.y);
    Workspace& work = work_;
    for (const int packet : packets_) {
      // Whole numbers add exactly, so the position does not depend on where the tile begins.
      const Float x = load(&kLayout.x[packet * kLanes]) + left;
      const Float y = load(&kLayout.y[packet * kLanes]) + top;
      work.directions[packet] = camera.direction(x + offset.x, y + offset.y);
      work.reach[packet] = kFar;
    }
  }

  void find_surfaces(SubPixel offset, bool painted) {
    cast_camera_rays(offset);
    if (frame_.integrator == Integrator::steps) work_.tracing.march.counter.steps.fill(0.0F);
    finish(Stage::camera);
    trace_nearest(frame_.view, camera_rays(), packets_, near_objects_, work_.hits, work_.tracing);
    if (tally_ != nullptr) tally_->rays += static_cast<uint64_t>(tile_.width) * tile_.height;
    finish(Stage::trace);
    const Footprints footprints{work_.directions.data(), work_.reach.data(), 0,
                                length(frame_.camera.down) * sample_width(frame_.samples)};
    for (Patches patches(*frame_.view.world, work_.hits, packets_); patches.next(work_.patch);) {
      find_surface(frame_.view, work_.patch, camera_rays(), work_.surfaces, work_.duals);
      if (painted) {
        paint(frame_, work_.patch, footprints, {Channel::albedo}, work_.surfaces,
              work_.tracing.march.registers, work_.duals);
      }
    }
    finish(Stage::surface);
  }

  void shade() {
    if (frame_.integrator != Integrator::direct && frame_.integrator != Integrator::steps) {
      for (const int packet : packets_)
        work_.colors[packet] =
            unlit_color(frame_, camera_rays(), work_.hits, work_.surfaces, packet);
      return;
    }
    shade_direct(frame_, work_.hits, work_.surfaces, packets_, work_.shadows, work_.tracing,
                 work_.colors);
    if (frame_.integrator == Integrator::steps) {
      for (const int packet : packets_)
        work_.colors[packet] = heat(work_.tracing.march.counter.steps[packet] / frame_.range);
    }
  }

  /// A running mean: unlike a sum, it keeps a constant exactly at any number of samples.
  void accumulate(PerPacket<Float3>& means, const PerPacket<Float3>& values, int sample) const {
    const Float share = 1.0F / static_cast<float>(sample + 1);
    for (const int packet : packets_)
      means[packet] = sample == 0 ? values[packet] : lerp(means[packet], values[packet], share);
  }

  /// Writes what `value(packet)` gives for each hit, by way of `room`.
  template <class T, class Value>
  HWY_INLINE void write_hits(TileLayer layer, PerPacket<T>& room, const T& on_miss,
                             const Value& value) const {
    if (!wants(layer)) return;
    for (const int packet : packets_)
      room[packet] = select(equal(work_.hits.thing[packet], kNothing), on_miss, value(packet));
    write(layer, room);
  }

  HWY_NOINLINE void write_geometry() {
    const auto unit = static_cast<float>(frame_.view.world->unit);
    const Float3 eye = broadcast(convert<float>(frame_.view.eye) * unit);
    const Float3 forward = broadcast(frame_.camera.forward);
    const auto& directions = work_.directions;
    const auto depth = [&](int packet) HWY_ATTR { return work_.reach[packet] * unit; };
    // The tolerances and the colours have done their work, so they serve as room.
    PerPacket<Float>& lengths = work_.surfaces.tolerance;
    write_hits(TileLayer::depth, lengths, Float(kInfinity), depth);
    write_hits(TileLayer::z, lengths, Float(kInfinity), [&](int packet) HWY_ATTR {
      return depth(packet) * dot(directions[packet], forward);
    });
    write_hits(TileLayer::position, work_.colors, broadcast({}), [&](int packet) HWY_ATTR {
      return mul_add(directions[packet], depth(packet), eye);
    });
    write(TileLayer::normal, work_.surfaces.normal);
  }

  HWY_NOINLINE void write_labels() {
    for (Patches patches(*frame_.view.world, work_.hits, packets_); patches.next(work_.patch);) {
      label(frame_, work_.patch, work_.surfaces, work_.labels, work_.tracing.march.registers,
            work_.duals);
    }
    write(TileLayer::uv, work_.labels.uv);
    write(TileLayer::id, work_.labels.id);
  }

  /// Between stages: fetches a part of the output's memory, and books the time.
  HWY_INLINE void finish(Stage stage) {
    constexpr int kRowsPerStage = kTileHeight / (kStageCount - 1);
    const int first_row = static_cast<int>(stage) * kRowsPerStage;
    if (wants(TileLayer::color) && !output(TileLayer::color).bypass_cache)
      prefetch_rows(output(TileLayer::color), first_row,
                    std::min(first_row + kRowsPerStage, tile_.height));

    if (tally_ == nullptr) return;
    const auto start = std::exchange(stage_start_, std::chrono::steady_clock::now());
    tally_->seconds[static_cast<size_t>(stage)] +=
        std::chrono::duration<double>(stage_start_ - start).count();
  }

  const Frame& frame_;
  const Tile& tile_;
  Workspace& work_;
  Tally* tally_;
  std::chrono::steady_clock::time_point stage_start_;
  PerPacket<uint16_t> inside_, near_room_;
  PacketList packets_ = kAllPackets;
  PacketList near_objects_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
