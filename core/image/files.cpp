#include "core/image/files.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <memory>
#include <random>

#include "raylane/error.hpp"

namespace raylane {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(const fs::path& path, const char* mode, std::string_view bytes) {
  File file(std::fopen(path.c_str(), mode));
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fclose(file.release()) == 0;
  return written ? std::error_code() : last_error();
}

std::error_code replace(const fs::path& file, std::string_view bytes) {
  std::error_code error;
  // A pipe or a device is written to, not replaced; a link is followed.
  if (fs::is_other(file, error)) return write_all(file, "wb", bytes);
  const fs::path target = fs::weakly_canonical(fs::absolute(file), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return error;

  std::random_device random;
  const fs::path draft =
      target.parent_path() / fmt::format(".raylane-{:08x}{:08x}.part", random(), random());
  error = write_all(draft, "wbx", bytes);
  if (!error) fs::rename(draft, target, error);
  if (error) std::remove(draft.c_str());
  return error;
}

}  // namespace

std::string read_file(const fs::path& file, uintmax_t max_bytes) {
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

void write_file(const fs::path& file, std::string_view bytes) {
  if (const std::error_code error = replace(file, bytes))
    throw Error(fmt::format("cannot write {}: {}", file.string(), error.message()));
}

}  // namespace raylane
