// Finds which files to compare.
#pragma once

#include "raylane/compare.hpp"

namespace raylane {

/// Whether the extension is that of a format that raylane reads.
bool has_image_name(const std::filesystem::path& file);

/// The names and paths of all images. Those without a partner have their verdicts already.
std::vector<ImageComparison> find_pairs(const std::filesystem::path& reference,
                                        const std::filesystem::path& test);

}  // namespace raylane
