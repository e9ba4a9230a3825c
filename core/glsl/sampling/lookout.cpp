#include "core/glsl/sampling/lookout.h"

#include <algorithm>

#include "core/glsl/sampling/samples.h"

namespace raylane::glsl {
namespace {

/// Whether the solid fills the side from which a default camera looks, or the sky.
bool is_roofed(const Field& field) {
  const Vec3f center = (field.subject.low + field.subject.high) * 0.5F;
  const float size = largest(field.subject.high - field.subject.low);
  const Bounds side{center + Vec3f{0.8F, 0.7F, 1.4F} * size,
                    center + Vec3f{1.6F, 1.4F, 2.8F} * size};
  const Bounds sky{center + Vec3f{-50, 50, -50} * size, center + Vec3f{50, 100, 50} * size};
  return std::ranges::any_of(std::array{side, sky}, [&](const Bounds& box) {
    const std::vector<float> values = sample(field.distance, scatter(box, 64));
    return std::ranges::count_if(values, [](float value) { return value < 0; }) > 32;
  });
}

/// The most open point that is near the origin.
Lookout find_room(const Program& program) {
  Lookout best{{}, {}, 0};
  float best_score = 0;
  for (const float half : {1.0F, 4.0F, 16.0F, 64.0F}) {
    const std::vector<Vec3f> points = scatter({{-half, -half, -half}, {half, half, half}}, 512);
    const std::vector<float> values = sample(program, points);
    for (size_t i = 0; i < points.size(); ++i) {
      const float score = values[i] / (4 + length(points[i]));
      if (!(score > best_score) || values[i] >= kLargestValue) continue;
      best_score = score;
      best = {points[i], {}, values[i]};
    }
  }
  return best;
}

}  // namespace

std::optional<Lookout> find_lookout(const Field& field) {
  if (!is_roofed(field)) return std::nullopt;
  Lookout lookout = find_room(field.distance);
  if (lookout.room == 0) return std::nullopt;
  std::ptrdiff_t longest = -1;
  for (const Vec3f& slanted : scatter({{-1, 0, -1}, {1, 0, 1}}, 32)) {
    const Vec3f ahead = normalize(slanted);
    std::vector<Vec3f> way(32);
    for (size_t i = 0; i < way.size(); ++i)
      way[i] = lookout.position + ahead * (lookout.room * static_cast<float>(i) / 4);
    const std::vector<float> values = sample(field.distance, way);
    const auto blocked = [&](float value) { return value < lookout.room / 8; };
    const std::ptrdiff_t clear = std::ranges::find_if(values, blocked) - values.begin();
    if (clear > longest) std::tie(longest, lookout.ahead) = std::pair(clear, ahead);
  }
  return lookout;
}

}  // namespace raylane::glsl
