#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <utility>

namespace raylane::cli {

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double share) {
  constexpr int kWidth = 24;
  if (!on_terminal_ || share <= 0) return;
  const Clock::time_point now = Clock::now();
  if (now - last_drawn_ < std::chrono::milliseconds(100)) return;
  last_drawn_ = now;
  drawn_ = true;
  const auto left =
      std::lround(std::chrono::duration<double>(now - start_).count() * (1 - share) / share);
  const std::string bar(static_cast<size_t>(share * kWidth), '#');
  fmt::print(stderr, "\r{:.28} [{:<{}}] {:3.0f}%  {}:{:02} left\033[K", label_, bar, kWidth,
             100 * share, left / 60, left % 60);
}

}  // namespace raylane::cli
