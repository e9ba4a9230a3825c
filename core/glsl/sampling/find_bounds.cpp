// Points of all sizes descend to a field's surface. Those from far away land on its outermost
// parts.
#include <Eigen/LU>

#include "core/glsl/sampling/samples.h"
#include "core/glsl/sampling/sampling.h"
#include "core/nodes/geometry.h"

namespace raylane::glsl {
namespace {

/// Points start in cubes around the origin, of half sides 2^-3 to 2^15.
constexpr int kSmallestCube = -3, kLargestCube = 15;
constexpr int kPointsPerCube = 64;
constexpr int kMostSteps = 24;
/// A surface that is found this far out is taken to go on for ever.
constexpr double kFarOut = 1 << 13;

std::vector<Vector3d> surface_points(const Program& program) {
  const std::vector<Vec3f> spread =
      scatter({{-1, -1, -1}, {1, 1, 1}}, kPointsPerCube * (kLargestCube - kSmallestCube + 1));
  std::vector<Vec3f> points;
  std::vector<float> nudges;
  for (int i = 0; i < std::ssize(spread); ++i) {
    points.push_back(spread[i] * std::ldexp(1.0F, kSmallestCube + i / kPointsPerCube));
    nudges.push_back(1e-3F * length(points.back()));
  }
  std::vector<Vector3d> found;
  for (int step = 0; step < kMostSteps && !points.empty(); ++step) {
    const std::vector<Bearing> bearings = take_bearings(program, points, nudges);
    size_t left = 0;
    for (size_t i = 0; i < bearings.size(); ++i) {
      const auto [value, uphill, way] = bearings[i];
      const float size = length(points[i]);
      // A short way alone could be the sign of a jump, or of noise.
      if (std::abs(way) < 1e-3F * size && std::abs(value) < 1e-3F * size) {
        found.push_back(to_eigen(points[i]));
      } else if (!std::isnan(way) && size < kFieldHorizon) {
        const float limit = 4 * size + 1;
        points[left] = points[i] - uphill * std::clamp(way, -limit, limit);
        nudges[left] = 1e-4F * length(points[left]) + 1e-3F * std::min(std::abs(way), size);
        ++left;
      }
    }
    points.resize(left);
  }
  return found;
}

/// Around the cells of a grid over `box` that may hold the surface, or that are inside. The
/// field may reach zero within a cell if it changes by its own value there, whatever its scale.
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
    for (const int stride : strides) {
      const int at = i / stride % side;
      const float before = values[at > 0 ? i - stride : i + stride];
      const float after = values[at + 1 < side ? i + stride : i - stride];
      const float gentler = std::fmin(std::abs(before - values[i]), std::abs(after - values[i]));
      change += std::isfinite(gentler) ? gentler : 0;
    }
    if (values[i] <= change) found.extend(to_eigen(points[i]));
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

/// A landscape shows best at the largest size at which it is still far from flat. A field that
/// never flattens is a thing with endless parts, and shows best at the smallest.
Box3 subject_of_endless(const Program& program) {
  const Vector3d center = ground_at_origin(program);
  std::vector<std::pair<Box3, double>> cubes;
  double roughest = 0;
  for (int doublings = -2; doublings <= 12; ++doublings) {
    const Box3 cube = grown(Box3(center), std::ldexp(1.0, doublings));
    roughest = std::max(roughest, cubes.emplace_back(cube, roughness(program, cube)).second);
  }
  const bool flattens = cubes.back().second < 0.3 * roughest;
  std::erase_if(cubes, [&](const auto& cube) { return cube.second <= 0.6 * roughest; });
  if (cubes.empty()) return grown(Box3(center), 1);
  return flattens ? cubes.back().first : cubes.front().first;
}

/// Many fields never say more than some number, as they start from `float d = 10.`. Such a one ends
/// where a shader's march would have used up its steps.
double horizon_of(const Program& program) {
  constexpr int kSteps = 200;
  const std::vector<float> values =
      sample(program, scatter(to_bounds(centered_box(Vector3d::Constant(kFarOut))), 64));
  const auto is_cap = [&](float value) {
    return value > 0 && std::ranges::count(values, value) > 16;
  };
  const auto cap = std::ranges::find_if(values, is_cap);
  return cap == values.end() ? kFieldHorizon : std::min(kSteps * *cap, kFieldHorizon);
}

}  // namespace

bool find_bounds(Field& field) {
  Box3 hull;
  bool endless = false;
  for (const Vector3d& point : surface_points(field.distance)) {
    if (point.norm() < kFarOut) hull.extend(point);
    endless = endless || point.norm() >= kFarOut;
  }
  // Far out, a field may show a surface only because its arithmetic breaks down.
  const double size = hull.isEmpty() ? 0 : hull.sizes().maxCoeff();
  const bool has_thing = size > 0 && (!endless || size < kFarOut / 32);
  field.subject =
      to_bounds(has_thing ? grown(hull, 0.02 * size) : subject_of_endless(field.distance));
  field.bounds = to_bounds(centered_box(Vector3d::Constant(horizon_of(field.distance)))
                               .extend(grown(to_eigen(field.subject), size)));
  if (endless || !has_thing) return true;

  // The descents may have missed a part, so grids look around what they found.
  const Box3 around = grown(hull, size);
  const Box3 rough = narrowed(field.distance, around, 24).extend(to_eigen(field.subject));
  if (!around.contains(rough)) return true;
  field.bounds = to_bounds(narrowed(field.distance, rough, 24).extend(to_eigen(field.subject)));
  return false;
}

}  // namespace raylane::glsl
