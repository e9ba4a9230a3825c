// Compiled once for each instruction set. Holds each sampler against its density.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "simd/light/emitters.h"
#include "simd/light/environment.h"
#include "simd/light/ggx.h"
#include "tests/kernels/supported.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

enum class Sampler { cosine, cone, reflection, environment, emitter };

struct Subject {
  Sampler sampler;
  Vec3f vector{};    ///< the axis, the view, or the place from which emitters are seen
  float number = 0;  ///< the versine, or alpha
  Environment environment{};
  Emitters emitters{};
};

/// Planes of kLanes floats.
using Planes = std::array<float, size_t{3} * kLanes>;

HWY_INLINE Float3 direction_for(const Subject& subject, const Roll& roll) {
  const Float3 vector = broadcast(subject.vector);
  Int thing = 0;
  switch (subject.sampler) {
    case Sampler::cosine: return Basis(vector).to_world(cosine_direction(roll));
    case Sampler::cone: return Basis(vector).to_world(cone_direction(roll, subject.number));
    case Sampler::reflection: return reflected(vector, visible_facet(vector, subject.number, roll));
    case Sampler::environment: return aim_at_environment(subject.environment, roll).direction;
    case Sampler::emitter: break;
  }
  return aim_at_emitter(subject.emitters, vector, roll, thing).direction;
}

HWY_INLINE Float density_of(const Subject& subject, const Float3& direction) {
  const Float3 vector = broadcast(subject.vector);
  switch (subject.sampler) {
    case Sampler::cosine: return max(dot(vector, direction), 0.0F) * (1 / kHalfTurn);
    case Sampler::cone:
      return zero_unless(dot(vector, direction) > 1 - subject.number, cone_density(subject.number));
    case Sampler::reflection: {
      const Float up = unit(vector + direction).z;
      return zero_unless(up > 0.0F, reflection_density(vector.z, 1.0F - up * up, subject.number));
    }
    case Sampler::environment:  // undoes the power heuristic
      return root(1.0F / gather_environment(subject.environment, direction, 0.1F).x - 1.0F) * 0.1F;
    case Sampler::emitter: break;
  }
  return emitter_density(subject.emitters, 0, vector, direction) +
         emitter_density(subject.emitters, 1, vector, direction);
}

/// From rolls to directions.
HWY_NOINLINE void draw(const Subject& subject, Planes& planes) {
  const Float3 direction = direction_for(subject, {load(planes.data()), load(&planes[kLanes])});
  for (int axis = 0; axis < 3; ++axis) store(direction[axis], &planes[axis * kLanes]);
}

/// The sum of the densities at the height z, at kLanes places `step` turns apart.
HWY_NOINLINE float add_densities(const Subject& subject, float z, float turns, float step) {
  const Float places = mul_add(to_float(Int(hn::Iota(IntTag{}, 0))), step, turns);
  Planes planes;
  store(density_of(subject, around_z(places, std::sqrt(1 - z * z), z)), planes.data());
  return std::accumulate(planes.begin(), planes.begin() + kLanes, 0.0F);
}

