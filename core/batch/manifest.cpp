// Every line begins {"image": NAME, "inputs_hash": HASH, "file_hash": HASH, so a long manifest is
// indexed without parsing it.
#include "core/batch/manifest.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "core/document/words.h"
#include "core/system/files.h"
#include "core/system/hash.h"

namespace raylane {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOpening = R"({"image": )";
constexpr std::string_view kAfterName = R"(, "inputs_hash": ")";
constexpr std::string_view kClosing = R"("format": 1})";

std::string head_of(const std::string& key, std::string_view inputs_hash,
                    std::string_view file_hash) {
  return fmt::format(R"({}{}{}", "file_hash": "{}", )", key, kAfterName, inputs_hash, file_hash);
}

bool starts_like_a_manifest(const fs::path& file) {
  std::string start(size_t{1} << 14, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  return start.empty() ||
         (start.starts_with(kOpening) && start.find(kAfterName) < start.find('\n'));
}

}  // namespace

Manifest::Manifest(const fs::path& file)
    : file_(file), folder_(fs::absolute(file).lexically_normal().parent_path()) {
  std::error_code missing;
  if (!fs::exists(file, missing)) return;
  if (!fs::is_regular_file(file) || !starts_like_a_manifest(file))
    throw Error(fmt::format("{} is in the way: it is not a raylane manifest", file.string()));
}

std::string Manifest::key_of(const fs::path& image) const {
  const fs::path name = fs::absolute(image).lexically_normal().lexically_relative(folder_);
  return std::string(kOpening) + json_string(name.generic_string());
}

Manifest::Index Manifest::read_index() const {
  static const size_t head_size = head_of("", hash_of(""), hash_of("")).size();
  Index index;
  std::ifstream stream(file_);
  std::streamoff offset = 0;
  for (std::string text; std::getline(stream, text); offset += std::ssize(text) + 1) {
    const std::string_view line = text;
    const size_t key_size = line.find(kAfterName);
    // A power cut may leave part of a line.
    if (!line.starts_with(kOpening) || !line.ends_with(kClosing) || key_size == std::string::npos)
      continue;
    index[text.substr(0, key_size)] = {
        offset, std::hash<std::string_view>()(line.substr(0, key_size + head_size))};
  }
  if (stream.bad()) throw Error(fmt::format("cannot read {}", file_.string()));
  return index;
}

void Manifest::recall() { recalled_ = read_index(); }

bool Manifest::is_up_to_date(const fs::path& image, const std::string& inputs_hash) const {
  const auto line = recalled_.find(key_of(image));
  std::error_code missing;
  return line != recalled_.end() && fs::is_regular_file(image, missing) &&
         line->second.hash_of_head ==
             std::hash<std::string>()(head_of(line->first, inputs_hash, hash_of_file(image)));
}

void Manifest::add(const fs::path& image, const std::string& inputs_hash,
                   const std::string& file_hash, const Record& details) const {
  const std::string members = Value(details).json();
  const std::string line = fmt::format("{}{}, {}\n", head_of(key_of(image), inputs_hash, file_hash),
                                       members.substr(1, members.size() - 2), kClosing);
  try {
    fs::create_directories(folder_);
    LockedFile locked(file_, O_CREAT);
    locked.append(locked.ends_a_line() ? line : '\n' + line);
    locked.flush();
  } catch (const std::system_error& error) {
    throw WriteError(file_, error.code());
  }
}

void Manifest::tidy() const {
  try {
    if (!fs::exists(file_)) return;
    const LockedFile locked(file_, 0);
    replace_file(file_, [&](LockedFile& draft) {
      constexpr size_t kChunk = 1 << 16;
      std::ifstream stream(file_);
      std::string chunk;
      std::string text;
      for (const auto& [key, line] : read_index()) {
        stream.clear();
        if (!std::getline(stream.seekg(line.offset), text))
          throw Error(fmt::format("cannot read {}", file_.string()));
        (chunk += text) += '\n';
        if (chunk.size() > kChunk) draft.append(std::exchange(chunk, {}));
      }
      draft.append(chunk);
    });
  } catch (const std::system_error& error) {
    throw WriteError(file_, error.code());
  }
}

}  // namespace raylane
