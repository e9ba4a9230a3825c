// Lights what a tile's camera rays see, for `direct` and `path`, and hands the colours to the film.
#pragma once

#include "simd/path/bounces.h"
#include "simd/shade/camera.h"
#include "simd/shade/film.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct LightingScratch {
  PerPacket<Float3> light, media;
  BounceScratch bounces;
};

/// Samples whose paths go on wait until a wave is full, so that their rays are traced together.
class TileLighting {
 public:
  HWY_INLINE TileLighting(const Frame& frame, const TileCamera& camera, Sight& sight, Film& film,
                          LightingScratch& scratch, Tools& tools)
      : frame_(frame),
        camera_(camera),
        sight_(sight),
        film_(film),
        room_(scratch),
        tools_(tools),
        bounces_(frame, scratch.bounces, tools),
        forks_(frame.integrator == Integrator::path || frame.has(Channel::finish)
                   ? std::min(frame.branches, kWaveStreams)
                   : 0) {}

  /// Call flush before the packets change.
  void add(int sample, PacketList packets) {
    PerPacket<uint16_t> room;
    const bool absorbs = frame_.has(Channel::absorption);
    const Vertices vertices{sight_.directions.data(), absorbs ? room_.media.data() : nullptr,
                            sight_.surfaces, keep_open_hits(packets, room), 0};
    light_vertices(vertices, sample);
    add_sources(packets);
    if (forks_ == 0) {
      for (const int packet : packets) film_.add_color(packet, sample, tamed(room_.light[packet]));
      return;
    }
    if (bounces_.stream_count() == 0) first_waiting_ = sample;
    for (int fork = 0; fork < forks_; ++fork) {
      if (frame_.branches > 1)
        camera_.throw_dice(sample * forks_ + fork, frame_.samples * forks_, vertices.packets);
      bounces_.start(vertices, sight_.reach.data(), sight_.dice, packets, room_.light);
    }
    if (bounces_.stream_count() + forks_ > kWaveStreams) flush(packets);
  }

  void flush(PacketList packets) {
    const int streams = bounces_.stream_count();
    bounces_.finish();
    const auto& results = room_.bounces.results;
    for (int first = 0; first < streams; first += forks_) {
      for (const int packet : packets) {
        Float3 sum = results[first][packet];
        for (int fork = 1; fork < forks_; ++fork) sum = sum + results[first + fork][packet];
        film_.add_color(packet, first_waiting_ + first / forks_,
                        tamed(sum * (1 / static_cast<float>(forks_))));
      }
    }
  }

 private:
  /// Products of the brightest colours overflow. The picture stays finite all the same.
  static HWY_INLINE Float3 tamed(const Float3& color) {
    constexpr float kBrightest = 1e36F;
    const auto tame = [](Float x) HWY_ATTR { return select(x < kBrightest, x, kBrightest); };
    return {tame(color.x), tame(color.y), tame(color.z)};
  }

  /// Lists the packets with a hit. A pixel that is done loses its normal, so it sends out no rays.
  PacketList keep_open_hits(PacketList packets, PerPacket<uint16_t>& room) {
    size_t count = 0;
    for (const uint16_t packet : packets) {
      const Mask lanes = (sight_.hits.thing[packet] < kNothing) & film_.is_open(packet);
      Float3& normal = sight_.surfaces.normal[packet];
      if (!all(lanes)) normal = select(lanes, normal, broadcast({}));
      if (frame_.has(Channel::absorption))
        room_.media[packet] = Bounces::medium_before(sight_.surfaces, packet, broadcast({}));
      room[count] = packet;
      count += any(lanes) ? 1 : 0;
    }
    return {room.data(), count};
  }

  void light_vertices(const Vertices& vertices, int sample) {
    if (frame_.integrator == Integrator::path && frame_.bounces == 0) {
      for (const int packet : vertices.packets) room_.light[packet] = broadcast({});
      return;
    }
    Illuminator illuminator(frame_, vertices, room_.bounces.lighting, tools_);
    illuminator.set_steady(room_.light);
    const int branches = frame_.branches;
    for (int branch = 0; branch < branches; ++branch) {
      camera_.throw_dice(sample * branches + branch, frame_.samples * branches, vertices.packets);
      illuminator.add_sampled(sight_.dice.data(), 1 / static_cast<float>(branches), room_.light);
    }
  }

  /// What the camera sees with no bounce: glowing surfaces, and the background.
  void add_sources(PacketList packets) {
    for (const int packet : packets) {
      Float3 light = room_.light[packet];
      if (frame_.has(Channel::emission)) light = light + sight_.surfaces[Channel::emission][packet];
      if (frame_.has(Channel::absorption))
        light =
            light * transmittance(room_.media[packet], sight_.reach[packet], *frame_.view.world);
      const Mask missed = equal(sight_.hits.thing[packet], kNothing);
      if (any(missed)) {
        light =
            select(missed,
                   frame_.background ? broadcast(*frame_.background)
                                     : radiance_from(frame_.environment, sight_.directions[packet]),
                   light);
      }
      room_.light[packet] = light;
    }
  }

  const Frame& frame_;
  const TileCamera& camera_;
  Sight& sight_;
  Film& film_;
  LightingScratch& room_;
  Tools& tools_;
  Bounces bounces_;
  int forks_;  ///< paths that go on from each camera ray
  int first_waiting_ = 0;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
