#include "core/animation/shutter.h"

#include "core/scene/state.h"

namespace raylane {
namespace {

Scene with_fixed_film(const Scene& scene) {
  Record changes;
  for (const std::string key : {"image", "integrator"}) {
    if (const Value* still = scene.state().still.document.find(key))
      changes.emplace_back("/" + key, *still);
  }
  return scene.with(changes);
}

}  // namespace

bool is_blurred(const Scene& scene) {
  return scene.state().still.animation.shutter > 0 && scene.samples() > 1;
}

// Sobol's second dimension, which with a pixel's Hammersley points makes a net in space and time.
// The digital shift by 1/3 keeps the points off the edges of their strata.
double shutter_share(int sample) {
  uint32_t digits = 0x5555'5555;
  for (uint32_t direction = 1U << 31; sample != 0; sample /= 2, direction ^= direction >> 1) {
    if (sample % 2 != 0) digits ^= direction;
  }
  return digits * 0x1p-32;
}

Shutter::Shutter(const Scene& scene)
    : middle_(scene.time()),
      length_(scene.state().still.animation.shutter / scene.fps()),
      latest_(with_fixed_film(scene)) {}

const Scene& Shutter::at(double share) {
  return latest_ = latest_.at(middle_ + (share - 0.5) * length_);
}

}  // namespace raylane
