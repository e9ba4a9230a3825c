#include "core/system/locked_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

namespace raylane {
namespace {

[[noreturn]] void fail(int code = errno) { throw std::system_error(code, std::generic_category()); }

}  // namespace

LockedFile::LockedFile(const std::filesystem::path& path, int flags) {
  for (;; close(descriptor_)) {
    descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC | flags, 0666);
    if (descriptor_ < 0) fail();
    // A file system with no locks still serves a single writer.
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
    struct stat held {};
    struct stat named {};
    if (fstat(descriptor_, &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_dev == named.st_dev && held.st_ino == named.st_ino) {
      size_ = held.st_size;
      return;
    }
  }
}

LockedFile::~LockedFile() {
  flock(descriptor_, LOCK_UN);  // a forked child may hold the descriptor too
  close(descriptor_);
}

void LockedFile::append(std::string_view bytes) {
  off_t end = size_;
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), end);
    if (count < 0) {
      const int code = errno;
      if (code == EINTR) continue;
      std::ignore = ftruncate(descriptor_, size_);
      fail(code);
    }
    bytes.remove_prefix(count);
    end += count;
  }
  size_ = end;
}

bool LockedFile::ends_a_line() const {
  char last = '\n';
  if (size_ > 0 && pread(descriptor_, &last, 1, size_ - 1) < 0) fail();
  return last == '\n';
}

void LockedFile::sync() const {
  if (fsync(descriptor_) != 0) fail();
}

void LockedFile::flush() const {
  if (close(dup(descriptor_)) != 0) fail();
}

}  // namespace raylane
