// The record of a folder of images, as JSON Lines. Any number of processes may add to it at once.
#pragma once

#include <filesystem>
#include <map>

#include "raylane/value.hpp"

namespace raylane {

class Manifest {
 public:
  /// Creates nothing yet. Throws Error for a file that is something else.
  explicit Manifest(const std::filesystem::path& file);

  /// Reads what earlier runs recorded, for `is_up_to_date`.
  void recall();
  /// Whether the image was made from these inputs, and still has the bytes that it had then.
  bool is_up_to_date(const std::filesystem::path& image, const std::string& inputs_hash) const;

  /// The last line about an image is the one that counts.
  void add(const std::filesystem::path& image, const std::string& inputs_hash,
           const std::string& file_hash, const Record& details) const;

  /// Leaves one line for each image, sorted by name: the same bytes however the work was divided.
  void tidy() const;

 private:
  struct Line {
    std::streamoff offset;
    size_t hash_of_head;
  };
  /// By the start of the line, which names the image.
  using Index = std::map<std::string, Line, std::less<>>;

  Index read_index() const;
  std::string key_of(const std::filesystem::path& image) const;

  std::filesystem::path file_, folder_;
  Index recalled_;
};

}  // namespace raylane
