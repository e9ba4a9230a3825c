// What decided an image, for the manifest.
#pragma once

#include "core/batch/plan.h"
#include "core/passes/fingerprint.h"

namespace raylane {

struct Provenance {
  std::string hash;  ///< of all that can change a pixel, and of nothing else
  Record details;

  /// The hash for one of the image's files.
  std::string hash_for(const Output& output) const;
  /// The details for one of the image's files, which holds `pixels`.
  Record details_for(const Image& pixels) const;
};

/// Throws Error for a file that cannot be read.
Provenance provenance_of(const Scene& scene, int frame, Record variant, double time_limit,
                         Fingerprinter& fingerprinter);

}  // namespace raylane
