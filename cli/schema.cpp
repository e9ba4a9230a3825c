#include <fmt/format.h>

#include <raylane/raylane.hpp>

#include "cli/commands.h"

namespace raylane::cli {

void add_schema_command(CLI::App& app) {
  app.add_subcommand("schema", "Print the JSON Schema of scene files, for editors")->callback([] {
    fmt::print("{}\n", scene_schema());
  });
}

}  // namespace raylane::cli
