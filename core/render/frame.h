#pragma once

#include "core/scene/description.h"

namespace raylane {

/// The kernels' view of a scene. It points into both arguments.
Frame make_frame(const Description& description, const World& world);

}  // namespace raylane
