#pragma once

#include <tbb/parallel_invoke.h>

namespace raylane {

/// Calls work(0) and work(1): the two halves of a tree.
template <class Work> void for_both(bool in_parallel, const Work& work) {
  if (in_parallel) return tbb::parallel_invoke([&] { work(0); }, [&] { work(1); });
  work(0);
  work(1);
}

}  // namespace raylane
