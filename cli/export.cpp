#include <raylane/raylane.hpp>

#include "cli/commands.h"

namespace raylane::cli {

void add_export_command(CLI::App& app) {
  struct Arguments {
    std::string scene, output, format;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("export", "Write a scene as a Shadertoy-style shader");
  command.add_option("scene", arguments->scene, "Scene file")->required()->type_name("SCENE");
  command.add_option("--format", arguments->format, "The shader's language; glsl by default")
      ->check(CLI::IsMember({"glsl"}))
      ->type_name("FORMAT");
  command.add_option("-o,--output", arguments->output, "The shader's file")
      ->required()
      ->type_name("FILE");
  command.callback([arguments] {
    std::error_code absent;
    if (std::filesystem::equivalent(arguments->scene, arguments->output, absent))
      throw Error(arguments->output + ": the shader would replace its own scene");
    save_glsl(Scene::load(arguments->scene), arguments->output);
  });
}

}  // namespace raylane::cli
