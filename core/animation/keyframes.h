// Values that change with time: {"keys": [[seconds, value], ...]}.
#pragma once

#include <functional>

#include "core/document/form.h"

namespace raylane {

const Form& keyframes_form();

class Keyframes {
 public:
  /// Turns what a key holds into a plain value.
  using Lookup = std::function<Value(const Value&)>;

  static bool are(const Value& value);

  /// Throws a Fault for wrong keys. `object` must outlive this.
  explicit Keyframes(const Value& object);

  /// The first and the last key hold before and after the others. Throws a Fault if two
  /// neighbouring keys cannot be mixed.
  Value at(double seconds, const Lookup& lookup) const;
  /// Calls `at` for every pair of neighbours, so that no fault waits for a late frame.
  void check_all(const Lookup& lookup) const;

 private:
  enum class Easing : uint8_t { linear, step, ease_in, ease_out, ease_in_out };

  struct Keyframe {
    double seconds;
    const Value* value;
    Easing easing;  ///< on the way to the next key
  };

  static double eased(double share, Easing easing);

  std::vector<Keyframe> keys_;
};

}  // namespace raylane
