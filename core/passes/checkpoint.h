// An Accumulation as a file. In the machine's byte order it holds:
//
//   "raylane checkpoint 1\n", the key, the total of samples, each tile's count of samples,
//   the TileProgress of each tile that has any, and a checksum: XXH3 of each part, seeded by the
//   last.
#pragma once

#include <filesystem>
#include <string>

#include "core/passes/accumulation.h"

namespace raylane {

/// Whether there is a checkpoint, sound or not. Throws Error if something else has its name.
bool checkpoint_exists(const std::filesystem::path& file);

/// `key` is a hash of what the sums depend on. This looks no further than that.
bool checkpoint_matches(const std::filesystem::path& file, const std::string& key);

/// Throws an Error that says why the checkpoint is of no use.
Accumulation load_checkpoint(const std::filesystem::path& file, const std::string& key,
                             int tile_count);

/// The old checkpoint stays until the new one is whole and on the disk.
void save_checkpoint(const std::filesystem::path& file, const std::string& key,
                     const Accumulation& sums);

}  // namespace raylane
