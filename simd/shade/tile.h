// Takes one tile from the camera to finished pixels, stage by stage, without leaving the cache.
#pragma once

#include <chrono>

#include "simd/light/plain.h"
#include "simd/shade/integrators.h"
#include "simd/shade/labels.h"
#include "simd/shade/lighting.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// All the memory that one thread renders with.
struct Workspace {
  Sight sight;
  PerPacket<Float3> colors;
  ShadowScratch shadows;
  Tools tools;
  Film film;
  Labels labels;
  Tally unread_tally;  ///< the `steps` integrator counts even when nobody asks for statistics
  ConeScratch cones;
  LightingScratch lighting;
};

class TileRenderer {
 public:
  HWY_INLINE TileRenderer(const Frame& frame, const Tile& tile, Workspace& work, Tally* tally)
      : frame_(frame),
        tile_(tile),
        work_(work),
        sight_(work.sight),
        camera_(frame, tile, work.sight),
        tally_(tally) {
    work.tools.tracing.march.counter.tally =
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
    in_tile_ = {inside_.data(), count};
  }

  void render() {
    set_packets(in_tile_);
    const bool wants_samples = wants(TileLayer::color) || wants(TileLayer::albedo) ||
                               wants(TileLayer::alpha) || wants(TileLayer::variance);
    const bool at_once = frame_.samples == 1 && tile_.progress == nullptr && frame_.is_plain() &&
                         frame_.exposure == 1 && !wants(TileLayer::alpha) &&
                         !wants(TileLayer::variance);
    if (wants_samples) at_once ? render_one_sample() : render_samples();
    const bool wants_labels = wants(TileLayer::uv) || wants(TileLayer::id);
    if (!wants_labels && !wants(TileLayer::depth) && !wants(TileLayer::normal) &&
        !wants(TileLayer::z) && !wants(TileLayer::position))
      return;
    // An average of depths or ids would belong to no surface, so they come from the centre.
    if (!wants_samples || !at_once) {
      set_packets(in_tile_);
      camera_.cast_central(packets_);
      find_surfaces({});
    }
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

  void set_packets(PacketList packets) {
    packets_ = packets;
    if (!frame_.view.world->tree.empty())
      near_objects_ =
          start_camera_rays(frame_.clearances, tile_, packets, sight_.starts, near_room_);
  }

  HWY_INLINE bool is_lit() const {
    return frame_.integrator == Integrator::direct || frame_.integrator == Integrator::path;
  }

  HWY_INLINE ChannelSet channels_to_paint() const {
    if (is_lit()) return frame_.channels;
    return wants(TileLayer::albedo) || frame_.integrator == Integrator::albedo
               ? ChannelSet{Channel::albedo}
               : ChannelSet{};
  }

  /// With nothing to add up, pixels go straight out.
  void render_one_sample() {
    camera_.cast_central(packets_);
    find_surfaces(channels_to_paint());
    if (wants(TileLayer::color)) shade();
    finish(Stage::light);
    write(TileLayer::color, work_.colors);
    write(TileLayer::albedo, sight_.surfaces[Channel::albedo]);
    finish(Stage::film);
  }

  void render_samples() {
    Film& film = work_.film;
    TileProgress* progress = tile_.progress;
    const int end = progress != nullptr ? tile_.end_sample : frame_.samples;
    film.begin(progress, in_tile_);
    for (int sample = progress != nullptr ? tile_.first_sample : 0; sample < end;) {
      set_packets(film.open(sample, frame_.noise_target, in_tile_));
      if (packets_.empty()) break;
      const int round_end = std::min(end, (sample / Film::kRound + 1) * Film::kRound);
      render_round(std::exchange(sample, round_end), round_end);
    }
    if (progress != nullptr) {
      film.save(*progress, in_tile_);
      progress->settled = film.open(end, frame_.noise_target, in_tile_).empty();
    }
    write_film();
    finish(Stage::film);
  }

  void render_round(int first, int end) {
    Film& film = work_.film;
    TileLighting lighting(frame_, camera_, sight_, film, work_.lighting, work_.tools);
    const bool short_formula = !is_lit() || frame_.is_plain();
    const bool wants_color =
        wants(TileLayer::color) || wants(TileLayer::variance) || frame_.noise_target > 0;
    const Float on_miss = frame_.transparent ? 0.0F : 1.0F;
    for (int sample = first; sample < end; ++sample) {
      camera_.cast_sample(sample, packets_);
      find_surfaces(channels_to_paint());
      for (const int packet : packets_) {
        film.add_alpha(packet, sample, select(sight_.hits.thing[packet] < kNothing, 1.0F, on_miss));
        if (wants(TileLayer::albedo))
          film.add_albedo(packet, sample, sight_.surfaces[Channel::albedo][packet]);
      }
      if (wants_color && short_formula) {
        shade();
        for (const int packet : packets_) film.add_color(packet, sample, work_.colors[packet]);
      } else if (wants_color) {
        lighting.add(sample, packets_);
      }
      finish(Stage::light);
    }
    lighting.flush(packets_);
    finish(Stage::light);
  }

  void find_surfaces(ChannelSet channels) {
    Tools& tools = work_.tools;
    if (frame_.integrator == Integrator::steps) tools.tracing.march.counter.steps.fill(0.0F);
    count_rays(tools.tracing, sight_.reach.data(), packets_);
    finish(Stage::camera);
    Footprints footprints =
        camera_footprints(frame_, sight_.directions.data(), sight_.reach.data());
    if (frame_.lens.projection == Projection::perspective) {
      footprints.axis = frame_.camera.forward;
      footprints.evenness = 0;
    }
    camera_.with_rays([&](const auto& rays) HWY_ATTR {
      trace_nearest(frame_.view, rays, packets_, near_objects_, sight_.hits, tools.tracing);
      finish(Stage::trace);
      describe_hits(frame_, frame_.view, rays, sight_.hits, packets_, footprints, channels,
                    sight_.surfaces, tools);
    });
    finish(Stage::surface);
  }

  /// For the integrators that are one short formula.
  void shade() {
    if (!is_lit() && frame_.integrator != Integrator::steps) {
      for (const int packet : packets_) work_.colors[packet] = unlit_color(frame_, sight_, packet);
      return;
    }
    TraceScratch& tracing = work_.tools.tracing;
    shade_plain(frame_, sight_.hits, sight_.surfaces, packets_, work_.shadows, tracing,
                work_.colors);
    if (frame_.integrator == Integrator::steps) {
      for (const int packet : packets_)
        work_.colors[packet] = heat(tracing.march.counter.steps[packet] / frame_.range);
    }
  }

  /// Writes what `value(packet)` gives, by way of `room`.
  template <class T, class Value>
  HWY_INLINE void write_each(TileLayer layer, PerPacket<T>& room, const Value& value) const {
    if (!wants(layer)) return;
    for (const int packet : in_tile_) room[packet] = value(packet);
    write(layer, room);
  }

  HWY_NOINLINE void write_film() {
    const Film& film = work_.film;
    const float exposure = frame_.exposure;
    write_each(TileLayer::color, work_.colors,
               [&](int packet) HWY_ATTR { return film[packet].color * exposure; });
    write_each(TileLayer::albedo, work_.colors,
               [&](int packet) HWY_ATTR { return film[packet].albedo; });
    write_each(TileLayer::variance, work_.colors,
               [&](int packet) HWY_ATTR { return film[packet].variance() * exposure * exposure; });
    write_each(TileLayer::alpha, sight_.reach,
               [&](int packet) HWY_ATTR { return film[packet].alpha; });
  }

  /// The same, for each hit.
  template <class T, class Value>
  HWY_INLINE void write_hits(TileLayer layer, PerPacket<T>& room, const T& on_miss,
                             const Value& value) const {
    write_each(layer, room, [&](int packet) HWY_ATTR {
      return select(equal(sight_.hits.thing[packet], kNothing), on_miss, value(packet));
    });
  }

  HWY_NOINLINE void write_geometry() {
    const auto unit = static_cast<float>(frame_.view.world->unit);
    const Float3 eye = broadcast(convert<float>(frame_.view.eye) * unit);
    const Float3 forward = broadcast(frame_.camera.forward);
    const auto& directions = sight_.directions;
    const auto depth = [&](int packet) HWY_ATTR { return sight_.reach[packet] * unit; };
    // The tolerances and the colours have done their work, so they serve as room.
    PerPacket<Float>& lengths = sight_.surfaces.tolerance;
    write_hits(TileLayer::depth, lengths, Float(kInfinity), depth);
    write_hits(TileLayer::z, lengths, Float(kInfinity), [&](int packet) HWY_ATTR {
      return depth(packet) * dot(directions[packet], forward);
    });
    write_hits(TileLayer::position, work_.colors, broadcast({}), [&](int packet) HWY_ATTR {
      const Float3 origin =
          frame_.lens.has_one_origin() ? eye : mul_add(sight_.origins[packet], unit, eye);
      return mul_add(directions[packet], depth(packet), origin);
    });
    write(TileLayer::normal, sight_.surfaces.normal);
  }

  HWY_NOINLINE void write_labels() {
    for (Patches patches(*frame_.view.world, sight_.hits, packets_);
         patches.next(work_.tools.patch);) {
      label(frame_, work_.tools.patch, sight_.surfaces, work_.labels,
            work_.tools.tracing.march.registers, work_.tools.duals);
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
  Sight& sight_;
  TileCamera camera_;
  Tally* tally_;
  std::chrono::steady_clock::time_point stage_start_;
  PerPacket<uint16_t> inside_, near_room_;
  PacketList in_tile_ = kAllPackets;
  PacketList packets_, near_objects_;  ///< that are being traced
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
