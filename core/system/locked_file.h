#pragma once

#include <filesystem>
#include <string_view>

namespace raylane {

/// An open file that no other LockedFile holds, in any process. The system releases the lock of a
/// process that is killed. Failures throw std::system_error.
class LockedFile {
 public:
  /// Waits for the lock. If its holder renames or removes the file, the path is opened anew.
  /// `flags` are added to those of open(2).
  LockedFile(const std::filesystem::path& path, int flags);
  ~LockedFile();
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;

  /// Adds all of the bytes, or none.
  void append(std::string_view bytes);
  /// Whether the file is empty or ends in a newline.
  bool ends_a_line() const;
  /// Reports the failures that a network file system holds back until a file is closed.
  void flush() const;
  /// Waits until the bytes are on the disk.
  void sync() const;

 private:
  int descriptor_ = -1;
  off_t size_ = 0;
};

}  // namespace raylane
