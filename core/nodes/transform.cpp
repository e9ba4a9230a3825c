#include "core/nodes/transform.h"

#include <Eigen/SVD>

namespace raylane {
namespace {

using Decomposition = Eigen::JacobiSVD<Matrix3d, Eigen::NoQRPreconditioner>;

Pose read_matrix(const Fields& fields) {
  const List& rows = fields["matrix"].list();
  if (rows.size() != 3 && rows.size() != 4)
    fields.fail("matrix", "expected 3 or 4 rows, each a list of 4 numbers");
  for (const Value& row : rows) check(row, {.length = 4});
  if (rows.size() == 4 && rows[3] != Value(List{0, 0, 0, 1}))
    throw Fault(rows[3], "expected [0, 0, 0, 1]; the translation belongs in the last column");
  Pose pose;
  for (int entry = 0; entry < 12; ++entry)
    pose(entry / 4, entry % 4) = rows[entry / 4].list()[entry % 4].number();
  return pose;
}

}  // namespace

Form transform_form() {
  return {
      {"scale",
       {.length = 3, .one_for_all = true, .low = 0, .open = true},
       "One factor, or one for each axis. Applied first.",
       1},
      {"matrix", rules::list_of({.length = 4}), "Any affine map, as 3 or 4 rows. Applied second."},
      {"rotate", rules::vector, "Degrees about the fixed x, then y, then z axis.", {0, 0, 0}},
      {"angle", rules::number, "Degrees about `axis`, after `rotate`.", 0},
      {"axis", rules::vector, "What `angle` turns about, of any length.", {0, 1, 0}},
      {"translate", rules::vector, "Applied last.", {0, 0, 0}},
  };
}

void read_deformation(const Fields& fields, Node& node) {
  const bool has_matrix = fields.has("matrix");
  if (!has_matrix && !fields.has("scale")) return;
  Vector3d stretches = fields.vector("scale");
  node.pose = Eigen::Scaling(stretches);
  if (has_matrix) {
    node.pose = read_matrix(fields) * node.pose;
    stretches = Decomposition(node.pose.linear()).singularValues();
    if (!(stretches.minCoeff() > 1e-12 * stretches.maxCoeff()))
      fields.fail("matrix", "expected a matrix that has an inverse");
  }
  node.scale = stretches.maxCoeff();
  node.distortion = node.scale / stretches.minCoeff();
}

Pose read_rigid_motion(const Fields& fields) {
  Pose pose(Eigen::Translation3d(fields.vector("translate")));
  if (fields.has("rotate")) {
    const Vector3d degrees = fields.vector("rotate");
    for (int axis = 0; axis < 3; ++axis)
      pose.linear() = rotation(Vector3d::Unit(axis), degrees[axis]) * pose.linear();
  }
  if (fields.has("angle"))
    pose.linear() = rotation(fields.unit_vector("axis"), fields.number("angle")) * pose.linear();
  return pose;
}

double largest_stretch(const Matrix3d& map) { return Decomposition(map).singularValues()[0]; }

Matrix3d nearest_rotation(const Matrix3d& map) {
  Matrix3d scaled = map / map.row(0).stableNorm();
  if (scaled.isUnitary(1e-9)) return scaled;
  const Decomposition parts(scaled, Eigen::ComputeFullU | Eigen::ComputeFullV);
  return parts.matrixU() * parts.matrixV().transpose();
}

}  // namespace raylane
