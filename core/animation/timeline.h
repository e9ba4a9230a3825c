// Turns a document with keyframes, parameters and a turntable into the still one of a moment.
#pragma once

#include <memory>

#include "core/animation/keyframes.h"

namespace raylane {

constexpr size_t kLongestParameter = 16;

const Form& animation_form();
/// Of {"parameter": NAME}.
const Form& reference_form();

struct Animation {
  int frames = 1;
  double fps = 24;
  double shutter = 0;  ///< the share of a frame that an image spans
};

struct Still {
  /// Every value is where it was in the source, and what does not vary is shared with the source.
  Value document;
  Animation animation;
};

/// Knows where a document varies, so that the cost of a moment does not grow with the rest.
/// Faults point into the source document; one in `animation` is an Error that names its place.
class Timeline {
 public:
  /// Searches only the top-level members that differ from those of `earlier`, which may be null.
  Timeline(Value source, const Timeline* earlier);

  const Value& source() const { return source_; }
  Still at(double seconds) const;

  class Section;

 private:
  Value source_;
  std::vector<std::shared_ptr<const Section>> sections_;  ///< one for each top-level member
};

}  // namespace raylane
