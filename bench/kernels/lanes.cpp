// raylane's own kernels, compiled once for each instruction set.
#include "bench/kernels/batch.h"
#include "simd/formulas/mappings.h"
#include "simd/numbers/functions.h"
#include "simd/texture/sampler.h"
#include "simd/trace/trace.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

using bench::Batch, bench::Column;

HWY_INLINE Float3 load3(const Vec3<Column>& from, int first) {
  return {load(&from.x[first]), load(&from.y[first]), load(&from.z[first])};
}

HWY_INLINE Float sum(const Float3& color) { return color.x + color.y + color.z; }

void plane(const Batch& batch, Column& results) {
  const HalfSpace surface = batch.plane;
  for (int i = 0; i < bench::kBatchSize; i += kLanes) {
    const Float t = distance_to_plane(surface, load3(batch.points, i), load3(batch.directions, i));
    store(zero_unless(t > 0.0F, t), &results[i]);
  }
}

template <auto kShape> void primitive(const Batch& batch, Column& results) {
  const auto shape = batch.*kShape;
  for (int i = 0; i < bench::kBatchSize; i += kLanes)
    store(shape(load3(batch.points, i)), &results[i]);
}

void march(const Batch& batch, Column& results) {
  static PerPacket<Float3> directions;
  static PerPacket<Float> starts;
  static PerPacket<Float> reach;
  static Hits hits;
  static TraceScratch scratch;
  for (const int packet : kAllPackets)
    directions[packet] = load3(batch.directions, packet * kLanes);
  reach.fill(kFar);
  trace_nearest(
      batch.view,
      CameraRays{{broadcast({})}, {0.0F}, {directions.data()}, {starts.data()}, reach.data()},
      kAllPackets, kAllPackets, hits, scratch);
  for (const size_t packet : kAllPackets)
    store(zero_unless(reach[packet] < kFar, reach[packet]), &results[packet * kLanes]);
}

void triplanar(const Batch& batch, Column& results) {
  const Sampler sampler(batch.texture);
  PerPacket<std::array<Tap, 3>> taps;
  for (const int packet : kAllPackets) {
    const Float3 p = load3(batch.points, packet * kLanes);
    taps[packet] = {sampler.locate(planar_map(p, 0)), sampler.locate(planar_map(p, 1)),
                    sampler.locate(planar_map(p, 2))};
  }
  for (int i = 0; i < bench::kBatchSize; i += kLanes) {
    const Float3 weights = triplanar_weights(load3(batch.directions, i), 1, true);
    const auto& [x, y, z] = taps[i / kLanes];
    store(dot(weights, Float3{sum(sampler.fetch(x)), sum(sampler.fetch(y)), sum(sampler.fetch(z))}),
          &results[i]);
  }
}

void polar(const Batch& batch, Column& results) {
  const Sampler sampler(batch.texture);
  PerPacket<Tap> taps;
  for (const int packet : kAllPackets)
    taps[packet] = sampler.locate(polar_map(load3(batch.points, packet * kLanes)));
  for (int i = 0; i < bench::kBatchSize; i += kLanes)
    store(sum(sampler.fetch(taps[i / kLanes])), &results[i]);
}

void angle(const Batch& batch, Column& results) {
  for (int i = 0; i < bench::kBatchSize; i += kLanes)
    store(arctangent(load(&batch.points.z[i]), load(&batch.points.x[i])), &results[i]);
}

constexpr bench::KernelSet kKernelSet{plane,
                                      primitive<&Batch::sphere>,
                                      primitive<&Batch::box>,
                                      primitive<&Batch::cylinder>,
                                      primitive<&Batch::torus>,
                                      primitive<&Batch::capsule>,
                                      march,
                                      triplanar,
                                      polar,
                                      angle};

}  // namespace
}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Outside the target's pragmas, as this runs on any processor.
[[gnu::constructor]] static void add_kernels() {
  raylane::bench::target_kernels()[RAYLANE_TARGET_NAME] = raylane::HWY_NAMESPACE::kKernelSet;
}
