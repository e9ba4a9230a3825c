// Compiled once for each instruction set. Every lane gets a value of its own.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "simd/numbers/functions.h"
#include "simd/numbers/gather.h"
#include "tests/kernels/supported.h"

// Only these functions use the instruction set, so the tests register on any processor.
HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

enum class Function { arctangent, logarithm2, exponential2, power };

/// The exponent of `power` is the first of `b`.
HWY_NOINLINE void apply(Function function, const float* a, const float* b, float* result) {
  switch (function) {
    case Function::arctangent: return store(arctangent(load(a), load(b)), result);
    case Function::logarithm2: return store(logarithm2(load(a)), result);
    case Function::exponential2: return store(exponential2(load(a)), result);
    case Function::power: return store(power(load(a), *b), result);
  }
}

HWY_NOINLINE void gather(const float* base, const Offsets& at, float* result) {
  const Float3 triples = gather3(base, at);
  store(triples.x, result);
  store(triples.y, result + kLanes);
  store(triples.z, result + 2 * kLanes);
}

}  // namespace
}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace raylane::HWY_NAMESPACE {
namespace {

using Floats = std::vector<float>;
constexpr int kCount = 1 << 14;

Floats uniform(float low, float high, unsigned seed) {
  std::mt19937 random(seed);
  Floats values(kCount);
  for (float& value : values) value = std::uniform_real_distribution(low, high)(random);
  return values;
}

/// How many results fail `holds(result, a, b)`.
template <class Holds>
int failures(Function function, const Floats& a, const Floats& b, Holds holds) {
  Floats results(kCount);
  for (int i = 0; i < kCount; i += kLanes) apply(function, &a[i], &b[i], &results[i]);
  int count = 0;
  for (int i = 0; i < kCount; ++i) count += holds(results[i], a[i], b[i]) ? 0 : 1;
  return count;
}

TEST_CASE(RAYLANE_TARGET_NAME ": arctangent is within 5e-7" * unless_supported()) {
  for (const float size : {1e-20F, 1.0F, 1e20F}) {
    Floats ys = uniform(-size, size, 1);
    Floats xs = uniform(-size, size, 2);
    for (int i = 0; i < 9; ++i) {  // the axes, the diagonals and the origin
      const int row = i / 3 - 1;
      ys[i] = static_cast<float>(row) * size;
      xs[i] = static_cast<float>(i % 3 - 1) * size;
    }
    CHECK(failures(Function::arctangent, ys, xs, [](double angle, double y, double x) {
            return std::abs(angle - std::atan2(y, x)) <= 5e-7;
          }) == 0);
  }
}

TEST_CASE(RAYLANE_TARGET_NAME ": logarithm2 is within 2e-7 plus rounding" * unless_supported()) {
  for (const float range : {1.0F, 125.0F}) {
    Floats xs = uniform(-range, range, 3);
    for (float& x : xs) x = std::exp2(x);
    CHECK(failures(Function::logarithm2, xs, xs, [](double result, double x, double) {
            return std::abs(result - std::log2(x)) <= 2e-7 + 1.2e-7 * std::abs(result);
          }) == 0);
  }
}

TEST_CASE(RAYLANE_TARGET_NAME ": exponential2 is within 3e-7 of its value" * unless_supported()) {
  const Floats xs = uniform(-140, 140, 4);
  CHECK(failures(Function::exponential2, xs, xs, [](double result, double x, double) {
          return std::abs(result / std::exp2(std::clamp(x, -126.0, 127.0)) - 1) <= 3e-7;
        }) == 0);
}

TEST_CASE(RAYLANE_TARGET_NAME ": power takes whole and broken exponents" * unless_supported()) {
  Floats bases = uniform(0, 1, 5);
  bases[1] = 0;
  bases[2] = 1;
  for (const float exponent : {0.01F, 0.5F, 1.0F, 2.0F, 3.7F, 16.0F, 17.0F, 1000.0F}) {
    CHECK(failures(Function::power, bases, Floats(kCount, exponent),
                   [](double result, double base, double e) {
                     return std::abs(result - std::pow(base, e)) <= 2e-6;
                   }) == 0);
  }
}

TEST_CASE(RAYLANE_TARGET_NAME ": gather3 gives each lane its own triple" * unless_supported()) {
  Floats values(1003);
  std::iota(values.begin(), values.end(), 0.0F);
  std::mt19937 random(6);
  int wrong = 0;
  for (int round = 0; round < 200; ++round) {
    Offsets at;
    for (int32_t& offset : at) offset = static_cast<int32_t>(random() % 1000);
    Floats results(3 * kLanes);
    gather(values.data(), at, results.data());
    for (int i = 0; i < 3 * kLanes; ++i)
      wrong += results[i] == values[at[i % kLanes] + i / kLanes] ? 0 : 1;
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace raylane::HWY_NAMESPACE
