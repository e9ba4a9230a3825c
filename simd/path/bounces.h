// Follows a wave of paths from the camera's hits to their ends, one bounce of all at a time:
//
//   scatter → trace → gather the sky and the lamps → sort the hits → surface → light → scatter ...
//
// `path` follows every lobe. `direct` follows only the glossy ones, for reflections and glass.
#pragma once

#include "simd/light/illuminator.h"
#include "simd/path/paths.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

struct BounceScratch {
  std::array<Wave, 2> waves;
  Paths sorted;
  HitOrder order;
  Surfaces surfaces;
  PerPacket<Float3> light;
  PerPacket<Float> zeros, lengths;
  PerPacket<Roll> rolls, fates;
  PerPacket<Bounce> bounces;
  std::array<PerPacket<Float3>, kWaveStreams> results;
  LightScratch lighting;
};

class Bounces {
 public:
  HWY_INLINE Bounces(const Frame& frame, BounceScratch& scratch, Tools& tools)
      : frame_(frame),
        view_(frame.view.for_bounces()),
        room_(scratch),
        tools_(tools),
        all_lobes_(frame.integrator == Integrator::path),
        absorbs_(frame.has(Channel::absorption)) {}

  HWY_INLINE int stream_count() const { return stream_count_; }

  /// Adds a stream of paths that have come from the camera to these vertices, and have found
  /// `light` there. An Illuminator must have been made for the vertices just before.
  void start(const Vertices& vertices, const Float* distances, const PerPacket<Dice>& dice,
             PacketList all_packets, const PerPacket<Float3>& light) {
    const int stream = stream_count_++;
    for (const int packet : all_packets) room_.results[stream][packet] = light[packet];
    Paths& paths = room_.waves[0][stream];
    for (const int packet : vertices.packets) {
      paths.cargo[packet] = {
          absorbs_ ? transmittance(vertices.media[packet], distances[packet], *view_.world)
                   : broadcast({1, 1, 1}),
          distances[packet], kCertain, hn::Iota(IntTag{}, stream * kStreamRays + packet * kLanes)};
      paths.dice[packet] = dice[packet];
    }
    scatter(vertices, paths, paths);
  }

  /// Ends every path. Each stream's light is then in the scratch's `results`.
  void finish() {
    room_.zeros.fill(0.0F);
    for (int depth = 1; stream_count_ > 0; ++depth) {
      const std::span wave = std::span(room_.waves[(depth - 1) % 2]).first(stream_count_);
      // The last ray of `path` looks only for light. That of `direct` shows the sky, not a black
      // hole.
      const bool goes_on = all_lobes_ ? depth < frame_.bounces || frame_.has(Channel::emission)
                                      : depth <= frame_.bounces;
      if (goes_on || (all_lobes_ && has_balls())) {
        trace<Goal::nearest_hit>(wave);
      } else if (all_lobes_) {
        trace<Goal::any_hit>(wave);
      }
      room_.order.clear();
      for (int stream = 0; stream < stream_count_; ++stream) {
        gather_sources(wave[stream], depth, stream);
        if (goes_on) room_.order.add(*view_.world, wave[stream], stream);
      }
      room_.order.sort();
      stream_count_ = room_.order.stream_count();
      for (int stream = 0; stream < stream_count_; ++stream) {
        room_.order.fill(room_.waves[(depth - 1) % 2], stream,
                         frame_.has(Channel::finish) || absorbs_, room_.sorted);
        shade(room_.sorted, depth, room_.waves[depth % 2][stream]);
      }
    }
  }

  /// Within a solid, a ray is in the medium of the surface that it meets.
  static HWY_INLINE Float3 medium_before(const Surfaces& surfaces, int packet,
                                         const Float3& otherwise) {
    return select((surfaces.side[packet] < 0.0F) & (surfaces[Channel::glass][packet].x > 0.0F),
                  surfaces[Channel::absorption][packet], otherwise);
  }

 private:
  /// Below this throughput, Russian roulette may end a path.
  static constexpr float kFaint = 0.25F;
  /// Below this one, `direct` drops a reflection.
  static constexpr float kInvisible = 1e-3F;
  /// From this depth on, even a path that loses nothing runs a risk.
  static constexpr int kOld = 32;

  HWY_INLINE bool has_balls() const {
    return std::ranges::any_of(
        frame_.lights, [](const Light& light) { return !light.distant && light.radius > 0; });
  }

