// A comparison as plain text, JSON and JUnit XML.
#include "core/compare/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/compare/pairs.h"
#include "core/system/files.h"

namespace raylane {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kVerdicts{Verdict::passed, Verdict::different, Verdict::extra,
                               Verdict::missing, Verdict::error};

/// A file's name need not be UTF-8. Bytes that are not become U+FFFD.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

/// Valid UTF-8, with what a terminal would obey or XML forbids spelled out as `\x1b`.
std::string printable(std::string_view bytes) {
  const auto text = Json::parse(dump(bytes)).get<std::string>();
  std::string shown;
  for (size_t i = 0; i < text.size();) {
    const std::string_view rest = std::string_view(text).substr(i);
    const auto byte = [&](size_t k) { return static_cast<uint8_t>(rest[k]); };
    size_t unsafe = byte(0) < 0x20 || byte(0) == 0x7f ? 1 : 0;
    if (byte(0) == 0xc2 && byte(1) < 0xa0) unsafe = 2;
    if (rest.starts_with("\xef\xbf") && byte(2) >= 0xbe) unsafe = 3;
    if (unsafe == 0) shown += text[i++];
    for (size_t k = 0; k < unsafe; ++k, ++i) shown += fmt::format("\\x{:02x}", byte(k));
  }
  return shown;
}

int64_t count_of(const Comparison& comparison, Verdict verdict) {
  return std::ranges::count(comparison.images, verdict, &ImageComparison::verdict);
}

/// The table of an image's layers, and its notes.
std::vector<std::string> detail_lines(const ImageComparison& image) {
  std::vector<std::string> lines;
  const auto add_row = [&](const auto& cells) {
    lines.push_back(
        fmt::format("{:<10}{:>12}", cells[0], fmt::join(cells.begin() + 1, cells.end(), "")));
  };
  if (!image.layers.empty()) add_row(kFigureNames);
  for (const LayerComparison& layer : image.layers) add_row(figures_of(layer));
  lines.insert(lines.end(), image.notes.begin(), image.notes.end());
  return lines;
}

std::string text_report(const Comparison& comparison) {
  std::string text;
  for (const ImageComparison& image : comparison.images) {
    if (image.verdict == Verdict::passed && comparison.images.size() > 1) continue;
    text += fmt::format("{}: {}\n", printable(image.name),
                        image.fault.empty() ? "passed" : printable(image.fault));
    for (const std::string& line : detail_lines(image)) text += "  " + printable(line) + "\n";
  }
  return text + summary_of(comparison) + "\n";
}

Json json_of(const ImageComparison& image) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  Json layers = Json::array();
  for (const LayerComparison& layer : image.layers) {
    layers.push_back({{"name", layer.name},
                      {"passed", layer.fault.empty()},
                      {"pixels", layer.pixels},
                      {"differing", layer.differing},
                      {"nan", layer.nan},
                      {"infinite", layer.infinite},
                      {"shifted", layer.shifted},
                      {"max_error", layer.max_error},
                      {"rmse", layer.rmse},
                      {"psnr", layer.psnr},
                      {"ssim", layer.ssim}});
  }
  return {{"name", image.name},
          {"verdict", name_of(image.verdict)},
          {"fault", unless_empty(image.fault)},
          {"notes", image.notes},
          {"reference", unless_empty(image.reference.string())},
          {"test", unless_empty(image.test.string())},
          {"width", image.width},
          {"height", image.height},
          {"layers", layers}};
}

std::string json_report(const Comparison& comparison) {
  Json report{{"verdict", name_of(comparison.verdict())}};
  for (const Verdict verdict : kVerdicts)
    report["counts"][std::string(name_of(verdict))] = count_of(comparison, verdict);
  for (const ImageComparison& image : comparison.images) report["images"].push_back(json_of(image));
  return dump(report) + "\n";
}

std::string junit_report(const Comparison& comparison) {
  const int64_t tests = std::ssize(comparison.images);
  const int64_t errors = count_of(comparison, Verdict::error);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"raylane compare\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
      tests, tests - errors - count_of(comparison, Verdict::passed), errors);
  for (const ImageComparison& image : comparison.images) {
    xml +=
        fmt::format(R"(<testcase classname="raylane.compare" name="{}">)", markup_text(image.name));
    if (image.verdict != Verdict::passed) {
      const char* element = image.verdict == Verdict::error ? "error" : "failure";
      xml += fmt::format(R"(<{} type="{}" message="{}">)", element, name_of(image.verdict),
                         markup_text(image.fault));
      for (const std::string& line : detail_lines(image)) xml += markup_text(line) + "\n";
      xml += fmt::format("</{}>", element);
    }
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array kNames{"passed", "different", "extra", "missing", "error"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::string markup_text(std::string_view bytes) {
  std::string text;
  for (const char letter : printable(bytes)) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    text += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return text;
}

std::string summary_of(const Comparison& comparison) {
  std::vector<std::string> parts;
  for (const Verdict verdict : kVerdicts) {
    if (const int64_t count = count_of(comparison, verdict); count > 0)
      parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  }
  const size_t total = comparison.images.size();
  return fmt::format("{} image{}: {}", total, total == 1 ? "" : "s", fmt::join(parts, ", "));
}

std::array<std::string, kFigureNames.size()> figures_of(const LayerComparison& layer) {
  return {layer.name,
          fmt::to_string(layer.differing),
          fmt::format("{:.4g}", layer.max_error),
          fmt::format("{:.4g}", layer.rmse),
          fmt::format("{:.2f}", layer.psnr),
          fmt::format("{:.6f}", layer.ssim)};
}

std::string Comparison::report(ReportFormat format) const {
  switch (format) {
    case ReportFormat::json: return json_report(*this);
    case ReportFormat::junit: return junit_report(*this);
    case ReportFormat::html: return html_report(*this);
    default: return text_report(*this);
  }
}

void Comparison::save_report(ReportFormat format, const std::filesystem::path& file) const {
  // An option that lacks its file name swallows an image's.
  if (has_image_name(file))
    throw Error(fmt::format("cannot write a report to {}: that is an image's name", file.string()));
  write_file(file, report(format));
}

}  // namespace raylane
