// The keys that scale, turn and move a node.
#pragma once

#include "core/nodes/node.h"

namespace raylane {

Form transform_form();

/// Sets the node's pose, scale and distortion from `scale` and `matrix`.
void read_deformation(const Fields& fields, Node& node);
/// What follows those.
Pose read_rigid_motion(const Fields& fields);

/// The most by which a linear map stretches a length.
double largest_stretch(const Matrix3d& map);
/// The rotation, or reflection, that is nearest to a linear map.
Matrix3d nearest_rotation(const Matrix3d& map);

}  // namespace raylane
