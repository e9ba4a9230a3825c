// raylane's own kernels, compiled once for each instruction set.
#include "bench/kernels/batch.h"
#include "simd/formulas/mappings.h"
#include "simd/numbers/functions.h"
#include "simd/shade/texture.h"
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
    const RayPacket ray{load3(batch.points, i), load3(batch.directions, i), 0.0F, kFar};
    const Float t = distance_to_plane(surface, ray);
    store(zero_unless(t > 0.0F, t), &results[i]);
  }
}

template <auto kShape> void primitive(const Batch& batch, Column& results) {
  const auto shape = batch.*kShape;
  for (int i = 0; i < bench::kBatchSize; i += kLanes)
    store(shape(load3(batch.points, i)), &results[i]);
}

void march(const Batch& batch, Column& results) {
  static Stream stream;
  static TraceScratch scratch;
  for (const int packet : kAllPackets)
    stream.rays[packet] = {broadcast({}), load3(batch.directions, packet * kLanes), 0.0F, kFar};
  trace<Goal::nearest_hit>(batch.view, stream, kAllPackets, scratch);
  for (const size_t packet : kAllPackets) {
    const Float t = stream.rays[packet].reach;
    store(zero_unless(t < kFar, t), &results[packet * kLanes]);
  }
}

void triplanar(const Batch& batch, Column& results) {
  const Sampler sampler(batch.material);
  for (int i = 0; i < bench::kBatchSize; i += kLanes) {
    const Float3 weights = triplanar_weights(load3(batch.directions, i), 1, true);
    store(sum(triplanar_map(sampler, load3(batch.points, i), weights)), &results[i]);
  }
}

void polar(const Batch& batch, Column& results) {
  const Sampler sampler(batch.material);
  for (int i = 0; i < bench::kBatchSize; i += kLanes)
    store(sum(polar_map(sampler, load3(batch.points, i))), &results[i]);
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
