// Closes in on a field's surface from far away, one grid after another.
#include <Eigen/LU>

#include "core/glsl/sampling/samples.h"
#include "core/glsl/sampling/sampling.h"
#include "core/scene/geometry.h"

namespace raylane::glsl {
namespace {

/// A cell may hold the surface if the field could reach zero within this many cells, at the rate
/// at which it changes there. So the field need not be a distance, nor of any scale.
constexpr float kReach = 2;
constexpr int kCoarseSide = 17;
constexpr int kFineSide = 41;
constexpr int kMostGrids = 60;

/// Around the cells of a grid over `box` that may hold the surface, or that are inside.
Box3 narrowed(const Program& program, const Box3& box, int side) {
  const Vector3d cell = box.sizes() / side;
  const std::array strides{1, side, side * side};
  std::vector<Vec3f> points(static_cast<size_t>(side) * side * side);
  for (int i = 0; i < std::ssize(points); ++i) {
    const Vector3d place(i % side + 0.5, i / side % side + 0.5, i / strides[2] % side + 0.5);
    points[i] = to_vec3f(box.min() + place.cwiseProduct(cell));
  }
  const std::vector<float> values = sample(program, points);
  Box3 found;
  for (int i = 0; i < std::ssize(points); ++i) {
    // Of the two sides the gentler counts, so that a jump is not taken for a slope.
    float change = 0;
    float least = values[i];
    for (const int stride : strides) {
      const int at = i / stride % side;
      const float before = values[at > 0 ? i - stride : i + stride];
      const float after = values[at + 1 < side ? i + stride : i - stride];
      const float gentler = std::fmin(std::abs(before - values[i]), std::abs(after - values[i]));
      change += std::isfinite(gentler) ? gentler : 0;
      least = std::fmin(least, std::fmin(before, after));
    }
    const bool lowest_around = values[i] == least && change > 0 && values[i] <= 8 * change;
    if (values[i] <= kReach / 2 * change || lowest_around) found.extend(to_eigen(points[i]));
  }
  return found.isEmpty() ? found : Box3(found.min() - cell, found.max() + cell);
}

/// How far the field is from a plane's within a cube, against how much it changes there.
double roughness(const Program& program, const Box3& cube) {
  constexpr int kCount = 512;
  const std::vector<Vec3f> points = scatter(to_bounds(cube), kCount);
  const std::vector<float> values = sample(program, points);
  Eigen::Matrix4d gram = Eigen::Matrix4d::Zero();
  Eigen::Vector4d moments = Eigen::Vector4d::Zero();
  double squares = 0;
  for (int i = 0; i < kCount; ++i) {
    if (!std::isfinite(values[i])) continue;
    const Eigen::Vector4d row =
        ((to_eigen(points[i]) - cube.center()) / cube.sizes().x()).homogeneous();
    const double value = values[i] / cube.sizes().x();
    gram += row * row.transpose();
    moments += row * value;
    squares += value * value;
  }
  const double unexplained = squares - moments.dot(gram.inverse() * moments);
  return unexplained > 1e-6 ? std::sqrt(unexplained / kCount) : 0;
}

/// A point of the surface straight above or below the origin, or else the origin.
Vector3d ground_at_origin(const Program& program) {
  constexpr int kSteps = 400;
  std::vector<Vec3f> points;
  for (int i = -kSteps; i <= kSteps; ++i) {
    const auto size = static_cast<float>(std::abs(i)) / 40;
    points.push_back({0, size * size * size * size * (i < 0 ? -1.0F : 1.0F), 0});
  }
  const std::vector<float> values = sample(program, points);
  for (int step = 1; step <= kSteps; ++step) {
    for (const int at : {kSteps - step, kSteps + step}) {
      if (values[at] * values[kSteps] <= 0) return to_eigen(points[at]);
    }
  }
  return Vector3d::Zero();
}

/// An endless field shows best at the largest size at which it is still far from flat.
Box3 subject_of_endless(const Program& program) {
  const Vector3d center = ground_at_origin(program);
  std::vector<std::pair<Box3, double>> cubes;
  double roughest = 0;
  for (int doublings = -2; doublings <= 12; ++doublings) {
    const Box3 cube = grown(Box3(center), std::ldexp(1.0, doublings));
    roughest = std::max(roughest, cubes.emplace_back(cube, roughness(program, cube)).second);
  }
  Box3 subject = grown(Box3(center), 1);
  for (const auto& [cube, own] : cubes) {
    if (own > 0.6 * roughest) subject = cube;
  }
  return subject;
}

}  // namespace

bool find_bounds(Field& field) {
  const Box3 all = centered_box(Vector3d::Constant(kFieldHorizon));
  Box3 box = all;
  bool seen = false;
  for (int grid = 0; grid < kMostGrids; ++grid) {
    // Until it has shown a slope, a field may be capped or undefined this far out.
    const Box3 found = narrowed(field.distance, box, kCoarseSide);
    if (found.isEmpty() && seen) break;
    const Box3 next = found.isEmpty() ? centered_box(box.sizes() / 6) : found;
    seen = !found.isEmpty();
    const bool settled = (next.sizes().array() > 0.9 * box.sizes().array()).all();
    box = next;
    if (settled || box.sizes().maxCoeff() < 1e-6) break;
  }
  const bool endless = !seen || box.sizes().maxCoeff() > kFieldHorizon / 4;
  if (!endless) {
    const Box3 tighter = narrowed(field.distance, box, kFineSide);
    if (!tighter.isEmpty()) box = tighter;
  }
  field.bounds = to_bounds(endless ? all : box);
  field.subject = to_bounds(endless ? subject_of_endless(field.distance) : box);
  return endless;
}

}  // namespace raylane::glsl
