// A stream of paths on their way, and how those that hit something are sorted into new streams.
#pragma once

#include <numeric>

#include "simd/sample/dice.h"
#include "simd/trace/scattered.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// What a path carries from one bounce to the next.
struct Cargo {
  Float3 throughput;  ///< the share of the light found from here on that reaches the camera
  Float travelled;    ///< from the camera to the ray's origin
  Float density;      ///< with which the ray's direction was chosen
  Int result;         ///< which ray of the wave's results it adds to
};

/// A lane that holds no path has a stopped ray.
struct Paths {
  PerPacket<Float3> origins, directions;
  PerPacket<Float> tolerances, reach;
  Hits hits;
  PerPacket<Cargo> cargo;
  PerPacket<Dice> dice;
  // Only where some material is glossy or absorbs:
  PerPacket<Float3> media;     ///< the extinction along the ray
  PerPacket<Float> roughness;  ///< of the last surface
  PerPacket<Float> indices;    ///< of refraction along the ray; 0 until the path has been refracted
  PerPacket<uint16_t> live;
  size_t live_count;

  HWY_INLINE PacketList packets() const { return {live.data(), live_count}; }
  HWY_INLINE FreeRays rays(const PerPacket<Float>& zeros) {
    return {
        {origins.data()}, {tolerances.data()}, {directions.data()}, {zeros.data()}, reach.data()};
  }
};

using Wave = std::array<Paths, kWaveStreams>;

/// The paths of a wave that hit something, ordered by what they hit. Streams that are cut from it
/// have full packets, and few patches.
class HitOrder {
 public:
  HWY_INLINE void clear() { count_ = 0; }
  HWY_INLINE int stream_count() const { return (count_ + kStreamRays - 1) / kStreamRays; }

  void add(const World& world, const Paths& paths, int stream) {
    const Int first_object = static_cast<int32_t>(world.planes.size());
    for (const int packet : paths.packets()) {
      const Int thing = paths.hits.thing[packet];
      const Int cell = select(thing < first_object, 0, paths.hits.cell[packet]);
      const Int ray = hn::Iota(IntTag{}, stream * kStreamRays + packet * kLanes);
      count_ +=
          compress((thing * 40503 + cell) * (1 << 16) + ray, thing < kNothing, &entries_[count_]);
    }
  }

  void sort() {
    sort_by_byte(16, entries_, spare_);
    sort_by_byte(24, spare_, entries_);
  }

  HWY_NOINLINE void fill(const Wave& wave, int stream, bool glossy, Paths& to) const {
    const int count = std::min(count_ - stream * kStreamRays, kStreamRays);
    to.live_count = (count + kLanes - 1) / kLanes;
    std::iota(to.live.begin(), to.live.begin() + to.live_count, uint16_t{0});
    // The last packet is filled up with copies, which keeps every lane finite.
    for (int place = 0; place < static_cast<int>(to.live_count) * kLanes; ++place) {
      const unsigned name = entries_[stream * kStreamRays + std::min(place, count - 1)] & 0xffff;
      const Paths& from = wave[name / kStreamRays];
      const unsigned ray = name % kStreamRays;
      copy_ray(from.origins, ray, to.origins, place);
      copy_ray(from.directions, ray, to.directions, place);
      copy_ray(from.tolerances, ray, to.tolerances, place);
      copy_ray(from.reach, ray, to.reach, place);
      copy_ray(from.hits.thing, ray, to.hits.thing, place);
      copy_ray(from.hits.cell, ray, to.hits.cell, place);
      copy_ray(from.cargo, ray, to.cargo, place);
      copy_ray(from.dice, ray, to.dice, place);
      if (!glossy) continue;
      copy_ray(from.media, ray, to.media, place);
      copy_ray(from.indices, ray, to.indices, place);
      copy_ray(from.roughness, ray, to.roughness, place);
    }
    Int& last = to.hits.thing[to.live_count - 1];
    last = select(first_lanes((count - 1) % kLanes + 1), last, kNothing);
  }

 private:
  /// Each has a hash of the cell in its upper half, and the ray in its lower.
  using Entries = std::array<int32_t, kWaveRays + kLanes>;
  static_assert(kWaveRays <= 1 << 16);

  HWY_INLINE void sort_by_byte(int shift, const Entries& from, Entries& to) const {
    std::array<uint16_t, 256> places{};
    for (int i = 0; i < count_; ++i) ++places[from[i] >> shift & 255];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), uint16_t{0});
    for (int i = 0; i < count_; ++i) to[places[from[i] >> shift & 255]++] = from[i];
  }

  Entries entries_, spare_;
  int count_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
