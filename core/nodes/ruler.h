#pragma once

#include "core/nodes/node.h"

namespace raylane {

/// Turns a primitive's lengths into floats of ordinary size; the leaf's pose scales them back.
class Ruler {
 public:
  /// Of the box around the primitive's origin that holds it.
  explicit Ruler(const Vector3d& half_size)
      : unit_(unit_for(half_size.maxCoeff())), half_size_(half_size) {}

  float operator()(double length) const { return static_cast<float>(length / unit_); }
  Vec3f operator()(const Vector3d& lengths) const { return to_vec3f(lengths / unit_); }
  Vec3f half_size() const { return (*this)(half_size_); }

  Leaf leaf(const Shape& shape, const Pose& pose = Pose::Identity()) const {
    return {shape, centered_box(half_size_ / unit_), pose * Eigen::Scaling(unit_), unit_};
  }

 private:
  double unit_;
  Vector3d half_size_;
};

}  // namespace raylane
