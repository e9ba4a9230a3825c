// Notices when files are saved.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>

namespace raylane::cli {

/// Polls by name, so it follows a save by rename or through a link, sees a missing file appear, and
/// works on a network file system. Any thread may use it.
class Watchlist {
 public:
  /// Call it before the file is read, so that no save falls between the two.
  void add(const std::filesystem::path& file);

  bool empty() const { return stamps_.empty(); }

  /// Cheap to call often: it looks at the files only now and then.
  bool changed();
  /// Returns once a file has changed and all have come to rest, or on an interrupt.
  void wait();

 private:
  /// Zero for a missing file.
  using Stamp = std::array<int64_t, 4>;
  using Stamps = std::map<std::filesystem::path, Stamp>;

  static Stamp stamp_of(const std::filesystem::path& file);
  Stamps current() const;

  std::mutex mutex_;
  Stamps stamps_;
  bool changed_ = false;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace raylane::cli
