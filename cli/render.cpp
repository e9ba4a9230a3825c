#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "cli/commands.h"
#include "cli/flag_values.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/scene_flags.h"
#include "cli/watch.h"

namespace raylane::cli {
namespace {

struct RenderArguments {
  Batch batch;
  std::vector<std::string> scenes, layers{"color"}, aovs, sweeps;
  SceneFlags flags;
  bool watch = false;
};

void write_raw_frame(std::span<const std::byte> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0)
    throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

Batch batch_of(const RenderArguments& arguments) {
  Batch batch = arguments.batch;
  batch.scenes.assign(arguments.scenes.begin(), arguments.scenes.end());
  batch.changes = arguments.flags.changes();
  batch.options = arguments.flags.options();
  batch.options.time_limit = arguments.batch.options.time_limit;
  batch.options.checkpoint_interval =
      arguments.watch ? 0 : arguments.batch.options.checkpoint_interval;
  batch.options.preview_interval = arguments.batch.options.preview_interval;
  for (const std::string& sweep : arguments.sweeps) batch.sweeps.push_back(parse_sweep(sweep));
  batch.layers.clear();
  for (const auto& names : {arguments.layers, arguments.aovs}) {
    for (const std::string& name : names) {
      if (std::ranges::count(batch.layers, layer_named(name)) == 0)
        batch.layers.push_back(layer_named(name));
    }
  }
  if (batch.output == "-") {
    if (isatty(STDOUT_FILENO) != 0) throw Error("raw frames need a pipe or a file, not a terminal");
    batch.stream = write_raw_frame;
  }
  return batch;
}

/// Prints a scene's first few failures, and each cause once: a lost texture fails every frame.
class FailureLog {
 public:
  void add(const BatchFailure& failure) {
    constexpr size_t kMostPerScene = 10;
    if (std::exchange(scene_, failure.scene) != failure.scene) printed_.clear();
    const std::string cause = failure.message.substr(0, failure.message.rfind(" (at "));
    if (printed_.size() == kMostPerScene || !printed_.insert(cause).second) return;
    report_error(failure.message + (failure.image.empty() ? "" : " [" + failure.image + "]"));
  }

