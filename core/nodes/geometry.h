// Set-up works in double precision with Eigen. These are its types, and the way down to floats.
#pragma once

#include <Eigen/Geometry>
#include <cmath>
#include <limits>
#include <numbers>

#include "simd/numbers/vec3.h"

namespace raylane {

using Eigen::Matrix3d;
using Eigen::Vector3d;
using Pose = Eigen::Transform<double, 3, Eigen::AffineCompact>;
using Box3 = Eigen::AlignedBox3d;

constexpr double kEndless = std::numeric_limits<double>::infinity();

inline Box3 centered_box(const Vector3d& half_size) { return {-half_size, half_size}; }
inline Box3 everywhere() { return centered_box(Vector3d::Constant(kEndless)); }
inline bool is_finite(const Box3& box) { return box.min().allFinite() && box.max().allFinite(); }
inline Box3 grown(const Box3& box, double margin) {
  return {box.min().array() - margin, box.max().array() + margin};
}

/// How far a box reaches from the y axis.
inline double reach_from_axis(const Box3& box) {
  const Vector3d farthest = box.max().cwiseMax(-box.min());
  return std::hypot(farthest.x(), farthest.z());
}

/// Encloses the image of a box, which may be endless. An empty box stays empty.
inline Box3 transformed(const Pose& pose, const Box3& box) {
  if (box.isEmpty()) return {};
  Box3 image(pose.translation());
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const double factor = pose(row, column);
      if (factor == 0) continue;
      image.min()[row] += factor * (factor > 0 ? box.min() : box.max())[column];
      image.max()[row] += factor * (factor > 0 ? box.max() : box.min())[column];
    }
  }
  return image;
}

inline double radians(double degrees) { return degrees * (std::numbers::pi / 180); }

/// Quarter turns come out exact, so that axis-aligned things stay so.
inline Matrix3d rotation(const Vector3d& unit_axis, double degrees) {
  const Matrix3d turn =
      Eigen::AngleAxisd(radians(std::fmod(degrees, 360)), unit_axis).toRotationMatrix();
  return turn.unaryExpr(
      [](double x) { return std::abs(x - std::rint(x)) < 1e-15 ? std::rint(x) : x; });
}

/// 1 for a length of ordinary size. Otherwise a power of two near it, by which to divide lengths
/// so that their squares fit a float.
inline double unit_for(double length) {
  const bool ordinary = length == 0 || (length > 1e-4 && length < 1e6);
  return ordinary ? 1 : std::exp2(std::ilogb(length));
}

inline Vec3d to_vec3d(const Vector3d& v) { return {v.x(), v.y(), v.z()}; }
inline Vec3f to_vec3f(const Vector3d& v) { return convert<float>(to_vec3d(v)); }
inline Matrix to_matrix(const Matrix3d& m) {
  return {to_vec3f(m.row(0)), to_vec3f(m.row(1)), to_vec3f(m.row(2))};
}
inline Affine to_affine(const Pose& pose) {
  return {to_matrix(pose.linear()), to_vec3f(pose.translation())};
}
inline Bounds to_bounds(const Box3& box) { return {to_vec3f(box.min()), to_vec3f(box.max())}; }

template <class T> Vector3d to_eigen(const Vec3<T>& v) { return {v.x, v.y, v.z}; }
inline Matrix3d to_eigen(const Matrix& m) {
  return (Matrix3d() << to_eigen(m.x), to_eigen(m.y), to_eigen(m.z)).finished().transpose();
}
inline Box3 to_eigen(const Bounds& box) { return {to_eigen(box.low), to_eigen(box.high)}; }

}  // namespace raylane
