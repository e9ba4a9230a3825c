#include "core/scene/description.h"

namespace raylane {
namespace {

const Form& camera_form() {
  static const Form form{
      {"position", rules::vector, "By default, where all objects are in view."},
      {"look_at", rules::vector, "By default, the middle of the objects."},
      {"up", rules::vector, "Points up in the picture.", {0, 1, 0}},
      {"fov", {.low = 0, .high = 180, .open = true}, "The vertical field of view, in degrees.", 40},
      {"pitch", rules::number, "Then tilts the view upward, in degrees.", 0},
      {"yaw", rules::number, "Then turns the view to the right about `up`, in degrees.", 0},
  };
  return form;
}

bool parallel(const Vector3d& a, const Vector3d& b) { return a.cross(b).norm() < 1e-9; }

/// From the front, the right and above, just far enough to see every corner of the box.
Vector3d framing_position(const Box3& box, const Vector3d& target, const Vector3d& up, double fov,
                          double aspect) {
  const Eigen::Quaterniond upright = Eigen::Quaterniond::FromTwoVectors(Vector3d::UnitY(), up);
  const Vector3d back = upright * Vector3d(0.5, 0.45, 0.85).normalized();
  const Vector3d right = up.cross(back).normalized();
  const Vector3d top = back.cross(right);
  const double slope = std::tan(radians(fov) / 2) / 1.1;
  double distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vector3d p = box.corner(static_cast<Box3::CornerType>(corner)) - target;
    distance = std::max(
        distance,
        p.dot(back) + std::max(std::abs(p.dot(top)), std::abs(p.dot(right)) / aspect) / slope);
  }
  return target + back * (distance > 0 ? distance : 1);
}

}  // namespace

Camera read_camera(const Value& object, const Film& film, const Box3& objects) {
  const Fields fields(object, camera_form());
  const double fov = fields.number("fov");
  const Box3 subject = objects.isEmpty() ? centered_box(Vector3d::Ones()) : objects;
  Vector3d up = fields.unit_vector("up");
  const Vector3d target = fields.has("look_at") ? fields.vector("look_at") : subject.center();
  const Vector3d position =
      fields.has("position")
          ? fields.vector("position")
          : framing_position(subject, target, up, fov, 1.0 * film.width / film.height);
  if (target == position && fields.has("look_at"))
    fields.fail("look_at", "look_at equals position, so the view has no direction");
  const Vector3d forward =
      target == position ? Vector3d(-Vector3d::UnitZ()) : (target - position).stableNormalized();
  if (parallel(forward, up)) {
    if (fields.has("up")) fields.fail("up", "up lies along the view, so the picture has no top");
    up = -Vector3d::UnitZ();
  }
  const Vector3d right = forward.cross(up).normalized();
  const Matrix3d turn =
      rotation(up, -fields.number("yaw")) * rotation(right, fields.number("pitch"));
  return {position, turn * right, turn * right.cross(forward), turn * forward, fov};
}

}  // namespace raylane
