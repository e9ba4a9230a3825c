#include "core/passes/checkpoint.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

#include "core/system/files.h"

namespace raylane {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMagic = "raylane checkpoint ";
/// Change it with the format, and with the meaning of TileProgress.
constexpr std::string_view kVersion = "1\n";

std::string head_for(const std::string& key) {
  return fmt::format("{}{}{}", kMagic, kVersion, key);
}

std::string first_bytes(std::istream&& stream, size_t most) {
  std::string text(most, '\0');
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  return text;
}

/// Calls `transfer(bytes, size)` for each part after the head, in the file's order. Returns the
/// checksum.
template <class Sums, class Transfer>
uint64_t for_each_part(const std::string& head, Sums& sums, const Transfer& transfer) {
  static_assert(std::is_trivially_copyable_v<TileProgress>);
  uint64_t checksum = XXH3_64bits(head.data(), head.size());
  const auto part = [&](auto* first, size_t count) {
    transfer(first, count * sizeof *first);
    checksum = XXH3_64bits_withSeed(first, count * sizeof *first, checksum);
  };
  part(&sums.total, 1);
  part(sums.samples.data(), sums.samples.size());
  for (size_t tile = 0; tile < sums.samples.size(); ++tile) {
    if (sums.samples[tile] > 0) part(&sums.tiles[tile], 1);
  }
  return checksum;
}

}  // namespace

bool checkpoint_exists(const fs::path& file) {
  std::error_code missing;
  if (!fs::exists(file, missing)) return false;
  if (!fs::is_regular_file(file) ||
      !kMagic.starts_with(first_bytes(std::ifstream(file), kMagic.size())))
    throw Error(fmt::format("{} is in the way: it is not a raylane checkpoint", file.string()));
  return true;
}

bool checkpoint_matches(const fs::path& file, const std::string& key) {
  const std::string head = head_for(key);
  return first_bytes(std::ifstream(file), head.size()) == head;
}

Accumulation load_checkpoint(const fs::path& file, const std::string& key, int tile_count) {
  const auto failure = [&](const char* cause) {
    return Error(fmt::format("the checkpoint {} {}", file.string(), cause));
  };
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw failure("cannot be read");
  const auto read = [&](void* bytes, size_t size) {
    if (!stream.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size)))
      throw failure("is damaged");
  };
  const std::string head = head_for(key);
  std::string found(head.size(), '\0');
  read(found.data(), found.size());
  if (found != head) throw failure("is of another scene, other settings or another raylane");

  Accumulation sums(tile_count, 0);
  const uint64_t checksum = for_each_part(head, sums, read);
  uint64_t stored = 0;
  read(&stored, sizeof stored);
  const auto [least, most] = std::ranges::minmax(sums.samples);
  if (stored != checksum || least < 0 || most > sums.total) throw failure("is damaged");
  return sums;
}

void save_checkpoint(const fs::path& file, const std::string& key, const Accumulation& sums) {
  replace_file(file, [&](LockedFile& draft) {
    const auto write = [&](const void* bytes, size_t size) {
      draft.append({static_cast<const char*>(bytes), size});
    };
    const std::string head = head_for(key);
    draft.append(head);
    const uint64_t checksum = for_each_part(head, sums, write);
    write(&checksum, sizeof checksum);
    draft.sync();
  });
}

}  // namespace raylane
