// What matters to a march is not the field's gradient, which is wild in a fractal and endless at a
// jump, but its value against the true distance. So points descend to the surface, and each tells
// how far it said that was, and how far it was.
#include <algorithm>

#include "core/glsl/sampling/samples.h"
#include "core/glsl/sampling/sampling.h"

namespace raylane::glsl {
namespace {

constexpr int kPoints = 768;
constexpr int kDescents = 5;
/// After its descent a point is lifted by one of these shares of the subject, to descend again.
constexpr std::array kLifts{0.004F, 0.012F, 0.04F};

struct Visit {
  Vec3f point;
  float value;
};

bool holds(const Bounds& box, const Vec3f& p) { return largest(max(box.low - p, p - box.high)) <= 0; }

class Descent {
 public:
  explicit Descent(const Field& field)
      : field_(field), size_(largest(field.subject.high - field.subject.low)) {}

  /// Moves the points toward the surface by Newton's method, and notes the ratios on the way.
  void run(std::vector<Vec3f>& points, int steps) {
    const float nudge = 2e-4F * size_;
    const size_t count = points.size();
    std::vector<Visit> visits;
    uphill_.assign(count, {0, 1, 0});
    for (int step = 0; step < steps; ++step) {
      std::vector<Vec3f> probes = points;
      for (int axis = 0; axis < 3 && step + 1 < steps; ++axis) {
        for (Vec3f point : points) {
          point[axis] += nudge;
          probes.push_back(point);
        }
      }
      const std::vector<float> values = sample(field_.distance, probes);
      for (size_t i = 0; i < count; ++i) {
        visits.push_back({points[i], values[i]});
        if (step + 1 == steps) continue;
        const Vec3f rise{values[count + i] - values[i], values[2 * count + i] - values[i],
                         values[3 * count + i] - values[i]};
        const float way = values[i] * nudge / length(rise);
        if (!std::isfinite(way) || !std::isfinite(length(rise))) continue;
        uphill_[i] = normalize(rise);
        points[i] = points[i] - uphill_[i] * std::clamp(way, -size_ / 2, size_ / 2);
        points[i] = min(max(points[i], field_.bounds.low), field_.bounds.high);
      }
    }
    for (size_t from = 0; from < visits.size(); ++from) {
      float steepest = 0;
      for (size_t to = from % count; to < visits.size(); to += count)
        steepest = std::max(steepest, ratio(visits[from], visits[to]));
      if (steepest > 0) ratios.push_back(steepest);
    }
  }

  void lift(std::vector<Vec3f>& points) const {
    for (size_t i = 0; i < points.size(); ++i)
      points[i] = points[i] + uphill_[i] * (size_ * kLifts[i % kLifts.size()]);
  }

  std::vector<float> ratios;

 private:
  /// 0 unless `to` is on or near the surface, and far enough from `from` to tell.
  float ratio(const Visit& from, const Visit& to) const {
    const float way = length(to.point - from.point);
    const bool telling = from.value > 0 && from.value < kLargestValue &&
                         to.value < 0.1F * from.value && way > 2e-3F * size_ &&
                         holds(field_.bounds, from.point);
    return telling ? (from.value - std::max(to.value, 0.0F)) / way : 0;
  }

  const Field& field_;
  float size_;
  std::vector<Vec3f> uphill_;
};

float quantile(std::vector<float>& numbers, double share) {
  const auto at = numbers.begin() + std::lround(share * static_cast<double>(numbers.size() - 1));
  std::ranges::nth_element(numbers, at);
  return *at;
}

float steepness_from(std::vector<float>& ratios) {
  if (ratios.size() < 32) return 1;
  // The few worst are left to the march, which catches what they overshoot.
  const float worst = std::min(quantile(ratios, 0.99), 4 * std::max(quantile(ratios, 0.5), 1.0F));
  if (worst > 1.05F) return worst;
  return std::min(1.4F * quantile(ratios, 1), 1.0F);
}

/// Whether the field is NaN within the solid rather than beside it: then it falls to zero or below
/// on the way to where it is NaN.
bool undefined_inside(const Field& field, std::span<const Vec3f> points) {
  const std::vector<float> values = sample(field.distance, points);
  std::vector<Visit> defined;
  std::vector<Vec3f> undefined;
  for (size_t i = 0; i < points.size(); ++i)
    std::isnan(values[i]) ? undefined.push_back(points[i]) : defined.push_back({points[i], values[i]});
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
  for (size_t i = 0; i < pairs; ++i) inside += defined[i].value < 0.02F * abs(starts[i].value) ? 1 : 0;
  return 2 * inside > pairs;
}

}  // namespace

Temper find_temper(const Field& field) {
  std::vector<Vec3f> points = scatter(field.subject, kPoints);
  const bool solid = undefined_inside(field, points);
  Descent descent(field);
  descent.run(points, kDescents);
  descent.lift(points);
  descent.run(points, kDescents - 1);
  const float steepness = std::clamp(steepness_from(descent.ratios), 1e-6F, 1e6F);
  // Rays cross empty space of unknown distance in short steps.
  const float step = steepness * largest(field.subject.high - field.subject.low) / 100;
  return {steepness, solid ? -step : step};
}

}  // namespace raylane::glsl
