#include <fmt/format.h>

#include <raylane/raylane.hpp>

#include "cli/commands.h"
#include "cli/processor.h"

namespace raylane::cli {

void add_info_command(CLI::App& app) {
  app.add_subcommand("info", "Show this processor's SIMD targets")->callback([] {
    fmt::print("raylane {}\nprocessor: {}\nthreads: {}\nSIMD targets, best first:\n", version(),
               processor_name(), default_threads());
    for (const SimdTarget& target : simd_targets()) {
      fmt::print("  {:<7}{:>3} {}\n", target.name, target.lanes,
                 target.lanes == 1           ? "lane"
                 : target.fused_multiply_add ? "lanes, with FMA: the reference bits"
                                             : "lanes");
    }
  });
}

}  // namespace raylane::cli
