// Brings two files of any formats to layers whose values can be subtracted.
#pragma once

#include "core/image/channels.h"
#include "raylane/compare.hpp"

namespace raylane {

using Plane = std::shared_ptr<float[]>;

/// What a layer's values mean, which decides its default tolerance and how it is shown.
enum class Content {
  light,   ///< linear colour
  stored,  ///< what a PNG or JPEG file holds, from 0 to 1
  scalar,  ///< such as depth
  vector,  ///< such as a normal
  label,   ///< an id
};

struct LayerPair {
  std::string name;
  int width = 0, height = 0;
  std::vector<Plane> reference, test;  ///< one for each channel
  Content content = Content::light;
  Tolerance tolerance;
  /// A channel counts as no smaller than this share of its pixel's largest one.
  float coupling = 0;

  size_t pixels() const { return static_cast<size_t>(width) * height; }
};

struct Aligned {
  std::vector<LayerPair> layers;
  std::vector<std::string> faults;  ///< layers that cannot be paired
  std::vector<std::string> notes;
};

/// The images have one size, and are left as they are. The name `file` may tell
/// which layer a 16-bit picture holds.
Aligned align(const Channels& reference, const Channels& test, const std::string& file,
              const CompareOptions& options);

/// Clamps to [0, 1] and encodes, without rounding. NaN stays.
float to_stored(float linear, Encoding encoding);

}  // namespace raylane
