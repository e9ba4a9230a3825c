// Which pixels are left out of a comparison.
#pragma once

#include "core/image/channels.h"
#include "raylane/compare.hpp"

namespace raylane {

/// What became of a pixel.
enum class Mark : uint8_t { agrees, masked, shifted, differs };

class Masks {
 public:
  /// Reads a mask that all images share. `options` must outlive this.
  explicit Masks(const CompareOptions& options);

  /// Each pixel of the image is `masked`, or else `agrees`.
  std::vector<Mark> marks_for(const ImageComparison& image) const;

 private:
  const CompareOptions& options_;
  std::optional<Channels> shared_;
};

}  // namespace raylane
