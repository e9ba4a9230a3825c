#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/scene_flags.h"

namespace raylane::cli {
namespace {

struct RenderArguments {
  std::vector<std::string> scenes;
  std::string output;
  std::vector<std::string> aovs;
  SceneFlags flags;
};

std::filesystem::path output_for(std::string pattern, const std::filesystem::path& scene) {
  constexpr std::string_view kField = "{scene}";
  if (const size_t at = pattern.find(kField); at != std::string::npos)
    pattern.replace(at, kField.size(), scene.stem().string());
  return pattern;
}

void render(const RenderArguments& arguments) {
  std::vector<Layer> layers{Layer::color};
  for (const std::string& name : arguments.aovs) {
    if (std::ranges::count(layers, layer_named(name)) == 0) layers.push_back(layer_named(name));
  }
  const PixelType type = pixel_type_for(arguments.output, layers);
  std::map<std::filesystem::path, std::string> writers;
  for (const std::string& scene : arguments.scenes) {
    const auto [earlier, is_new] = writers.emplace(output_for(arguments.output, scene), scene);
    if (!is_new) {
      throw Error(
          fmt::format("{} and {} would both be written to {}; {{scene}} in the output stands for "
                      "each scene's name",
                      earlier->second, scene, earlier->first.string()));
    }
  }

  for (const std::string& scene : arguments.scenes) {
    const std::filesystem::path output = output_for(arguments.output, scene);
    ProgressBar bar(output.filename().string());
    RenderOptions options = arguments.flags.options();
    options.progress = [&](double share) {
      bar.show(share);
      return true;
    };
    arguments.flags.load(scene).render(layers, options, type).save(output);
  }
}

}  // namespace

void add_render_command(CLI::App& app) {
  const auto arguments = std::make_shared<RenderArguments>();
  CLI::App& command = *app.add_subcommand("render", "Render scenes to image files");
  command.add_option("scenes", arguments->scenes, "Scene files")->required()->type_name("SCENE");
  command
      .add_option("-o,--output", arguments->output,
                  "A .png, .jpg, .hdr or .exr file; {scene} stands for the scene's name")
      ->required()
      ->type_name("FILE");
  command.add_option("--aov", arguments->aovs, "More layers for an .exr: depth, normal, albedo")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  arguments->flags.add_to(command);
  command.callback([arguments] { render(*arguments); });
}

}  // namespace raylane::cli
