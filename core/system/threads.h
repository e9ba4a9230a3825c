// Runs work on TBB without touching the host program's limits or floating-point mode.
#pragma once

#include <cfenv>
#include <functional>

namespace raylane {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&hosts_); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
  std::fenv_t hosts_{};
};

/// Runs `work` in an arena of at most `threads` threads (0: all), in the default floating-point
/// mode.
void run_on_threads(int threads, const std::function<void()>& work);

}  // namespace raylane