 private:
  std::filesystem::path scene_;
  std::set<std::string> printed_;
};

void print_summary(const BatchSummary& summary) {
  std::string line = fmt::format("{} of {} images rendered", summary.rendered, summary.images);
  if (summary.up_to_date > 0) line += fmt::format(", {} up to date", summary.up_to_date);
  if (summary.failed > 0) line += fmt::format(", {} failed", summary.failed);
  if (!summary.stopped_by.empty()) line += "; stopped: " + summary.stopped_by;
  for (const auto& scene : summary.failed_scenes) line += "\n  failed: " + scene.string();
  fmt::print(stderr, "{}\n", line);
}

/// Shows progress and failures. The batch stops on an interrupt, or once `outdated` is true.
BatchSummary run(Batch batch, const std::function<bool()>& outdated) {
  ProgressBar bar(std::filesystem::path(batch.output).filename().string());
  batch.options.progress = [&](double share) {
    bar.show(share);
    return !interrupted() && !outdated();
  };
  batch.options.notify = [&](const std::string& message) {
    bar.erase();
    report_error(message);
  };
  FailureLog log;
  batch.on_failure = [&](const BatchFailure& failure) {
    bar.erase();
    log.add(failure);
  };
  try {
    return render_batch(batch);
  } catch (const Error&) {
    obey_interrupt();
    throw;
  }
}

void render(const Batch& batch) {
  const BatchSummary summary = run(batch, [] { return false; });
  if (summary.images != 1 || batch.resume || !summary.stopped_by.empty()) print_summary(summary);
  obey_interrupt();
  if (!summary.complete()) throw Exit{kExitError};
}

/// Every round reads all files anew, so nothing stale is kept.
void watch(Batch batch) {
  for (const std::filesystem::path& scene : batch.scenes) {
    if (std::error_code missing; std::filesystem::is_other(scene, missing))
      throw Error(fmt::format("cannot watch {}: it is not a regular file", scene.string()));
  }
  while (!interrupted()) {
    Watchlist inputs;
    batch.on_read = [&](const std::filesystem::path& file) { inputs.add(file); };
    const auto start = std::chrono::steady_clock::now();
    std::string outcome = "failed";
    try {
      const BatchSummary summary = run(batch, [&] { return inputs.changed(); });
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      if (summary.complete()) outcome = fmt::format("rendered in {:.2f} s", took.count());
    } catch (const Cancelled&) {
      continue;
    } catch (const Error& error) {
      if (inputs.empty()) throw;  // the fault is in the options
      report_error(error.what());
    }
    if (!interrupted() && !inputs.changed())
      fmt::print(stderr, "{}; watching for changes\n", outcome);
    inputs.wait();
  }
  obey_interrupt();
}

void add_batch_flags(CLI::App& command, RenderArguments& arguments) {
  Batch& batch = arguments.batch;
  const auto set_frames = [&batch](const std::string& text) {
    const std::vector<int> ends =
        numbers_in(text, R"((\d{1,9})(?:-(\d{1,9}))?)", "--frames", "0-47");
    batch.frames = FrameRange{ends.front(), ends.back()};
  };
  const auto set_shard = [&batch](const std::string& text) {
    const std::vector<int> shard = numbers_in(text, R"((\d{1,9})/(\d{1,9}))", "--shard", "0/8");
    batch.shard = {shard[0], shard[1]};
  };
  const auto add = [&](const char* flag, const char* type, const char* help,
                       const std::function<void(const std::string&)>& set) {
    return command.add_option_function<std::string>(flag, set, help)
        ->type_name(type)
        ->group("Batches");
  };
  add("--frames", "A-B", "Only these frames, counted from 0; both ends are included", set_frames);
  command
      .add_option(
          "--sweep", arguments.sweeps,
          "An image for each value of a parameter or a JSON pointer: A,B,C or FROM:TO:COUNT")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUES")
      ->group("Batches");
  add("--overrides", "FILE", "An image for each line of this JSON Lines file",
      [&batch](const std::string& file) { batch.overrides = file; });
  add("--shard", "I/N", "Only every Nth image, starting with number I, counted from 0", set_shard);
  command
      .add_flag("--resume", batch.resume,
                "Render only what is missing or stale, and continue from checkpoints")
      ->group("Batches");
  CLI::Option* manifest =
      add("--manifest", "FILE", "In place of raylane-manifest.jsonl in the output's folder",
          [&batch](const std::string& file) { batch.manifest = file; });
  command
      .add_flag_callback(
          "--no-manifest", [&batch] { batch.manifest.emplace(); }, "Write only the images")
      ->excludes(manifest)
      ->group("Batches");
}

void add_long_render_flags(CLI::App& command, RenderOptions& options) {
  const auto add = [&](const char* flag, double& seconds, const char* help) {
    return command.add_option(flag, seconds, help)->type_name("SECONDS")->group("Long renders");
  };
  add("--time-limit", options.time_limit,
      "Take only the samples that fit in this time, for each image");
  add("--checkpoint-every", options.checkpoint_interval,
      "Save FILE.checkpoint, for --resume; 0 for never")
      ->capture_default_str();
  add("--preview-every", options.preview_interval, "Write FILE.preview.png; 0 for never")
      ->capture_default_str();
}

}  // namespace

void add_render_command(CLI::App& app) {
  const auto arguments = std::make_shared<RenderArguments>();
  CLI::App& command = *app.add_subcommand("render", "Render scenes to image files");
  command.add_option("scenes", arguments->scenes, "Scene files")->required()->type_name("SCENE");
  command
      .add_option("-o,--output", arguments->batch.output,
                  "A .png, .jpg, .hdr or .exr file, or - for raw RGB frames. #### stands for the "
                  "frame; {scene}, {layer}, {variant} and swept names are fields")
      ->required()
      ->type_name("FILE");
  const auto add_list = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    command.add_option(flag, names, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LIST");
  };
  add_list("--aov", arguments->aovs,
           "More layers: depth, normal, albedo, z, position, uv, id, alpha, variance");
  add_list("--layer", arguments->layers, "Layers in place of the colour");
  arguments->flags.add_to(command);
  command.add_flag("--watch", arguments->watch, "Render again whenever an input file is saved");
  add_batch_flags(command, *arguments);
  add_long_render_flags(command, arguments->batch.options);
  command.callback([arguments] {
    const Batch batch = batch_of(*arguments);
    defer_interrupts();
    arguments->watch ? watch(batch) : render(batch);
  });
}

}  // namespace raylane::cli