  template <Goal kGoal> HWY_NOINLINE void trace(std::span<Paths> wave) {
    const bool has_objects = !view_.world->tree.empty();
    ScatteredRays<kGoal> scattered(view_, tools_.tracing.scattered, tools_.tracing.march);
    for (Paths& paths : wave) {
      for (const int packet : paths.packets()) paths.hits.thing[packet] = kNothing;
      count_rays(tools_.tracing, paths.reach.data(), paths.packets());
      trace_planes<kGoal>(view_, paths.rays(room_.zeros), paths.packets(), &paths.hits);
      if (has_objects) scattered.add(paths.rays(room_.zeros), paths.packets(), &paths.hits);
    }
    if (has_objects) scattered.trace();
  }

  /// The environment, for rays that escape, and the lamps that rays pass through.
  void gather_sources(const Paths& paths, int depth, int stream) {
    const auto unit = static_cast<float>(view_.world->unit);
    for (const int packet : paths.packets()) {
      const Float3 direction = paths.directions[packet];
      const Float reach = paths.reach[packet];
      const Cargo& cargo = paths.cargo[packet];
      const auto through_medium = [&](const Float3& radiance, Float distance) HWY_ATTR {
        return absorbs_ ? radiance * transmittance(paths.media[packet], distance, *view_.world)
                        : radiance;
      };
      const Mask escapes = equal(reach, kFar);
      Float3 light = broadcast({});
      if (any(escapes)) {
        light = select(
            escapes,
            through_medium(gather_environment(frame_.environment, direction, cargo.density), kFar),
            light);
      }
      for (const Light& source : frame_.lights) {
        if (source.radius == 0) continue;
        const Lamp lamp(source, unit, paths.origins[packet]);
        if (!any(lamp.covers(direction))) continue;
        const Arrival arrival = lamp.along(direction);
        const Float3 radiance = arrival.strength * (arrival.density * kHalfTurn *
                                                    share_against(cargo.density, arrival.density));
        light = select(lamp.covers(direction) & (arrival.distance <= reach),
                       light + through_medium(radiance, arrival.distance), light);
      }
      if (depth == 1) {  // no path has moved from its place yet
        Float3& result = room_.results[stream][packet];
        result = select(reach > 0.0F, result + reaching_camera(cargo, light, depth), result);
      } else {
        deposit(cargo, reach > 0.0F, light, depth);
      }
    }
  }

  HWY_NOINLINE void shade(Paths& paths, int depth, Paths& next) {
    const PacketList packets = paths.packets();
    Surfaces& surfaces = room_.surfaces;
    for (const int packet : packets)
      room_.lengths[packet] = paths.cargo[packet].travelled + paths.reach[packet];
    describe_hits(frame_, view_, paths.rays(room_.zeros), paths.hits, packets,
                  camera_footprints(frame_, paths.directions.data(), room_.lengths.data()),
                  frame_.channels, surfaces, tools_);
    for (const int packet : packets) {
      Cargo& cargo = paths.cargo[packet];
      cargo.travelled = room_.lengths[packet];
      if (absorbs_) {
        paths.media[packet] = medium_before(surfaces, packet, paths.media[packet]);
        cargo.throughput = cargo.throughput *
                           transmittance(paths.media[packet], paths.reach[packet], *view_.world);
      }
      if (frame_.has(Channel::emission)) gather_emission(paths, packet, depth);
    }
    next.live_count = 0;
    if (all_lobes_ && depth == frame_.bounces) return;

    // In `direct` a rough reflection sees no sharp ones, whose highlights would make it sparkle.
    const Vertices vertices{
        paths.directions.data(),
        absorbs_ ? paths.media.data() : nullptr,
        surfaces,
        packets,
        depth,
        all_lobes_ ? nullptr : paths.roughness.data(),
        frame_.has(Channel::finish) && frame_.has(Channel::glass) ? paths.indices.data() : nullptr};
    Illuminator illuminator(frame_, vertices, room_.lighting, tools_);
    illuminator.set_steady(room_.light);
    illuminator.add_sampled(paths.dice.data(), 1, room_.light);
    for (const int packet : packets)
      deposit(paths.cargo[packet], paths.hits.thing[packet] < kNothing, room_.light[packet],
              depth + 1);
    scatter(vertices, paths, next);
  }

  HWY_INLINE void gather_emission(const Paths& paths, int packet, int depth) {
    Float3 light = room_.surfaces[Channel::emission][packet];
    const Mask glows = largest(light) > 0.0F;
    if (!any(glows)) return;
    if (!frame_.emitters.boxes.empty()) {
      light =
          light * share_against(paths.cargo[packet].density,
                                emitter_density(frame_.emitters, paths.hits.thing[packet],
                                                paths.origins[packet], paths.directions[packet]));
    }
    deposit(paths.cargo[packet], glows, light, depth);
  }

