#pragma once

#include <chrono>
#include <string>

namespace raylane::cli {

/// A bar with the time left, on standard error. It shows only on a terminal and only for work that
/// takes a while, and it erases itself.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(double share);
  /// Makes room for a message. The next update draws the bar again.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
};

}  // namespace raylane::cli
