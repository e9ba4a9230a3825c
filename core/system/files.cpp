#include "core/system/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cstdio>
#include <locale>
#include <memory>
#include <utility>

namespace raylane {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

thread_local const ReadListener::Hear* listener = nullptr;

std::error_code last_error() { return {errno, std::generic_category()}; }

/// A link is followed, not replaced.
fs::path target_of(const fs::path& file) {
  return fs::is_symlink(file) ? fs::weakly_canonical(fs::absolute(file)) : file;
}

/// A file has one draft, which its writer locks. So those of killed writers cannot pile up.
fs::path draft_of(const fs::path& target) {
  const std::string name = target.filename();
  return target.parent_path() /
         fmt::format(".raylane-{:016x}.part", XXH3_64bits(name.data(), name.size()));
}

/// Waits for a living writer, which renames or removes its draft itself.
void remove_draft(const fs::path& draft) {
  try {
    const LockedFile abandoned(draft, O_NOFOLLOW);
    fs::remove(draft);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
  }
}

std::unique_ptr<LockedFile> start_draft(const fs::path& draft) {
  for (;; remove_draft(draft)) {
    try {
      return std::make_unique<LockedFile>(draft, O_CREAT | O_EXCL);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::file_exists) throw;
    }
  }
}

}  // namespace

WriteError::WriteError(const fs::path& file, std::error_code cause)
    : Error(fmt::format("cannot write {}: {}", file.string(), cause.message())),
      disk_is_full(cause.value() == ENOSPC || cause.value() == EDQUOT) {}

ReadListener::ReadListener(const Hear& hear) : outer_(std::exchange(listener, &hear)) {}

ReadListener::~ReadListener() { listener = outer_; }

ReadListener::Hear ReadListener::current() { return listener != nullptr ? *listener : Hear(); }

void ReadListener::announce(const fs::path& file) {
  if (listener != nullptr && *listener) (*listener)(file);
}

std::string extension_of(const fs::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  return extension;
}

std::string read_file(const fs::path& file, uintmax_t max_bytes) {
  ReadListener::announce(file);
  const auto failure = [&](const std::string& cause) {
    return Error(fmt::format("cannot read {}: {}", file.string(), cause));
  };
  const auto check_size = [&](uintmax_t size) {
    if (size > max_bytes)
      throw failure(fmt::format("it is over the limit of {} MiB", max_bytes >> 20));
  };
  const File stream(std::fopen(file.c_str(), "rb"));
  if (!stream) throw failure(last_error().message());
  std::string bytes;
  std::error_code no_size;  // a pipe has none
  if (const uintmax_t size = fs::file_size(file, no_size); !no_size) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 16384> chunk;
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), stream.get())) {
    check_size(bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(stream.get()) != 0) throw failure(last_error().message());
  return bytes;
}

std::string read_text(const fs::path& file, uintmax_t max_bytes) {
  std::string text = read_file(file, max_bytes);
  if (text.find('\0') == std::string::npos) return text;
  throw Error(fmt::format("cannot read {}: expected UTF-8 text, found a zero byte, as in UTF-16",
                          file.string()));
}

void replace_file(const fs::path& file, const std::function<void(LockedFile&)>& fill) {
  try {
    const fs::path target = target_of(file);
    if (target.has_parent_path()) fs::create_directories(target.parent_path());
    const fs::file_status old = fs::status(target);
    if (fs::exists(old) && access(target.c_str(), W_OK) != 0) throw std::system_error(last_error());
    const fs::path draft = draft_of(target);
    const std::unique_ptr<LockedFile> locked = start_draft(draft);
    try {
      std::error_code unsupported;  // by some file systems
      if (fs::is_regular_file(old)) fs::permissions(draft, old.permissions(), unsupported);
      fill(*locked);
      locked->flush();
      fs::rename(draft, target);
    } catch (...) {
      std::remove(draft.c_str());
      throw;
    }
  } catch (const std::system_error& error) {
    throw WriteError(file, error.code());
  }
}

void write_file(const fs::path& file, std::string_view bytes,
                const std::function<void()>& when_written) {
  // A pipe or a device is written to, not replaced.
  if (std::error_code missing; fs::is_other(file, missing)) {
    File device(std::fopen(file.c_str(), "wb"));
    if (!device || std::fwrite(bytes.data(), 1, bytes.size(), device.get()) != bytes.size() ||
        std::fclose(device.release()) != 0)
      throw WriteError(file, last_error());
    return when_written ? when_written() : void();
  }
  replace_file(file, [&](LockedFile& draft) {
    draft.append(bytes);
    if (when_written) when_written();
  });
}

void remove_abandoned_draft(const fs::path& file) {
  try {
    remove_draft(draft_of(target_of(file)));
  } catch (const std::system_error& error) {
    throw WriteError(file, error.code());
  }
}

}  // namespace raylane
