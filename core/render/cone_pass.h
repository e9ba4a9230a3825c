#pragma once

#include <memory>
#include <vector>

#include "raylane/scene.hpp"
#include "simd/kernels.h"

namespace raylane {

/// Runs a frame's cones (see simd/data/cones.h) in the current TBB arena, and holds their results.
/// A cone depends on the scene and its place in the whole image, never on the region.
class ConePass {
 public:
  /// Points the frame at the results. `pixels` is the size of the whole image.
  ConePass(const Kernels& kernels, Frame& frame, const Region& region, int64_t pixels);

 private:
  struct Job {
    ConeGrid grid;
    Clearances clearances;
  };

  Clearances add(const ConeGrid& grid, const Region& cones);
  void add_camera(Frame& frame, const Region& region);
  void add_light(const View& view, Light& light, int64_t pixels);

  std::vector<Job> jobs_;
  std::vector<std::shared_ptr<void>> storage_;
};

}  // namespace raylane
