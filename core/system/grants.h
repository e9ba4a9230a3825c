// Limits on processors that an affinity mask does not show.
#pragma once

#include <filesystem>
#include <optional>

namespace raylane {

/// The tightest CPU quota of this process's control groups, rounded up to whole processors.
/// `root` is where /proc and /sys are.
std::optional<int> cgroup_processors(const std::filesystem::path& root = "/");

/// What Slurm gave this task, which holds also on a cluster that does not enforce it.
std::optional<int> slurm_processors();

}  // namespace raylane
