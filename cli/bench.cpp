#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/processor.h"
#include "cli/scene_flags.h"
#include "cli/timing.h"

namespace raylane::cli {
namespace {

using Json = nlohmann::ordered_json;

struct BenchArguments {
  std::string scene, output;
  bool json = false, no_pruning = false, alone = false;
  int packets = 0;
  Schedule schedule;
  SceneFlags flags;
};

/// The chosen target first. Without a choice, all of them; with one, scalar to compare it with.
std::vector<SimdTarget> targets_to_time(const BenchArguments& arguments) {
  const std::string& chosen = arguments.flags.options().simd;
  const std::vector<SimdTarget> all = simd_targets();
  std::vector<SimdTarget> targets;
  std::ranges::copy_if(all, std::back_inserter(targets), [&](const SimdTarget& target) {
    return chosen == "auto" || target.name == chosen;
  });
  if (targets.empty()) targets.push_back({chosen, 0, false});  // rendering will say what there is
  if (targets.back().name != all.back().name) targets.push_back(all.back());
  if (arguments.alone) targets.resize(1);
  return targets;
}

Json difference(const Image& a, const Image& b) {
  const size_t pixels = static_cast<size_t>(a.width()) * a.height();
  const float* first = a.floats();
  const float* second = b.floats();
  float largest = 0;
  size_t visible = 0;
  for (size_t pixel = 0; pixel < pixels; ++pixel) {
    float error = 0;
    for (size_t i = 3 * pixel; i < 3 * pixel + 3; ++i)
      error = std::max(error, std::abs(first[i] - second[i]));
    largest = std::max(largest, error);
    visible += error > 1.0F / 255 ? 1 : 0;
  }
  return {{"largest", largest}, {"pixels_over_1_in_255", visible}};
}

Json describe(const Timing& timing, const std::vector<Timing>& all) {
  const Statistics& statistics = timing.statistics;
  const auto ratio = [](uint64_t a, uint64_t b) {
    return b == 0 ? Json() : Json(static_cast<double>(a) / static_cast<double>(b));
  };
  const double median = timing.quantile(0.5);
  Json stages;
  for (const auto& [name, seconds] : statistics.stages) stages[name] = seconds * 1e3;
  return {{"simd", timing.target.name},
          {"lanes", timing.target.lanes},
          {"frame_ms", median},
          {"spread", (timing.quantile(0.75) - timing.quantile(0.25)) / median},
          {"rays_per_second", static_cast<double>(statistics.rays) / median * 1e3},
          {"steps_per_ray", ratio(statistics.steps, statistics.rays)},
          {"lane_use", ratio(statistics.steps, statistics.lane_steps)},
          {"speedup_over_scalar",
           all.back().target.lanes == 1 ? Json(all.back().quantile(0.5) / median) : Json()},
          {"difference", difference(timing.image, all[0].image)},
          {"stage_ms", stages},
          {"runs_ms", timing.milliseconds}};
}

void print_tables(const Json& report) {
  const auto cell = [](const Json& number, const char* format, double factor = 1) {
    return number.is_null() ? "-"
                            : fmt::format(fmt::runtime(format), number.get<double>() * factor);
  };
  const auto text = [](const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  fmt::print("{}: {}x{}; samples a pixel: {}; cells: {}; threads: {} of {}\n\n",
             text(report["scene"]), text(report["width"]), text(report["height"]),
             text(report["samples"]), text(report["cells"]), text(report["threads"]),
             text(report["processor"]));
  constexpr const char* kRow = "{:<8}{:>10}{:>8}{:>6}{:>9}{:>11}{:>10}{:>11}  {}\n";
  fmt::print(kRow, "target", "ms", "spread", "runs", "Mrays/s", "steps/ray", "lane use",
             "vs scalar", "image vs " + text(report["simd"]));
  for (const Json& row : report["targets"]) {
    const Json& off = row["difference"];
    fmt::print(kRow, text(row["simd"]), cell(row["frame_ms"], "{:.2f}"),
               cell(row["spread"], "{:.1f}%", 100), row["runs_ms"].size(),
               cell(row["rays_per_second"], "{:.1f}", 1e-6), cell(row["steps_per_ray"], "{:.2f}"),
               cell(row["lane_use"], "{:.0f}%", 100), cell(row["speedup_over_scalar"], "{:.2f}x"),
               off["largest"] == 0 ? "same bits"
                                   : fmt::format("{} pixels over 1/255, at most {}",
                                                 text(off["pixels_over_1_in_255"]),
                                                 cell(off["largest"], "{:.2g}")));
  }
  fmt::print("\nMilliseconds by stage; all but build and cones add up over threads.\n{:<8}",
             "target");
  for (const auto& stage : report["targets"][0]["stage_ms"].items())
    fmt::print("{:>10}", stage.key());
  for (const Json& row : report["targets"]) {
    fmt::print("\n{:<8}", text(row["simd"]));
    for (const Json& stage : row["stage_ms"]) fmt::print("{:>10.2f}", stage.get<double>());
  }
  fmt::print("\n");
}

void bench(const BenchArguments& arguments) {
  if (!arguments.output.empty()) pixel_type_for(arguments.output, {Layer::color});
  const Scene scene = arguments.flags.load(arguments.scene);
  RenderOptions options = arguments.flags.options();
  options.prune = !arguments.no_pruning;
  options.packets_in_flight = arguments.packets;

  std::vector<Timing> timings;
  for (const SimdTarget& target : targets_to_time(arguments))
    timings.push_back(time_frames(scene, target, options, arguments.schedule));
  const Timing& chosen = timings[0];
  if (!arguments.output.empty()) chosen.image.save(arguments.output);

  Json report{{"scene", arguments.scene},
              {"frame_ms", chosen.quantile(0.5)},
              {"simd", chosen.target.name},
              {"processor", processor_name()},
              {"threads", options.threads > 0 ? std::min(options.threads, default_threads())
                                              : default_threads()},
              {"width", chosen.image.width()},
              {"height", chosen.image.height()},
              {"samples", scene.samples()},
              {"pruning", options.prune},
              {"cells", chosen.statistics.cells}};
  for (const Timing& timing : timings) report["targets"].push_back(describe(timing, timings));
  if (arguments.json) {
    fmt::print("{}\n", report.dump(-1, ' ', false, Json::error_handler_t::replace));
  } else {
    print_tables(report);
  }
}

}  // namespace

void add_bench_command(CLI::App& app) {
  const auto arguments = std::make_shared<BenchArguments>();
  CLI::App& command =
      *app.add_subcommand("bench", "Time a scene on each SIMD target and on scalar code");
  command.add_option("scene", arguments->scene, "Scene file")->required()->type_name("SCENE");
  command.add_option("-o,--output", arguments->output, "Save the last timed frame")
      ->type_name("FILE");
  command.add_flag("--json", arguments->json, "Print JSON, with every timing");
  arguments->flags.add_to(command);
  command.add_flag("--no-compare", arguments->alone,
                   "Time only the chosen target, or else the best");
  command.add_flag("--no-pruning", arguments->no_pruning,
                   "Run each object's whole program at every step");
  command.add_option("--packets", arguments->packets, "Packets in flight, 1 to 64")->type_name("N");
  command.add_option("--warmup", arguments->schedule.warmup, "Untimed frames first; 1 by default")
      ->type_name("N")
      ->check(CLI::Range(0, 1 << 20).description(""));
  command
      .add_option("--repeats", arguments->schedule.repeats,
                  "Timed frames; by default a second's worth")
      ->type_name("N")
      ->check(CLI::Range(1, 1 << 20).description(""));
  command.callback([arguments] { bench(*arguments); });
}

}  // namespace raylane::cli
