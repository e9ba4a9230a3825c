// Traces a caller's rays with the renderer's own stages.
#pragma once

#include "simd/data/query.h"
#include "simd/shade/tile.h"
#include "simd/trace/columns.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

class RayQueryRun {
 public:
  HWY_INLINE RayQueryRun(const Frame& frame, const RayQuery& query, Workspace& work)
      : frame_(frame),
        query_(query),
        work_(work),
        count_(static_cast<int>(query.indices.size())),
        packets_(PacketList(kAllPackets).first((count_ + kLanes - 1) / kLanes)) {}

  void run() {
    work_.tools.tracing.march.counter.tally = nullptr;
    const FreeRays rays = load_rays();
    query_.blocked != nullptr ? find_any(rays) : find_nearest(rays);
  }

 private:
  /// Each ray starts at its t_min, with a unit direction. One that is not valid is stopped.
  FreeRays load_rays() {
    ConeScratch& room = work_.cones;
    for (int i = 0; i < static_cast<int>(packets_.size()) * kLanes; ++i) {
      const size_t ray = query_.indices[std::min(i, count_ - 1)];
      set_ray(room.origins, i, query_.origins + 3 * ray);
      set_ray(room.directions, i, query_.directions + 3 * ray);
      set_ray(t_min_, i, query_.t_min != nullptr ? query_.t_min + ray : &kZero);
      set_ray(room.reach, i, query_.t_max != nullptr ? query_.t_max + ray : &kInfinity);
    }
    const auto per_unit = static_cast<float>(1 / frame_.view.world->unit);
    for (const int packet : packets_) {
      t_min_[packet] = select(t_min_[packet] < 0.0F, 0.0F, t_min_[packet]);
      const Float3 given = room.directions[packet];
      const Float size = largest(abs(given));
      const Float3 scaled = given * (1.0F / size);  // so that its square is in range
      const Float scaled_length = length(scaled);
      const Float speed = scaled_length * size * per_unit;
      const Float3 origin = mul_add(given, t_min_[packet], room.origins[packet]) * per_unit;
      const Float span = (room.reach[packet] - t_min_[packet]) * speed;
      // A NaN anywhere fails one of these.
      const Mask valid = (length(origin) < kFar) & (scaled_length < 2.0F) & (span >= 0.0F);
      room.origins[packet] = select(valid, origin, broadcast({}));
      room.directions[packet] =
          select(valid, scaled * (1.0F / scaled_length), broadcast({0, 0, 1}));
      room.tolerances[packet] = largest(abs(room.origins[packet])) * kNarrowestSpread;
      room.starts[packet] = 0.0F;
      room.reach[packet] = select(valid, min(span, kFar), kStopped);
      speeds_[packet] = zero_unless(valid, speed);
    }
    return {{room.origins.data()},
            {room.tolerances.data()},
            {room.directions.data()},
            {room.starts.data()},
            room.reach.data()};
  }

  void find_any(const FreeRays& rays) {
    trace_planes<Goal::any_hit>(frame_.view, rays, packets_);
    trace_objects<Goal::any_hit>(frame_.view, rays, packets_, nullptr, work_.tools.tracing);
    for (int i = 0; i < count_; ++i) {
      query_.blocked[query_.indices[i]] =
          get_ray(work_.cones.reach, i) < 0 && get_ray(speeds_, i) > 0 ? 1 : 0;
    }
  }

  void find_nearest(const FreeRays& rays) {
    for (const int packet : packets_) work_.sight.reach[packet] = rays.reach[packet];
    trace_nearest(frame_.view, rays, packets_, packets_, work_.sight.hits, work_.tools.tracing);
    for (Patches patches(*frame_.view.world, work_.sight.hits, packets_);
         patches.next(work_.tools.patch);) {
      find_surface(frame_.view, work_.tools.patch, rays, work_.sight.surfaces, work_.tools.duals);
      if (query_.id != nullptr)
        label(frame_, work_.tools.patch, work_.sight.surfaces, work_.labels,
              work_.tools.tracing.march.registers, work_.tools.duals);
    }
    for (const int packet : packets_) {
      const Float t =
          t_min_[packet] + min(rays.reach[packet], work_.sight.reach[packet]) / speeds_[packet];
      work_.sight.reach[packet] =
          select(equal(work_.sight.hits.thing[packet], kNothing), kInfinity, t);
    }
    for (int i = 0; i < count_; ++i) {
      const size_t ray = query_.indices[i];
      if (query_.distance != nullptr) query_.distance[ray] = get_ray(work_.sight.reach, i);
      if (query_.id != nullptr) query_.id[ray] = static_cast<uint32_t>(get_ray(work_.labels.id, i));
      if (query_.normal == nullptr) continue;
      for (int axis = 0; axis < 3; ++axis)
        query_.normal[3 * ray + axis] = get_ray(work_.sight.surfaces.normal, i, axis);
    }
  }

  static constexpr float kZero = 0;

  const Frame& frame_;
  const RayQuery query_;
  Workspace& work_;
  int count_;
  PacketList packets_;
  PerPacket<Float> t_min_, speeds_;  ///< a speed is world units for each unit of t; 0 if not valid
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
