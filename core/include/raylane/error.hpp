#pragma once

#include <stdexcept>

#define RAYLANE_API __attribute__((visibility("default")))

namespace raylane {

/// Bad input, or a file that cannot be read or written. The message names the cause.
class RAYLANE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A render was stopped by its progress callback.
class RAYLANE_API Cancelled : public Error {
 public:
  Cancelled() : Error("the render was cancelled") {}
};

}  // namespace raylane
