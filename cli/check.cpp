#include <fmt/format.h>

#include <raylane/raylane.hpp>

#include "cli/commands.h"

namespace raylane::cli {
namespace {

void check(const std::vector<std::string>& files) {
  bool failed = false;
  for (const std::string& file : files) {
    try {
      Scene::load(file).prepare();
      fmt::print("{}: ok\n", file);
    } catch (const Error& error) {
      report_error(error.what());
      failed = true;
    }
  }
  if (failed) throw Exit{kExitError};
}

}  // namespace

void add_check_command(CLI::App& app) {
  const auto files = std::make_shared<std::vector<std::string>>();
  CLI::App& command =
      *app.add_subcommand("check", "Validate scenes and their textures without rendering");
  command.add_option("scenes", *files, "Scene files")->required()->type_name("SCENE");
  command.callback([files] { check(*files); });
}

}  // namespace raylane::cli
