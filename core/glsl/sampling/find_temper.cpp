// What matters to a march is not the field's gradient, which is wild in a fractal and endless at a
// jump, but its value against the true distance. So points descend to the surface, and each tells
// how far it said that was, and how far it was.
#include <algorithm>

#include "core/glsl/sampling/samples.h"
#include "core/glsl/sampling/sampling.h"

namespace raylane::glsl {
namespace {

constexpr int kPoints = 512;
constexpr int kDescents = 5;
/// After its descent a point is lifted by one of these shares of the subject, to descend again.
constexpr std::array kLifts{0.004F, 0.012F, 0.04F};

struct Visit {
  Vec3f point;
  float value;
};

/// The field said `ratio` times the way to the surface.
struct Claim {
  float ratio, way;
};

bool holds(const Bounds& box, const Vec3f& p) {
  return largest(max(box.low - p, p - box.high)) <= 0;
}

class Descent {
 public:
  explicit Descent(const Field& field)
      : field_(field), size_(largest(field.subject.high - field.subject.low)) {}

  /// Moves the points toward the surface by Newton's method, and notes the ratios on the way.
  void run(std::vector<Vec3f>& points, int steps) {
    const size_t count = points.size();
    const std::vector<float> nudges(count, 2e-4F * size_);
    std::vector<Visit> visits;
    for (int step = 0; step < steps; ++step) {
      bearings_ = take_bearings(field_.distance, points, nudges);
      for (size_t i = 0; i < count; ++i) {
        const auto [value, uphill, way] = bearings_[i];
        visits.push_back({points[i], value});
        if (std::isnan(way)) continue;
        points[i] = points[i] - uphill * std::clamp(way, -size_ / 2, size_ / 2);
        points[i] = min(max(points[i], field_.bounds.low), field_.bounds.high);
      }
    }
    for (size_t from = 0; from < visits.size(); ++from) {
      Claim steepest{};
      for (size_t to = from % count; to < visits.size(); to += count) {
        const Claim claim = claim_of(visits[from], visits[to]);
        if (claim.ratio > steepest.ratio) steepest = claim;
      }
      if (steepest.ratio > 0) claims.push_back(steepest);
    }
  }

  void lift(std::vector<Vec3f>& points) const {
    for (size_t i = 0; i < points.size(); ++i)
      points[i] = points[i] + bearings_[i].uphill * (size_ * kLifts[i % kLifts.size()]);
  }

  std::vector<Claim> claims;

 private:
  /// Empty unless `to` is on or near the surface, and far enough from `from` to tell.
  Claim claim_of(const Visit& from, const Visit& to) const {
    const float way = length(to.point - from.point);
    const bool telling = from.value > 0 && from.value < kLargestValue &&
                         to.value < 0.1F * from.value && way > 2e-3F * size_ &&
                         holds(field_.bounds, from.point);
    return telling ? Claim{(from.value - std::max(to.value, 0.0F)) / way, way} : Claim{};
  }

  const Field& field_;
  float size_;
  std::vector<Bearing> bearings_;
};

float quantile(std::vector<float>& numbers, double share) {
  const auto at = numbers.begin() + std::lround(share * static_cast<double>(numbers.size() - 1));
  std::ranges::nth_element(numbers, at);
  return *at;
}

float steepness_from(const std::vector<Claim>& claims) {
  if (claims.size() < 32) return 1;
  std::vector<float> ratios(claims.size());
  std::ranges::transform(claims, ratios.begin(), &Claim::ratio);
  // The few worst are left to the march, which catches what they overshoot.
  const float worst = std::min(quantile(ratios, 0.99), 4 * std::max(quantile(ratios, 0.5), 1.0F));
  if (worst > 1.05F) return worst;
  return std::min(1.4F * quantile(ratios, 1), 1.0F);
}

/// Far from its surface a field may grow like a polynomial, or give up with a huge number. No
/// steepness suits that, but a longest step does.
float ceiling_from(const std::vector<Claim>& claims, float steepness, float size) {
  std::vector<float> ways;
  for (const Claim& claim : claims) {
    if (claim.ratio > 1.25F * steepness) ways.push_back(claim.way);
  }
  if (30 * ways.size() <= claims.size()) return kLargestValue;
  return steepness * std::max(quantile(ways, 0.1), size / 64);
}

/// Whether the field is NaN within the solid rather than beside it: then it falls to zero or below
/// on the way to where it is NaN.
bool undefined_inside(const Field& field, std::span<const Vec3f> points) {
  const std::vector<float> values = sample(field.distance, points);
  std::vector<Visit> defined;
  std::vector<Vec3f> undefined;
  for (size_t i = 0; i < points.size(); ++i)
    std::isnan(values[i]) ? undefined.push_back(points[i])
                          : defined.push_back({points[i], values[i]});
  const size_t pairs = std::min({defined.size(), undefined.size(), size_t{64}});
  if (pairs == 0) return false;
  const std::vector<Visit> starts = defined;
  for (int halving = 0; halving < 20; ++halving) {
    std::vector<Vec3f> middles(pairs);
    for (size_t i = 0; i < pairs; ++i) middles[i] = (defined[i].point + undefined[i]) * 0.5F;
    const std::vector<float> found = sample(field.distance, middles);
    for (size_t i = 0; i < pairs; ++i) {
      if (std::isnan(found[i])) undefined[i] = middles[i];
      if (!std::isnan(found[i])) defined[i] = {middles[i], found[i]};
    }
  }
  size_t inside = 0;
  for (size_t i = 0; i < pairs; ++i)
    inside += defined[i].value < 0.02F * abs(starts[i].value) ? 1 : 0;
  return 2 * inside > pairs;
}

}  // namespace

Temper find_temper(const Field& field) {
  const Vec3f margin = (field.subject.high - field.subject.low) * 0.5F;
  std::vector<Vec3f> points = scatter({max(field.subject.low - margin, field.bounds.low),
                                       min(field.subject.high + margin, field.bounds.high)},
                                      kPoints);
  const bool solid = undefined_inside(field, points);
  const float size = largest(field.subject.high - field.subject.low);
  Temper temper{.steepness = field.steepness};
  if (temper.steepness == 0) {
    Descent descent(field);
    descent.run(points, kDescents);
    descent.lift(points);
    descent.run(points, kDescents - 1);
    temper.steepness = std::clamp(steepness_from(descent.claims), 1e-6F, 1e3F);
    temper.ceiling = ceiling_from(descent.claims, temper.steepness, size);
  }
  // Rays cross empty space of unknown distance in short steps.
  temper.undefined = temper.steepness * size / (solid ? -100.0F : 100.0F);
  return temper;
}

}  // namespace raylane::glsl
