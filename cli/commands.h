// Each subcommand adds itself to the command line, with a callback that runs it.
#pragma once

#include <CLI/CLI.hpp>

namespace raylane::cli {

constexpr int kExitError = 2;

/// Thrown by a command that has reported its own failures.
struct Exit {
  int status;
};

void report_error(const std::string& message);

void add_render_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_compare_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_schema_command(CLI::App& app);
void add_info_command(CLI::App& app);

}  // namespace raylane::cli
