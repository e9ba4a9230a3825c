#include "cli/scene_flags.h"

#include "cli/flag_values.h"

namespace raylane::cli {

void SceneFlags::add_to(CLI::App& command) {
  const auto set_size = [this](const std::string& text) {
    const std::vector<int> size =
        numbers_in(text, R"((\d{1,9})[xX](\d{1,9}))", "--size", "1920x1080");
    changes_.insert(changes_.end(), {{"/image/width", size[0]}, {"/image/height", size[1]}});
  };
  const auto set_crop = [this](const std::string& text) {
    const std::vector<int> crop = numbers_in(
        text, R"((\d{1,9}), *(\d{1,9}), *(\d{1,9}), *(\d{1,9}))", "--crop", "0,0,640,480");
    options_.crop = Region{crop[0], crop[1], crop[2], crop[3]};
  };
  const auto override_with = [this](const char* pointer) {
    return [this, pointer](const auto& value) { changes_.emplace_back(pointer, value); };
  };
  const auto set_values = [this](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) changes_.push_back(parse_change(text));
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--set", set_values, "Replace any value of the scene, as in /camera/fov=30")
      ->allow_extra_args(false)
      ->type_name("POINTER=VALUE");
  command
      .add_option_function<std::string>("--size", set_size,
                                        "Size of the image, in place of the scene's")
      ->type_name("WxH");
  command
      .add_option_function<int>("--samples", override_with("/image/samples"),
                                "Rays a pixel, in place of the scene's")
      ->type_name("N");
  command
      .add_option_function<double>("--noise", override_with("/image/noise"),
                                   "A pixel takes no more samples once its noise is below this")
      ->type_name("LEVEL");
  command
      .add_option_function<double>("--precision", override_with("/integrator/precision"),
                                   "Hit tolerance in pixels; 0.01 is for references")
      ->type_name("PIXELS");
  command
      .add_option_function<std::string>(
          "--integrator", override_with("/integrator/type"),
          "What a pixel shows; `steps` is a heat map of where the scene is slow")
      ->type_name("TYPE");
  command
      .add_option_function<std::string>("--crop", set_crop, "Render only this part of the image")
      ->type_name("X,Y,W,H");
  command.add_option("--threads", options_.threads, "Threads to use; all processors by default")
      ->type_name("N")
      ->check(CLI::Range(0, 1 << 16).description(""));
  command.add_option("--simd", options_.simd, "auto, scalar, sse4, avx2, avx512 or neon")
      ->type_name("TARGET");
}

Scene SceneFlags::load(const std::filesystem::path& file) const {
  return Scene::load(file, changes_);
}

}  // namespace raylane::cli
