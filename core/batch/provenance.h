// What decided an image, for the manifest.
#pragma once

#include "core/batch/plan.h"

namespace raylane {

struct Provenance {
  std::string hash;  ///< of all that can change a pixel, and of nothing else
  Record details;

  /// The hash for one of the image's files.
  std::string hash_for(const Output& output) const;
  /// The details for one of the image's files, which holds `pixels`.
  Record details_for(const Output& output, const Image& pixels) const;
};

/// Hashes each file once, and each part of a document once for as long as it stays the same.
class Historian {
 public:
  explicit Historian(const RenderOptions& options);

  /// Throws Error for a file that cannot be read.
  Provenance trace(const Scene& scene, int frame, Record variant);

 private:
  const std::string& hash_of_member(const std::string& name, const Value& member);

  const RenderOptions& options_;
  std::string arithmetic_;
  std::map<std::filesystem::path, std::string> files_;
  std::map<std::string, std::pair<Value, std::string>> members_;
};

}  // namespace raylane
