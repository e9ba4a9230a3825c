// Averages a picture over each ray's footprint. The ellipse's width picks a mip-map, and a row of
// bilinear taps covers its length, which keeps a plane sharp at a grazing angle.
#pragma once

#include <bit>
#include <span>

#include "simd/texture/sampler.h"
#include "simd/texture/sites.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A bilinear tap on a mip-map blurs as much as a box about √3 of its texels wide.
constexpr float kTapWidth = 1.7F;
/// An ellipse may be widened by this factor, so that a nearly round one takes a single tap.
constexpr float kRoundness = 1.2F;
/// Up to this squared length, in taps, the picture itself serves and one tap is enough.
constexpr float kFinestTap = 1.5625F;
constexpr int kMaxTaps = 8;

/// A footprint, in units of one tap on the picture itself. Lengths are squared.
struct Ellipse {
  Float mean, radius;  ///< half the sum and half the difference of its two axes
  Float lean, skew;    ///< radius·(cos 2a, sin 2a), where the long axis makes the angle a with u

  HWY_INLINE Float longest() const { return mean + radius; }
  HWY_INLINE Float shortest() const { return mean - radius; }
};

HWY_INLINE Ellipse ellipse_of(const Sites& sites, int site, const Uv<float>& taps) {
  const Float half_u = sites.squares[0][site] * (taps.u * taps.u / 2);
  const Float half_v = sites.squares[1][site] * (taps.v * taps.v / 2);
  const Float skew = sites.skew[site] * (taps.u * taps.v);
  return {half_u + half_v, hypot(half_u - half_v, skew), half_u - half_v, skew};
}

/// Evenly spaced taps of equal weight, on one mip-map or on two.
struct TapRow {
  Float level, coarser_share;
  Float count;
  Uv<Float> step;
};

HWY_INLINE TapRow cover(const Ellipse& ellipse, const Uv<float>& taps, int level_count) {
  const Float longest = ellipse.longest();
  const Float tap = max(min(longest, ellipse.shortest() * (kRoundness * kRoundness)),
                        max(longest * (1.0F / (kMaxTaps * kMaxTaps)), kFinestTap));
  // A float's bits are nearly its logarithm. Levels are mixed only over the middle third of the way
  // from one to the next, so that most lookups read just one.
  const Float depth = min(mul_add(to_float(to_bits(tap)), 0x1p-24F, 1.0F / 3 - 63.5F),
                          static_cast<float>(level_count - 1));
  const Float level = floor(depth);
  // The spacing adds the blur that one tap lacks, so nothing jumps where the count does.
  const Float count = max(-floor(-sqrt(longest / tap)), 1.0F);
  const Float spacing =
      max(longest - tap, 0.0F) / max(mul_add(count, count, -1.0F) * (2.0F * ellipse.radius), 1e-6F);
  const Float step_v = sqrt(max(ellipse.radius - ellipse.lean, 0.0F) * spacing) * (1 / taps.v);
  return {level,
          max(mul_add(depth - level, 3.0F, -2.0F), 0.0F),
          count,
          {sqrt(max(ellipse.radius + ellipse.lean, 0.0F) * spacing) * (1 / taps.u),
           select(ellipse.skew < 0.0F, -step_v, step_v)}};
}

/// Taps that are located and wait to be fetched. A tap that a lane does not need has no weight
/// there, so it leaves that lane's sum as it is.
class TapQueue {
 public:
  HWY_INLINE TapQueue(const Sampler& sampler, Float3* sums) : sampler_(sampler), sums_(sums) {}

  /// Whether two more rows may not fit.
  HWY_INLINE bool is_full() const { return count_ > kRoom - 2 * kMaxTaps; }

