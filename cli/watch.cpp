#include "cli/watch.h"

#include <sys/stat.h>

#include <thread>
#include <utility>

#include "cli/interrupt.h"

namespace raylane::cli {
namespace {

constexpr std::chrono::milliseconds kInterval{50};

}  // namespace

Watchlist::Stamp Watchlist::stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  std::error_code vanished;
  return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctime,
          std::filesystem::last_write_time(file, vanished).time_since_epoch().count()};
}

Watchlist::Stamps Watchlist::current() const {
  Stamps stamps = stamps_;
  for (auto& [file, stamp] : stamps) stamp = stamp_of(file);
  return stamps;
}

void Watchlist::add(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  stamps_.try_emplace(file, stamp_of(file));
}

bool Watchlist::changed() {
  const std::scoped_lock lock(mutex_);
  if (!changed_ && std::chrono::steady_clock::now() >= next_look_) {
    changed_ = current() != stamps_;
    next_look_ = std::chrono::steady_clock::now() + kInterval;
  }
  return changed_;
}

void Watchlist::wait() {
  while (!interrupted() && !changed()) std::this_thread::sleep_for(kInterval);
  // A save may take several steps.
  const std::scoped_lock lock(mutex_);
  for (Stamps last; !interrupted() && std::exchange(last, current()) != current();)
    std::this_thread::sleep_for(kInterval);
}

}  // namespace raylane::cli
