// The light that a stream of surface points reflects back along their rays, straight from its
// sources. `direct` and `path` share it.
#pragma once

#include "simd/light/bsdf.h"
#include "simd/light/emitters.h"
#include "simd/light/environment.h"
#include "simd/light/shadows.h"
#include "simd/shade/describe.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Where the rays of a stream met surfaces, after `depth` bounces.
struct Vertices {
  const Float3* directions;
  const Float3* media;  ///< the extinction on the rays' side; null where nothing absorbs
  const Surfaces& surfaces;
  PacketList packets;
  int depth;
  const Float* least_roughness = nullptr;
  const Float* indices = nullptr;  ///< of refraction, on the rays' side

  HWY_INLINE Float index(int packet) const {
    return indices != nullptr ? indices[packet] : Float(0.0F);
  }
};

struct LightScratch {
  PerPacket<Bsdf> bsdfs;
  PerPacket<Roll> rolls;
  PerPacket<Float3> directions, values;
  ShadowScratch shadows;
  // For rays that look for an emitter.
  PerPacket<Int> targets;
  Hits hits;
  Surfaces surfaces;
};

/// The share of light that comes through a medium.
HWY_INLINE Float3 transmittance(const Float3& extinction, Float distance, const World& world) {
  const Float halvings =
      min(distance * static_cast<float>(world.unit), 1e36F) * -std::numbers::log2e_v<float>;
  return {exponential2(extinction.x * halvings), exponential2(extinction.y * halvings),
          exponential2(extinction.z * halvings)};
}

class Illuminator {
 public:
  Illuminator(const Frame& frame, const Vertices& vertices, LightScratch& scratch, Tools& tools)
      : frame_(frame),
        view_(frame.view.for_shadows(vertices.depth > 0)),
        at_(vertices),
        room_(scratch),
        tools_(tools),
        glossy_(frame.has(Channel::finish)),
        bounces_matte_(frame.integrator == Integrator::path) {
    for (const int packet : at_.packets) describe_bsdf(packet);
  }

  /// Sets `light` to what takes no random numbers.
  void set_steady(PerPacket<Float3>& light) {
    const bool ambient = !bounces_matte_ && frame_.occlusion_range == 0;
    for (const int packet : at_.packets) {
      const Bsdf& bsdf = room_.bsdfs[packet];
      light[packet] =
          ambient ? bsdf.matte * ambient_light(frame_.environment, bsdf.normal) : broadcast({});
    }
    for (const Light& source : frame_.lights) {
      if (source.radius > 0) continue;
      source.distant ? add_parallel(source, light) : add_lamp(source, nullptr, 0, 1, light);
    }
  }

  /// Adds `weight` times one estimate of the rest.
  void add_sampled(const Dice* dice, float weight, PerPacket<Float3>& light) {
    for (size_t number = 0; number < frame_.lights.size(); ++number) {
      if (frame_.lights[number].radius > 0)
        add_lamp(frame_.lights[number], dice, number, weight, light);
    }
    const bool occluded = frame_.occlusion_range > 0;
    if (frame_.environment.importance.row_sums != nullptr &&
        (bounces_matte_ || occluded || glossy_))
      add_bright_environment(dice, weight, light);
    if (occluded) add_unoccluded_environment(dice, weight, light);
    if (!frame_.emitters.boxes.empty()) add_emitter(dice, weight, light);
  }

 private:
  /// How the matte lobe takes light from a source.
  enum class Matte : uint8_t { all, shared_with_bounces, none };

