#include <fmt/format.h>

#include "core/scene/description.h"

namespace raylane {
namespace {

using Eigen::Vector2d;

enum class Convention : uint8_t { opencv, opengl };

const Form& camera_form() {
  static const Rule focal_length{.low = 1e-3, .high = 1e12};
  static const Rule pixels{.low = -1e7, .high = 1e7};
  static const Form form{
      {"position", rules::vector, "By default, where all objects are in view."},
      {"look_at", rules::vector, "By default, the middle of the objects."},
      {"up", rules::vector, "Points up in the picture.", {0, 1, 0}},
      {"fov", {.low = 0, .high = 180, .open = true}, "The vertical field of view, in degrees.", 40},
      {"projection", rules::one_of({"perspective", "orthographic", "equirectangular"}),
       "How directions and places become pixels.", "perspective"},
      {"height", rules::positive,
       "Of an orthographic view. By default, what `fov` takes in at `look_at`."},
      {"aperture", rules::not_negative,
       "The diameter of the lens, which blurs what is out of focus.", 0},
      {"focus", rules::positive, "The distance of the sharp plane. By default, that of `look_at`."},
      {"orbit", rules::number, "Swings the camera about `up` through `look_at`, in degrees.", 0},
      {"pitch", rules::number, "Then tilts the view upward, in degrees.", 0},
      {"yaw", rules::number, "Then turns the view to the right about `up`, in degrees.", 0},
      {"pose", rules::list_of({.length = 4}),
       "The matrix from camera to world, by rows; in place of `position`."},
      {"convention", rules::one_of({"opencv", "opengl"}), "Of `pose`, `cx` and `cy`.", "opencv"},
      {"fx", focal_length, "The focal length in pixel widths, in place of `fov`; `fy` by default."},
      {"fy", focal_length, "The focal length in pixel heights; `fx` by default."},
      {"cx", pixels, "The principal point, from the left; the middle by default."},
      {"cy", pixels, "The principal point, from the top; the middle by default."},
      {"resolution",
       {.length = 2, .low = 1, .high = 1e6},
       "The image size that fx, fy, cx and cy are for; the image's own by default."},
  };
  return form;
}

bool parallel(const Vector3d& a, const Vector3d& b) { return a.cross(b).norm() < 1e-9; }

/// Leaves a tenth of the picture free around the objects.
constexpr double kMargin = 1.1;

/// Toward the front, the right and above.
Vector3d default_side(const Vector3d& up) {
  return Eigen::Quaterniond::FromTwoVectors(Vector3d::UnitY(), up) *
         Vector3d(0.5, 0.45, 0.85).normalized();
}

/// Far enough to see the whole box from any side. `slopes` are those of the picture's edges.
Vector3d orbiting_position(const Box3& box, const Vector3d& target, const Vector3d& up,
                           const Vector2d& slopes) {
  const double radius = (box.max() - target).cwiseMax(target - box.min()).stableNorm();
  const double slope = slopes.minCoeff();
  return target + default_side(up) * (radius > 0 ? radius : 1) * std::sqrt(1 + 1 / (slope * slope));
}

/// Just far enough to see every corner of the box.
Vector3d framing_position(const Box3& box, const Vector3d& target, const Vector3d& up,
                          const Vector2d& slopes) {
  const Vector3d back = default_side(up);
  const Vector3d right = up.cross(back).normalized();
  const Vector3d top = back.cross(right);
  double distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vector3d p = box.corner(static_cast<Box3::CornerType>(corner)) - target;
    const Vector2d aside(std::abs(p.dot(right)), std::abs(p.dot(top)));
    distance = std::max(distance, p.dot(back) + kMargin * aside.cwiseQuotient(slopes).maxCoeff());
  }
  return target + back * (distance > 0 ? distance : 1);
}

void refuse_together(const Fields& fields, std::string_view given,
                     std::initializer_list<std::string_view> others) {
  for (const std::string_view other : others) {
    if (fields.has(given) && fields.has(other))
      fields.fail(other, fmt::format("a camera cannot have both {} and {}", given, other));
  }
}

void read_lens(const Fields& fields, const Film& film, Camera& camera) {
  const Vector2d size(film.width, film.height);
  const Vector2d calibrated = fields.has("resolution") ? Vector2d(fields.component("resolution", 0),
                                                                  fields.component("resolution", 1))
                                                       : size;
  const Vector2d shrink = calibrated.cwiseQuotient(size);
  const double to_corner = fields.choice<Convention>("convention") == Convention::opencv ? 0.5 : 0;
  camera.pixel.fill(2 * std::tan(radians(fields.number("fov")) / 2) / film.height);
  camera.center = size / 2;
  constexpr std::array kFocal{"fx", "fy"};
  constexpr std::array kCenter{"cx", "cy"};
  for (int axis = 0; axis < 2; ++axis) {
    refuse_together(fields, kFocal[axis], {"fov"});
    if (const char* focal = kFocal[fields.has(kFocal[axis]) ? axis : 1 - axis]; fields.has(focal))
      camera.pixel[axis] = shrink[axis] / fields.number(focal);
    if (fields.has(kCenter[axis]))
      camera.center[axis] = (fields.number(kCenter[axis]) + to_corner) / shrink[axis];
  }
}

void read_pose(const Fields& fields, Camera& camera) {
  refuse_together(fields, "pose", {"position", "look_at", "up", "orbit", "pitch", "yaw"});
  const List& rows = fields["pose"].list();
  if (rows.size() != 3 && rows.size() != 4)
    fields.fail("pose", "expected a matrix of 3 or 4 rows, each a list of 4 numbers");
  Eigen::Matrix4d matrix = Eigen::Matrix4d::Identity();
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < 4; ++column)
      matrix(row, column) = rows[row].list()[column].number();
  }
  // Files often round a matrix to a few digits.
  constexpr double kSlack = 2e-3;
  if (!matrix.row(3).isApprox(Eigen::RowVector4d::UnitW(), kSlack))
    throw Fault(rows[3], "expected [0, 0, 0, 1]; the position belongs in the last column");
  const Matrix3d axes = matrix.topLeftCorner<3, 3>();
  if (!axes.isUnitary(kSlack) || axes.determinant() < 0)
    fields.fail("pose", "expected a rotation and a translation, with no scale, shear or mirror");
  const bool looks_along_z = fields.choice<Convention>("convention") == Convention::opencv;
  camera.position = matrix.col(3).head<3>();
  camera.forward = axes.col(2).normalized() * (looks_along_z ? 1 : -1);
  camera.up = axes.col(0).cross(camera.forward).normalized();
  camera.right = camera.forward.cross(camera.up);
}

