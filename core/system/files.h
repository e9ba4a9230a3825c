// Whole files in and out. Failures throw an Error that names the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/system/locked_file.h"
#include "raylane/error.hpp"

namespace raylane {

struct WriteError : Error {
  WriteError(const std::filesystem::path& file, std::error_code cause);
  bool disk_is_full;
};

/// While it lives, it hears of each file that this thread is about to read. `hear` may be empty.
class ReadListener {
 public:
  using Hear = std::function<void(const std::filesystem::path&)>;

  explicit ReadListener(const Hear& hear);
  ~ReadListener();
  ReadListener(const ReadListener&) = delete;
  ReadListener& operator=(const ReadListener&) = delete;

  /// This thread's, to pass on to another that reads for it.
  static Hear current();
  /// For readers other than read_file.
  static void announce(const std::filesystem::path& file);

 private:
  const Hear* outer_;
};

/// With its dot, and in lower case.
std::string extension_of(const std::filesystem::path& file);

std::string read_file(const std::filesystem::path& file, uintmax_t max_bytes);
/// The same for a file that must be UTF-8.
std::string read_text(const std::filesystem::path& file, uintmax_t max_bytes);

/// The earliest time there is for a missing file.
inline std::filesystem::file_time_type modification_time(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::last_write_time(file, missing);
}

/// Makes missing folders. The file appears whole or not at all, and a failure leaves the old one,
/// whose permissions hold for the new.
/// `when_written` runs once the bytes are safe, just before the file appears.
void write_file(const std::filesystem::path& file, std::string_view bytes,
                const std::function<void()>& when_written = {});

/// The same for a regular file that `fill` writes piece by piece.
void replace_file(const std::filesystem::path& file, const std::function<void(LockedFile&)>& fill);

/// Removes what a killed writer of this file left behind. The next write would do so too.
void remove_abandoned_draft(const std::filesystem::path& file);

}  // namespace raylane