  HWY_INLINE void describe_bsdf(int packet) {
    const Surfaces& surfaces = at_.surfaces;
    Bsdf& bsdf = room_.bsdfs[packet];
    bsdf.normal = surfaces.normal[packet];
    if (frame_.has(Channel::normal)) {
      // A map may turn a normal away from the viewer, who could then see nothing of it.
      const Float3 mapped = surfaces[Channel::normal][packet];
      bsdf.normal = select(dot(mapped, at_.directions[packet]) < 0.0F, mapped, bsdf.normal);
    }
    bsdf.matte = surfaces[Channel::albedo][packet];
    // A surface that gave back more than it got would make a room infinitely bright.
    if (bounces_matte_) bsdf.matte = min(bsdf.matte, broadcast({1, 1, 1}));
    bsdf.glossy = false;
    if (!glossy_) return;
    Float3 finish = surfaces[Channel::finish][packet];
    if (!any(finish.z > 0.0F)) return;
    if (at_.least_roughness != nullptr) finish.x = max(finish.x, at_.least_roughness[packet]);
    const bool glassy = frame_.has(Channel::glass);
    bsdf.coat(
        -at_.directions[packet], finish,
        glassy ? surfaces[Channel::glass][packet] : broadcast(Material{}.plain[Channel::glass]),
        glassy ? surfaces.side[packet] < 0.0F : first_lanes(0), at_.index(packet));
  }

  /// What the viewer gets of an arrival that nothing blocks.
  HWY_INLINE Float3 reflect(int packet, const Arrival& arrival, Matte matte) const {
    const Bsdf& bsdf = room_.bsdfs[packet];
    const Float cosine = max(dot(bsdf.normal, arrival.direction), 0.0F);
    Float share = matte == Matte::none ? 0.0F : cosine;
    if (matte == Matte::shared_with_bounces)
      share = share * share_against(arrival.density, cosine * (1 / kHalfTurn));
    Float3 value = bsdf.matte * share;
    if (bsdf.glossy) {
      const Highlight highlight = bsdf.highlight(-at_.directions[packet], arrival.direction);
      value = mul_add(highlight.value, share_against(arrival.density, highlight.density), value);
    }
    return value * arrival.strength;
  }

  /// Sets up a ray for each lane where aim(packet, origin) offers something: the strength of the
  /// Arrival that it returns. Lists the packets that have any.
  template <class Aim> HWY_INLINE PacketList cast(const Aim& aim) {
    ShadowScratch& shadows = room_.shadows;
    size_t count = 0;
    for (const uint16_t packet : at_.packets) {
      const Float3 origin = lifted(at_.surfaces, packet);
      const Arrival offer = aim(packet, origin);
      const Mask worthwhile = (largest(offer.strength) > 0.0F) &
                              (dot(at_.surfaces.normal[packet], offer.direction) > 0.0F);
      shadows.origins[packet] = origin;
      shadows.starts[packet] = 0.0F;
      shadows.reach[packet] = select(worthwhile, offer.distance, kStopped);
      room_.directions[packet] = select(worthwhile, offer.direction, broadcast({0, 0, 1}));
      room_.values[packet] = offer.strength;
      cast_[count] = packet;
      count += any(worthwhile) ? 1 : 0;
    }
    return {cast_.data(), count};
  }

  HWY_INLINE Arrival reflected_part(int packet, Arrival arrival, Matte matte) const {
    arrival.strength = reflect(packet, arrival, matte);
    if (at_.media != nullptr)
      arrival.strength =
          arrival.strength * transmittance(at_.media[packet], arrival.distance, *view_.world);
    return arrival;
  }

  HWY_INLINE FreeRays cast_rays() const {
    return {{room_.shadows.origins.data()},
            {at_.surfaces.tolerance.data()},
            {room_.directions.data()},
            {room_.shadows.starts.data()},
            room_.shadows.reach.data()};
  }

  void add_arrived(PacketList packets, float weight, PerPacket<Float3>& light) const {
    for (const int packet : packets) {
      light[packet] = select(room_.shadows.reach[packet] > kStopped,
                             mul_add(room_.values[packet], weight, light[packet]), light[packet]);
    }
  }

  void add_unblocked(const View& view, PacketList packets, float weight, PerPacket<Float3>& light) {
    count_rays(tools_.tracing, room_.shadows.reach.data(), packets);
    trace_planes<Goal::any_hit>(view, cast_rays(), packets);
    trace_objects<Goal::any_hit>(view, cast_rays(), packets, nullptr, tools_.tracing);
    add_arrived(packets, weight, light);
  }

