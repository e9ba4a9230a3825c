#include <fmt/format.h>

#include <raylane/compare.hpp>

#include "cli/commands.h"

namespace raylane::cli {
namespace {

constexpr int kExitDifferent = 1;

struct CompareArguments {
  std::string reference, test;
  CompareOptions options;
  std::map<ReportFormat, std::string> reports;
};

void run_comparison(const CompareArguments& arguments) {
  const auto is_printed = [](const auto& report) { return report.second == "-"; };
  if (std::ranges::count_if(arguments.reports, is_printed) > 1)
    throw Error("only one report can go to standard output");

  const Comparison comparison = compare(arguments.reference, arguments.test, arguments.options);
  const auto printed = std::ranges::find_if(arguments.reports, is_printed);
  fmt::print("{}", comparison.report(printed == arguments.reports.end() ? ReportFormat::text
                                                                        : printed->first));
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
  for (const auto& [format, file] : arguments.reports)
    if (file != "-") comparison.save_report(format, file);

  // The first error is repeated on standard error.
  if (comparison.verdict() == Verdict::error) throw Error(comparison.images[0].fault);
  if (comparison.verdict() != Verdict::passed) throw Exit{kExitDifferent};
}

void add_limits(CLI::App& command, CompareOptions& options) {
  const auto add_tolerance = [&](const char* flag, double Tolerance::*part, const char* help) {
    const auto set = [&options, part](double value) {
      options.tolerance = options.tolerance.value_or(Tolerance{});
      (*options.tolerance).*part = value;
    };
    return command.add_option_function<double>(flag, set, help)->type_name("ERROR");
  };
  const auto set_pixels = [&options](const std::string& text) {
    const bool is_share = text.ends_with('%');
    const bool parsed = is_share ? CLI::detail::lexical_cast(text.substr(0, text.size() - 1),
                                                             options.max_share.emplace())
                                 : CLI::detail::lexical_cast(text, options.max_pixels.emplace());
    if (!parsed) throw CLI::ValidationError("--max-pixels", "expected something like 20 or 0.5%");
    if (is_share) *options.max_share /= 100;
  };
  const auto set_exact = [&options] {
    options.tolerance = Tolerance{};
    options.max_pixels = 0;
  };
  CLI::Option* absolute = add_tolerance("--absolute", &Tolerance::absolute,
                                        "Values this near agree; an 8-bit level is under 0.004");
  CLI::Option* relative = add_tolerance("--relative", &Tolerance::relative,
                                        "Values agree within this share of their size");
  CLI::Option* pixels = command
                            .add_option_function<std::string>("--max-pixels", set_pixels,
                                                              "Pixels that may differ: 20, or 0.5%")
                            ->type_name("N");
  command.add_flag_callback("--exact", set_exact, "Every value must be equal")
      ->excludes(absolute, relative, pixels);
  command.add_option("--max-rmse", options.max_rmse, "Judge by RMSE")->type_name("ERROR");
  command.add_option("--min-psnr", options.min_psnr, "Judge by PSNR")->type_name("DB");
  command.add_option("--min-ssim", options.min_ssim, "Judge by SSIM")->type_name("VALUE");
  command.add_flag("--shift", options.forgive_shifts, "Forgive edges that moved by one pixel");
}

void add_selection(CLI::App& command, CompareOptions& options) {
  const auto ignore = [&options](const std::vector<int>& numbers) {
    if (numbers.size() % 4 != 0 || std::ranges::min(numbers) < 0)
      throw CLI::ValidationError("--ignore", "expected something like 0,0,200,40");
    for (size_t i = 0; i < numbers.size(); i += 4)
      options.ignored.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
  };
  const auto set_encoding = [&options](const std::string& name) {
    options.encoding = name == "linear" ? Encoding::linear : Encoding::srgb;
  };
  command
      .add_option<std::filesystem::path, std::string>(
          "--mask", options.mask, "An image, or a folder of them: white is left out")
      ->type_name("PATH");
  command.add_option_function<std::vector<int>>("--ignore", ignore, "Leave out this rectangle")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("X,Y,W,H");
  command.add_option("--layers", options.layers, "Compare only these, such as color,depth")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  command
      .add_option_function<std::string>("--encoding", set_encoding,
                                        "Of a PNG or JPEG that meets floats; srgb by default")
      ->check(CLI::IsMember({"srgb", "linear"}))
      ->type_name("CURVE");
  command
      .add_option("--depth-scale", options.depth_scale,
                  "Levels a unit, in a 16-bit PNG that meets floats; 1000 by default")
      ->type_name("S");
}

}  // namespace

void add_compare_command(CLI::App& app) {
  const auto arguments = std::make_shared<CompareArguments>();
  CompareOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("compare", "Compare two images, or two folders of them");
  command.add_option("reference", arguments->reference, "What is expected")
      ->required()
      ->type_name("PATH");
  command.add_option("test", arguments->test, "What is checked")->required()->type_name("PATH");
  add_limits(command, options);
  add_selection(command, options);

  const auto add_report = [&](const char* flag, ReportFormat format, const char* help) {
    const auto set = [arguments, format](const std::string& file) {
      arguments->reports[format] = file;
    };
    command.add_option_function<std::string>(flag, set, help)->type_name("FILE");
  };
  add_report("--html", ReportFormat::html, "Write a page with a slider for each difference");
  add_report("--json", ReportFormat::json, "Write all figures; - is standard output");
  add_report("--junit", ReportFormat::junit, "Write JUnit XML, for CI");
  command
      .add_option<std::filesystem::path, std::string>("--heat-maps", options.heat_maps,
                                                      "Write a picture of each layer that fails")
      ->type_name("FOLDER");
  command.add_option("--threads", options.threads, "Pairs at a time; one a processor by default")
      ->type_name("N");
  command.footer("Exit status: 0 if all images pass, 1 if any differs, 2 on an error.");
  command.callback([arguments] { run_comparison(*arguments); });
}

}  // namespace raylane::cli
