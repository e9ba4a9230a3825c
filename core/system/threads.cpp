#include "core/system/threads.h"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <limits>
#include <map>
#include <mutex>

#include "core/system/grants.h"
#include "raylane/machine.hpp"

namespace raylane {
namespace {

/// Arenas are kept, because workers take far longer to join a new one than a small frame takes.
tbb::task_arena& arena_of(int threads) {
  static std::mutex mutex;
  static std::map<int, tbb::task_arena> arenas;
  const std::scoped_lock lock(mutex);
  return arenas.try_emplace(threads, threads).first->second;
}

}  // namespace

int default_threads() {
  constexpr int kNoLimit = std::numeric_limits<int>::max();
  static const int granted =
      std::min(cgroup_processors().value_or(kNoLimit), slurm_processors().value_or(kNoLimit));
  // TBB counts the processors of the affinity mask.
  return std::min(tbb::info::default_concurrency(), granted);
}

void run_on_threads(int threads, const std::function<void()>& work) {
  if (threads < 0) throw Error(fmt::format("threads: expected 0 or more, found {}", threads));
  const DefaultFloatMode float_mode;
  // An arena of one has room for one caller, so each thread has its own.
  thread_local tbb::task_arena alone(1);
  alone.initialize();
  // A fork copies TBB's locks, but not the workers that may hold them. This arena takes none.
  static const pid_t first_process = getpid();
  if (getpid() != first_process) return alone.execute(work);

  // TBB prints a warning for an arena that is larger than it may fill.
  const auto allowed = static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  threads = std::min(threads == 0 ? default_threads() : threads, allowed);
  if (threads == 1) return alone.execute(work);
  // Tasks inherit the floating-point mode that their context captures here.
  tbb::task_group_context context(tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings);
  arena_of(threads).execute([&] { tbb::task_group(context).run_and_wait(work); });
}

}  // namespace raylane