  /// With no dice, the light has no size.
  void add_lamp(const Light& source, const Dice* dice, size_t number, float weight,
                PerPacket<Float3>& light) {
    const auto unit = static_cast<float>(view_.world->unit);
    const Matte matte = bounces_matte_ && dice != nullptr ? Matte::shared_with_bounces : Matte::all;
    if (dice != nullptr) roll_all(dice, at_.packets, room_.rolls, Use::light, at_.depth, number);
    const PacketList packets = cast([&](int packet, const Float3& origin) HWY_ATTR {
      const Lamp lamp(source, unit, origin);
      return reflected_part(
          packet, dice == nullptr ? lamp.from_middle() : lamp.from_anywhere(room_.rolls[packet]),
          matte);
    });
    add_unblocked(view_, packets, weight, light);
  }

  void add_parallel(const Light& source, PerPacket<Float3>& light) {
    cast_shadows(view_, source, at_.surfaces, at_.packets, room_.shadows, tools_.tracing);
    const Arrival arrival{broadcast(source.toward), kFar, broadcast(source.color), kCertain};
    for (const int packet : at_.packets) {
      light[packet] = select(room_.shadows.reach[packet] > kStopped,
                             light[packet] + reflected_part(packet, arrival, Matte::all).strength,
                             light[packet]);
    }
  }

  void add_bright_environment(const Dice* dice, float weight, PerPacket<Float3>& light) {
    const bool occluded = frame_.occlusion_range > 0;
    roll_all(dice, at_.packets, room_.rolls, Use::sky, at_.depth);
    const PacketList packets = cast([&](int packet, const Float3& /*origin*/) HWY_ATTR {
      Arrival arrival = aim_at_environment(frame_.environment, room_.rolls[packet]);
      if (occluded) arrival.distance = frame_.occlusion_range;
      return reflected_part(packet, arrival,
                            bounces_matte_ || occluded ? Matte::shared_with_bounces : Matte::none);
    });
    add_unblocked(frame_.view.for_shadows(true), packets, weight, light);
  }

  /// Ambient occlusion: a matte bounce that counts only if it escapes.
  void add_unoccluded_environment(const Dice* dice, float weight, PerPacket<Float3>& light) {
    roll_all(dice, at_.packets, room_.rolls, Use::occlusion, at_.depth);
    const PacketList packets = cast([&](int packet, const Float3& /*origin*/) HWY_ATTR {
      const Bounce bounce = room_.bsdfs[packet].bounce_matte(room_.rolls[packet]);
      return Arrival{
          bounce.direction, frame_.occlusion_range,
          bounce.weight * gather_environment(frame_.environment, bounce.direction, bounce.density),
          bounce.density};
    });
    add_unblocked(frame_.view.for_shadows(true), packets, weight, light);
  }

  void add_emitter(const Dice* dice, float weight, PerPacket<Float3>& light) {
    roll_all(dice, at_.packets, room_.rolls, Use::emitter, at_.depth);
    const PacketList packets = cast([&](int packet, const Float3& origin) HWY_ATTR {
      Arrival arrival =
          aim_at_emitter(frame_.emitters, origin, room_.rolls[packet], room_.targets[packet]);
      arrival.strength = reflect(packet, arrival, Matte::shared_with_bounces);
      return arrival;
    });
    const FreeRays rays = cast_rays();
    count_rays(tools_.tracing, rays.reach, packets);
    const View view = frame_.view.for_bounces();
    trace_nearest(view, rays, packets, packets, room_.hits, tools_.tracing);
    for (const int packet : packets) {
      Int& thing = room_.hits.thing[packet];
      thing = select(equal(thing, room_.targets[packet]), thing, kNothing);
    }
    describe_hits(frame_, view, rays, room_.hits, packets,
                  {rays.direction.values, rays.reach, 0, 0}, {Channel::emission}, room_.surfaces,
                  tools_);
    for (const int packet : packets) {
      Float3& value = room_.values[packet];
      value = value * room_.surfaces[Channel::emission][packet];
      if (at_.media != nullptr)
        value =
            value * transmittance(at_.media[packet], max(rays.reach[packet], 0.0F), *view.world);
    }
    add_arrived(packets, weight, light);
  }

  const Frame& frame_;
  const View view_;
  const Vertices at_;
  LightScratch& room_;
  Tools& tools_;
  bool glossy_, bounces_matte_;
  PerPacket<uint16_t> cast_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
