#pragma once

#include "core/nodes/node.h"

namespace raylane {

/// A sphere that dwarfs the other objects is their ground, and floats measured from its centre are
/// too coarse for them. This anchors each such sphere at its point nearest to the smallest object.
void anchor_globes(std::vector<Model>& models);

}  // namespace raylane
