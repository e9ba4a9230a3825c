// A hash of all that can change a pixel, for manifests and checkpoints.
#pragma once

#include <map>

#include "raylane/scene.hpp"

namespace raylane {

struct Fingerprint {
  std::string hash;
  Record files;     ///< each that the scene reads, with its hash
  Record settings;  ///< the size, samples, camera and arithmetic
};

/// Hashes each file once, and each part of a document once for as long as it stays the same.
class Fingerprinter {
 public:
  explicit Fingerprinter(const RenderOptions& options);

  /// Throws Error for a file that cannot be read.
  Fingerprint operator()(const Scene& scene);

 private:
  Record settings_of(const Scene& scene) const;
  const std::string& hash_of_member(const std::string& name, const Value& member);

  const RenderOptions& options_;
  std::string arithmetic_;
  std::map<std::filesystem::path, std::string> files_;
  std::map<std::string, std::pair<Value, std::string>> members_;
};

}  // namespace raylane
