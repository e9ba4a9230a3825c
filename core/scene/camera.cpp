// A scene's camera as the matrices of computer vision.
#include "core/scene/state.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

template <size_t kSize, class Matrix>
std::array<std::array<double, kSize>, kSize> rows_of(const Matrix& matrix) {
  std::array<std::array<double, kSize>, kSize> rows{};
  for (size_t row = 0; row < kSize; ++row) {
    // Adding zero turns −0 into 0.
    for (size_t column = 0; column < kSize; ++column) rows[row][column] = matrix(row, column) + 0.0;
  }
  return rows;
}

}  // namespace

CameraMatrices Scene::camera(const RenderOptions& options) const {
  const DefaultFloatMode float_mode;
  const Camera& camera = state_->description.camera;
  const Region part = region(options);
  Matrix3d intrinsics = Matrix3d::Identity();
  intrinsics.diagonal().head<2>() = camera.pixel.cwiseInverse();
  intrinsics.col(2).head<2>() = camera.center - Eigen::Vector2d(part.x + 0.5, part.y + 0.5);
  if (camera.projection != Projection::perspective) intrinsics.setZero();
  Eigen::Isometry3d pose(Eigen::Translation3d(camera.position));
  pose.linear() << camera.right, -camera.up, camera.forward;
  return {rows_of<3>(intrinsics), rows_of<4>(pose), rows_of<4>(pose.inverse())};
}

}  // namespace raylane