  /// For light that bounces `bounces` times on its way. Only indirect light is clamped.
  HWY_INLINE Float3 reaching_camera(const Cargo& cargo, const Float3& light, int bounces) const {
    const Float3 value = cargo.throughput * light;
    if (bounces < 2 || frame_.clamp == 0) return value;
    return value * (frame_.clamp / max(largest(value), frame_.clamp));
  }

  HWY_INLINE void deposit(const Cargo& cargo, Mask lanes, const Float3& light, int bounces) {
    const Float3 value = reaching_camera(cargo, light, bounces);
    const auto results = to_array(cargo.result);
    for_lanes(lanes & (largest(value) > 0.0F), [&](int lane) HWY_ATTR {
      for (int channel = 0; channel < 3; ++channel)
        lane_of<float>(room_.results[0].data(), results[lane], channel) +=
            lane_of<const float>(&value, lane, channel);
    });
  }

  /// Lists the packets that bounce.
  HWY_NOINLINE PacketList choose_bounces(const Vertices& at, const Dice* dice, bool roulette,
                                         PerPacket<uint16_t>& room) {
    const PerPacket<Bsdf>& bsdfs = room_.lighting.bsdfs;
    size_t count = 0;
    for (const uint16_t packet : at.packets) {
      room[count] = packet;
      count += (all_lobes_ ? frame_.bounces > 0 : bsdfs[packet].glossy) ? 1 : 0;
    }
    const PacketList packets(room.data(), count);
    roll_all(dice, packets, room_.rolls, Use::bounce, at.depth);
    if (roulette || frame_.has(Channel::finish))
      roll_all(dice, packets, room_.fates, Use::fate, at.depth);
    for (const int packet : packets) {
      const Bsdf& bsdf = bsdfs[packet];
      room_.bounces[packet] = bsdf.glossy ? bsdf.bounce(-at.directions[packet], room_.rolls[packet],
                                                        room_.fates[packet].x, all_lobes_)
                                          : bsdf.bounce_matte(room_.rolls[packet]);
    }
    return packets;
  }

  /// Takes the cargo and the dice of `paths`, which may be `next` itself.
  void scatter(const Vertices& at, const Paths& paths, Paths& next) {
    const bool roulette = all_lobes_ && at.depth >= 2;
    PerPacket<uint16_t> room;
    const PacketList packets = choose_bounces(at, paths.dice.data(), roulette, room);
    size_t count = 0;
    for (const uint16_t packet : packets) {
      const Bounce& bounce = room_.bounces[packet];
      Cargo cargo = paths.cargo[packet];
      cargo.throughput = cargo.throughput * bounce.weight;
      cargo.density = bounce.density;

      // With a mapped normal, a bounce may point through the surface. A miss has no normal.
      const Float side = select(bounce.refracted, Float(-1.0F), Float(1.0F));
      Mask lives = (dot(bounce.direction, at.surfaces.normal[packet]) * side > 0.0F) &
                   (largest(cargo.throughput) > (all_lobes_ ? 0.0F : kInvisible));
      if (roulette) {
        const Float survival =
            min(largest(cargo.throughput) * (1 / kFaint), at.depth < kOld ? 1.0F : 0.97F);
        lives = lives & (room_.fates[packet].y < survival);
        cargo.throughput = cargo.throughput * (1.0F / max(survival, 1e-30F));
      }
      next.origins[packet] = lifted(at.surfaces, packet, side);
      next.directions[packet] = select(lives, bounce.direction, broadcast({0, 0, 1}));
      next.tolerances[packet] = mul_add(cargo.travelled, view_.spread, frame_.lens.tolerance);
      next.reach[packet] = select(lives, Float(kFar), Float(kStopped));
      next.cargo[packet] = cargo;
      next.dice[packet] = paths.dice[packet];
      if (!all_lobes_) next.roughness[packet] = sqrt(room_.lighting.bsdfs[packet].alpha);
      if (frame_.has(Channel::glass)) {
        const Float beyond = select(at.surfaces.side[packet] < 0.0F, Float(1.0F),
                                    at.surfaces[Channel::glass][packet].y);
        next.indices[packet] = select(bounce.refracted, beyond, at.index(packet));
      }
      if (absorbs_) {
        const Float3 beyond = select(at.surfaces.side[packet] < 0.0F, broadcast({}),
                                     at.surfaces[Channel::absorption][packet]);
        next.media[packet] = select(bounce.refracted, beyond, at.media[packet]);
      }
      next.live[count] = packet;
      count += any(lives) ? 1 : 0;
    }
    next.live_count = count;
  }

  const Frame& frame_;
  const View view_;
  BounceScratch& room_;
  Tools& tools_;
  bool all_lobes_, absorbs_;
  int stream_count_ = 0;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