  HWY_INLINE void add(int site, const Uv<Float>& middle, const TapRow& row, Float level,
                      Float share) {
    const MipLevel map = any(level > 0.0F) ? sampler_.level(level) : sampler_.finest();
    const Float wanted = zero_unless(share > 0.0F, row.count);
    const Float weight = share / row.count;
    const Float first = mul_add(row.count, -0.5F, 0.5F);
    int count = count_;
    for (Float index = 0.0F; any(index < wanted); index = index + 1.0F, ++count) {
      taps_[count] = sampler_.locate({mul_add(first + index, row.step.u, middle.u),
                                      mul_add(first + index, row.step.v, middle.v)},
                                     map);
      weights_[count] = zero_unless(index < wanted, weight);
      sites_[count] = site;
    }
    count_ = count;
  }

  HWY_INLINE void flush() {
    const Sampler sampler = sampler_;
    Float3* sums = sums_;
    for (int i = 0, count = count_; i < count; ++i)
      sums[sites_[i]] = mul_add(sampler.fetch(taps_[i]), weights_[i], sums[sites_[i]]);
    count_ = 0;
  }

 private:
  static constexpr int kRoom = 6 * kMaxTaps;

  Sampler sampler_;
  Float3* sums_;
  int count_ = 0;
  std::array<Tap, kRoom> taps_;
  std::array<Float, kRoom> weights_;
  std::array<int, kRoom> sites_;
};

HWY_INLINE Uv<Float> uv_of(const Sites& sites, int site) {
  return {sites.coordinates[0][site], sites.coordinates[1][site]};
}

HWY_INLINE Uv<float> size_in_taps(const TexelView& view) {
  return {static_cast<float>(view.width) / kTapWidth, static_cast<float>(view.height) / kTapWidth};
}

HWY_INLINE SiteNeeds needs_of(const TexelView& view) {
  const Uv<float> taps = size_in_taps(view);
  const float per_tap = 1 / std::sqrt(kFinestTap);
  return {view.filter == Filter::by_footprint, false, {taps.u * per_tap, taps.v * per_tap}};
}

inline void read_minified(const TexelView& view, const Sites& sites, std::span<const int> chosen,
                          Float3* colors) {
  const Uv<float> taps = size_in_taps(view);
  PerStroke<TapRow> rows;
  for (const int site : chosen)
    rows[site] = cover(ellipse_of(sites, site, taps), taps, view.level_count);
  const auto last_level = static_cast<float>(view.level_count - 1);
  TapQueue queue(Sampler(view), colors);
  for (const int site : chosen) {
    const TapRow& row = rows[site];
    colors[site] = broadcast({});
    queue.add(site, uv_of(sites, site), row, row.level, 1.0F - row.coarser_share);
    if (any(row.coarser_share > 0.0F))
      queue.add(site, uv_of(sites, site), row, min(row.level + 1.0F, last_level),
                row.coarser_share);
    if (queue.is_full() || site == chosen.back()) queue.flush();
  }
}

/// Where one tap covers the footprint, every filter but `nearest` gives the same bits.
inline void read_picture(const TexelView& view, const Sites& sites, Float3* colors) {
  unsigned left = (1U << sites.count) - 1;  // a bit for each site
  if (view.filter == Filter::by_footprint) {
    const Uv<float> taps = size_in_taps(view);
    PerStroke<int> minified;
    size_t count = 0;
    for (int i = 0; i < sites.measured_count; ++i) {
      const int site = minified[count] = sites.measured[i];
      const unsigned is_long = any(ellipse_of(sites, site, taps).longest() > kFinestTap) ? 1 : 0;
      count += is_long;
      left ^= is_long << site;
    }
    if (count > 0) read_minified(view, sites, {minified.data(), count}, colors);
  }
  const Sampler sampler(view);
  PerStroke<Tap> taps;
  for (unsigned rest = left; rest != 0; rest &= rest - 1)
    taps[std::countr_zero(rest)] = sampler.locate(uv_of(sites, std::countr_zero(rest)));
  for (unsigned rest = left; rest != 0; rest &= rest - 1)
    colors[std::countr_zero(rest)] = sampler.fetch(taps[std::countr_zero(rest)]);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
