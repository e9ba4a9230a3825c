#include <fmt/format.h>

#include <csignal>
#include <raylane/raylane.hpp>

#include "cli/commands.h"

namespace raylane::cli {

void report_error(const std::string& message) { fmt::print(stderr, "raylane: {}\n", message); }

namespace {

int run(int argc, char** argv) {
  CLI::App app("Renders signed distance fields with SIMD instructions, on all cores.", "raylane");
  app.set_version_flag("--version", fmt::format("raylane {}", version()));
  app.footer(
      "Example: raylane render scene.json -o picture.png\nRun `raylane COMMAND --help` for a "
      "command's options.");
  app.require_subcommand(0, 1);
  add_render_command(app);
  add_check_command(app);
  add_compare_command(app);
  add_bench_command(app);
  add_export_command(app);
  add_schema_command(app);
  add_info_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0 && app.get_subcommands().empty() && argc > 1 &&
        argv[1][0] != '-')
      throw Error(fmt::format("there is no command \"{}\"; `raylane --help` lists them", argv[1]));
    return app.exit(error) == 0 ? 0 : kExitError;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return kExitError;
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace raylane::cli

int main(int argc, char** argv) {
  using namespace raylane::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a file size limit is an error like a full disk
  try {
    return run(argc, argv);
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return kExitError;
}
