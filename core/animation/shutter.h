// Motion blur: each sample number sees the scene at a time of its own.
#pragma once

#include "raylane/scene.hpp"

namespace raylane {

/// Whether the samples of the scene's image differ in time.
bool is_blurred(const Scene& scene);

/// When a sample is taken, from 0 as the shutter opens to 1 as it closes. The first 2^n samples
/// lie one in each of 2^n equal parts.
double shutter_share(int sample);

class Shutter {
 public:
  /// The shutter is open around the scene's own time.
  explicit Shutter(const Scene& scene);

  /// The scene at that share of the way, with the image and the integrator of its own time.
  const Scene& at(double share);

 private:
  double middle_, length_;
  Scene latest_;
};

}  // namespace raylane
