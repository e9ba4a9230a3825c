// Chooses among entries by their running sums of probability, which rise from 0 to 1.
#pragma once

#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

HWY_INLINE Float gather(const float* table, Int index) {
  return hn::GatherIndex(FloatTag{}, table, index.raw);
}

HWY_INLINE Float chance_of(const float* sums, Int entry) {
  return gather(sums + 1, entry) - gather(sums, entry);
}

struct Choice {
  Int entry;  ///< counted from `first`
  Float chance;
  Float rest;  ///< what is left of the random number: again uniform in [0, 1)
};

/// Searches sums[first .. first + count] for u, in [0, 1). The count is a power of two.
HWY_INLINE Choice choose(const float* sums, Int first, int count, Float u) {
  Int entry = 0;
  for (int step = count / 2; step > 0; step /= 2)
    entry = select(gather(sums + step, first + entry) <= u, entry + step, entry);
  const Float low = gather(sums, first + entry);
  const Float chance = gather(sums + 1, first + entry) - low;
  return {entry, chance, min((u - low) / chance, 0x1.fffffep-1F)};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