/// With a count of 0, of the pixel's own sequence.
HWY_NOINLINE std::array<float, 2> roll_of(uint32_t x, uint32_t y, uint32_t index, uint32_t count,
                                          Use use, int depth) {
  const Dice dice = count == 0 ? pixel_dice(x, y, index, 7) : shared_dice(x, y, index, count, 7);
  const Roll roll = dice.roll(use, depth);
  return {hn::GetLane(roll.x.raw), hn::GetLane(roll.y.raw)};
}

}  // namespace
}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace raylane::HWY_NAMESPACE {
namespace {

/// Pearson's statistic, in standard deviations above its mean. Rare bins are pooled.
double surprise(const std::vector<double>& counts, const std::vector<double>& expected) {
  double sum = 0;
  double bins = 0;
  double pooled_count = 0;
  double pooled_expected = 5;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (expected[i] < 5) {
      pooled_count += counts[i];
      pooled_expected += expected[i];
    } else {
      sum += std::pow(counts[i] - expected[i], 2) / expected[i];
      ++bins;
    }
  }
  sum += std::pow(pooled_count + 5 - pooled_expected, 2) / pooled_expected;
  return (sum - bins) / std::sqrt(2 * bins);
}

/// Sorts directions into bins of equal solid angle.
void check_sampler(const Subject& subject) {
  constexpr int kSide = 16;
  constexpr int kFine = 32 * kSide;
  constexpr int kDraws = 1 << 16;
  std::vector<double> expected(size_t{kSide} * kSide);
  for (int row = 0; row < kFine; ++row) {
    for (int column = 0; column < kFine; column += kLanes) {
      expected[row * kSide / kFine * kSide + column * kSide / kFine] +=
          add_densities(subject, static_cast<float>(2 * row + 1) / kFine - 1,
                        (static_cast<float>(column) + 0.5F) / kFine - 0.5F, 1.0F / kFine) *
          (4 * std::numbers::pi * kDraws / kFine / kFine);
    }
  }
  std::vector<double> counts(expected.size());
  std::mt19937 random(1);
  const auto bin = [](double share) {
    return std::clamp(static_cast<int>(share * kSide), 0, kSide - 1);
  };
  for (int drawn = 0; drawn < kDraws; drawn += kLanes) {
    Planes planes;
    for (float& roll : planes) roll = static_cast<float>(random() >> 8) * 0x1p-24F;
    draw(subject, planes);
    for (int lane = 0; lane < kLanes; ++lane) {
      const double turns = std::atan2(planes[kLanes + lane], planes[lane]) / (2 * std::numbers::pi);
      ++counts[bin(planes[2 * kLanes + lane] / 2 + 0.5) * kSide + bin(turns + 0.5)];
    }
  }
  CHECK(std::abs(std::accumulate(expected.begin(), expected.end(), 0.0) / kDraws - 1) < 0.005);
  CHECK(surprise(counts, expected) < 4);
}

TEST_CASE(RAYLANE_TARGET_NAME ": cosines and cones match their densities" * unless_supported()) {
  for (const Vec3f axis : {Vec3f{0, 0, -1}, Vec3f{0.48F, -0.6F, 0.64F}}) {
    check_sampler({Sampler::cosine, axis});
    check_sampler({Sampler::cone, axis, 0.25F});
  }
}

TEST_CASE(RAYLANE_TARGET_NAME ": GGX reflections match their density" * unless_supported()) {
  check_sampler({Sampler::reflection, {0, 0, 1}, 0.5F});
  check_sampler({Sampler::reflection, {0.48F, -0.6F, 0.64F}, 0.1F});
  check_sampler({Sampler::reflection, {0.96F, 0, 0.28F}, 0.3F});
  check_sampler({Sampler::reflection, {0.6F, 0, 0.8F}, 1});
}

TEST_CASE(RAYLANE_TARGET_NAME ": aims at an environment match their density" * unless_supported()) {
  const std::vector<float> rows{0, 0.1F, 0.1F, 0.7F, 1};
  const std::vector<float> columns{0, 0.5F, 0.6F, 0.6F, 1, 0, 0.25F, 0.5F, 0.75F, 1,
                                   0, 0,    0.1F, 0.9F, 1, 0, 0.3F,  0.4F, 1,     1};
  for (const float turn : {0.0F, -0.3F}) {
    check_sampler(
        {.sampler = Sampler::environment,
         .environment = {
             .color = {1, 1, 1}, .turn = turn, .importance = {rows.data(), columns.data(), 4, 4}}});
  }
}

TEST_CASE(RAYLANE_TARGET_NAME ": aims at emitters match their density" * unless_supported()) {
  const Matrix turned{{0.48F, -0.6F, 0.64F}, {0.8F, 0, -0.6F}, {0.36F, 0.8F, 0.48F}};
  const Emitters emitters{
      {{{1, 1.5F, 0}, turned, {1, 0.3F, 0.6F}}, {{-2, 0, 0.5F}, turned, {0.4F, 1, 0.7F}}},
      {0, 0.3F, 1}};
  for (const Vec3f place : {Vec3f{0, 0, 0}, Vec3f{0.3F, 1, 1.5F}})
    check_sampler({.sampler = Sampler::emitter, .vector = place, .emitters = emitters});
}

/// Whether the 2^bits points lie one in each cell of every grid of that many cells.
template <class PointAt> bool is_net(int bits, const PointAt& point_at) {
  for (int across = 0; across <= bits; ++across) {
    std::set<std::pair<int, int>> cells;
    for (uint32_t index = 0; index < 1U << bits; ++index) {
      const auto [x, y] = point_at(index);
      cells.emplace(std::ldexp(x, across), std::ldexp(y, bits - across));
    }
    if (cells.size() != size_t{1} << bits) return false;
  }
  return true;
}

TEST_CASE(RAYLANE_TARGET_NAME ": dice are stratified at every power of two" * unless_supported()) {
  for (const Use use : {Use::pixel, Use::bounce, Use::light}) {
    for (int bits = 0; bits <= 8; ++bits)
      CHECK(is_net(bits, [&](uint32_t i) { return roll_of(bits, 900, i, 0, use, bits % 3); }));
    // So are the shared dice of one pixel, and those of 4 x 4 pixels together.
    CHECK(is_net(4, [&](uint32_t i) { return roll_of(37, 5, i, 16, use, 0); }));
    CHECK(is_net(
        6, [&](uint32_t i) { return roll_of(36 + i % 4, 8 + i / 4 % 4, i / 16, 4, use, 1); }));
  }
}

TEST_CASE(RAYLANE_TARGET_NAME ": uses, depths and pixels roll independently" * unless_supported()) {
  std::array<std::vector<double>, 3> counts;
  counts.fill(std::vector<double>(256));
  const auto cell = [](std::array<float, 2> roll) {
    return static_cast<int>(roll[0] * 4) * 4 + static_cast<int>(roll[1] * 4);
  };
  for (uint32_t i = 0; i < 1 << 14; ++i) {
    const uint32_t x = i % 128 * 2;
    const uint32_t y = i / 128;
    const int first = 16 * cell(roll_of(x, y, 3, 0, Use::bounce, 1));
    ++counts[0][first + cell(roll_of(x, y, 3, 0, Use::fate, 1))];
    ++counts[1][first + cell(roll_of(x, y, 3, 0, Use::bounce, 2))];
    ++counts[2][first + cell(roll_of(x + 1, y, 3, 0, Use::bounce, 1))];
  }
  for (const auto& each : counts) CHECK(surprise(each, std::vector<double>(256, 64)) < 4);
}

}  // namespace
}  // namespace raylane::HWY_NAMESPACE