/// The lens must have been read. Returns the distance to what the camera looks at.
double read_aim(const Fields& fields, const Film& film, const Box3& objects, Camera& camera) {
  const Box3 subject = objects.isEmpty() ? centered_box(Vector3d::Ones()) : objects;
  Vector3d up = fields.unit_vector("up");
  const Vector3d target = fields.has("look_at") ? fields.vector("look_at") : subject.center();
  const Vector2d slopes = camera.pixel.cwiseProduct(Vector2d(film.width, film.height)) / 2;
  const Matrix3d orbit = rotation(up, fields.number("orbit"));
  camera.position = fields.has("position") ? fields.vector("position")
                    : fields.has("orbit")  ? orbiting_position(subject, target, up, slopes)
                                           : framing_position(subject, target, up, slopes);
  if (target == camera.position && fields.has("look_at"))
    fields.fail("look_at", "look_at equals position, so the view has no direction");
  const Vector3d forward = target == camera.position
                               ? Vector3d(-Vector3d::UnitZ())
                               : (target - camera.position).stableNormalized();
  if (parallel(forward, up)) {
    if (fields.has("up")) fields.fail("up", "up lies along the view, so the picture has no top");
    up = -Vector3d::UnitZ();
  }
  const Vector3d right = forward.cross(up).normalized();
  const Matrix3d turn =
      orbit * rotation(up, -fields.number("yaw")) * rotation(right, fields.number("pitch"));
  if (!orbit.isIdentity(0)) camera.position = target + orbit * (camera.position - target);
  camera.right = turn * right;
  camera.up = turn * right.cross(forward);
  camera.forward = turn * forward;
  return (target - camera.position).stableNorm();
}

/// With no position given, stands well back, so that the ground fills the view, and frames the box.
void make_orthographic(const Fields& fields, const Film& film, const Box3& objects, double distance,
                       Camera& camera) {
  double height = camera.pixel.y() * film.height * distance;
  if (!fields.has("position") && !fields.has("pose")) {
    if (!objects.isEmpty() && !fields.has("fov") && !fields.has("orbit")) {
      Pose to_view = Pose::Identity();
      to_view.linear() << camera.right.transpose() * film.height / film.width,
          camera.up.transpose(), camera.forward.transpose();
      const Box3 seen = transformed(to_view * Eigen::Translation3d(-camera.position), objects);
      height = 2 * kMargin * seen.max().cwiseMax(-seen.min()).head<2>().maxCoeff();
    }
    camera.position -= camera.forward * (3 * distance);
    if (!fields.has("focus")) camera.focus += 3 * distance;
  }
  if (fields.has("height")) height = fields.number("height");
  if (!(height > 0)) throw Fault(fields.object(), "an orthographic camera needs a `height` here");
  camera.pixel.fill(height / film.height);
}

void read_projection(const Fields& fields, const Film& film, const Box3& objects, double distance,
                     Camera& camera) {
  camera.projection = fields.choice<Projection>("projection");
  camera.aperture = fields.number("aperture");
  camera.focus = fields.has("focus") ? fields.number("focus") : distance;
  if (camera.aperture > 0 && !(camera.focus > 0))
    fields.fail("aperture", "this camera needs a `focus` too");
  const auto refuse = [&](std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (fields.has(key))
        fields.fail(key,
                    fmt::format("the {} projection has no {}", fields["projection"].text(), key));
    }
  };
  if (camera.projection != Projection::orthographic) refuse({"height"});
  if (camera.projection != Projection::perspective) refuse({"fx", "fy", "cx", "cy"});
  if (camera.projection == Projection::orthographic)
    make_orthographic(fields, film, objects, distance, camera);
  if (camera.projection == Projection::equirectangular) {
    refuse({"aperture"});
    camera.pixel = {radians(360) / film.width, radians(180) / film.height};
  }
}

}  // namespace

Camera read_camera(const Value& object, const Film& film, const Box3& objects) {
  const Fields fields(object, camera_form());
  Camera camera;
  read_lens(fields, film, camera);
  if (fields.has("pose")) read_pose(fields, camera);
  const double distance = fields.has("pose") ? 0 : read_aim(fields, film, objects, camera);
  read_projection(fields, film, objects, distance, camera);
  if (!(camera.position.lpNorm<Eigen::Infinity>() < 100 * kLargestNumber))
    throw Fault(object, "the camera would stand too far away for floats; is `fov` too small?");
  return camera;
}

Rule camera_rule() { return rules::object(camera_form); }

}  // namespace raylane
