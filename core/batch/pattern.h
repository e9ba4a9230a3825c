// Names of output files, such as "out/{scene}_####.png".
#pragma once

#include <filesystem>

#include "raylane/value.hpp"

namespace raylane {

class Pattern {
 public:
  /// Throws Error for a brace with no partner.
  explicit Pattern(std::string_view text);

  bool has_fields() const { return !parts_.empty(); }
  bool has_field(std::string_view name) const;
  /// The deepest folder that all names share.
  std::filesystem::path folder() const;

  /// Throws Error for a field that is not among `values`. No value can lead into another folder.
  std::filesystem::path fill(const Record& values) const;

 private:
  struct Part {
    std::string text_before;
    std::string field;
    size_t digits;  ///< a whole number is padded to this many
  };

  std::vector<Part> parts_;
  std::string ending_;
};

}  // namespace raylane
