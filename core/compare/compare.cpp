#include "raylane/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>

#include "core/compare/measure.h"
#include "core/compare/pairs.h"
#include "core/compare/pictures.h"
#include "core/system/files.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

namespace fs = std::filesystem;

void check_options(const fs::path& reference, const fs::path& test, const CompareOptions& options) {
  const auto check = [](const char* what, std::optional<double> value, double top = HUGE_VAL) {
    if (value && !(*value >= 0 && *value <= top))
      throw Error(fmt::format("{}: expected a number from 0 to {}, found {}", what, top, *value));
  };
  check("absolute tolerance", options.tolerance.value_or(Tolerance{}).absolute);
  check("relative tolerance", options.tolerance.value_or(Tolerance{}).relative);
  check("depth scale", options.depth_scale);
  check("most pixels", options.max_pixels);
  check("largest share of pixels", options.max_share, 1);
  check("largest RMSE", options.max_rmse);
  check("least PSNR", options.min_psnr);
  check("least SSIM", options.min_ssim, 1);

  if (options.heat_maps.empty()) return;
  const fs::path maps = fs::weakly_canonical(fs::absolute(options.heat_maps));
  for (const fs::path& folder : {reference, test}) {
    if (fs::is_directory(folder) && *maps.lexically_relative(fs::canonical(folder)).begin() != "..")
      throw Error(fmt::format("heat maps inside {} would be taken for images", folder.string()));
  }
}

/// Greater is worse: failure, then the share of differing pixels, then the noise.
auto badness(const LayerComparison& layer) {
  return std::tuple(!layer.fault.empty(), layer.nan > 0, 1.0 * layer.differing / layer.pixels,
                    -layer.psnr);
}

bool is_worse(const ImageComparison& a, const ImageComparison& b) {
  if (a.verdict != b.verdict) return a.verdict > b.verdict;
  if (a.layers.empty() != b.layers.empty()) return a.layers.empty();
  if (!a.layers.empty() && badness(a.layers[0]) != badness(b.layers[0]))
    return badness(a.layers[0]) > badness(b.layers[0]);
  return a.name < b.name;
}

/// A layer that passes loses the heat map of an earlier run.
void update_heat_map(const fs::path& image, const LayerPair& pair, const Measured& measured) {
  std::string layer = pair.name;  // comes from the file, and must not lead out of the folder
  std::ranges::replace(layer, '/', '_');
  const fs::path file = fmt::format("{}.{}.png", image.string(), layer);
  if (measured.figures.fault.empty()) {
    std::error_code absent;
    fs::remove(file, absent);
  } else {
    write_file(file, heat_map_png(pair, measured));
  }
}

/// Whether a picture that fails against floats would pass if it had no sRGB curve.
bool passes_as_linear(const Channels& reference, const Channels& test, const std::string& name,
                      const std::vector<Mark>& marks, CompareOptions options) {
  if (reference.is_integer() == test.is_integer() || options.encoding == Encoding::linear)
    return false;
  options.encoding = Encoding::linear;
  return std::ranges::all_of(
      align(reference, test, name, options).layers,
      [&](const LayerPair& pair) { return measure(pair, marks, options).figures.fault.empty(); });
}

/// Fills in the figures, and returns the faults.
std::vector<std::string> examine(ImageComparison& image, const Masks& masks,
                                 const CompareOptions& options) {
  // Each is read on a thread of its own, and a fault in the reference is reported first.
  std::packaged_task read_reference([&] { return read_channels(image.reference); });
  std::packaged_task read_test([&] { return read_channels(image.test); });
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_invoke([&] { read_reference(); }, [&] { read_test(); }); });
  const Channels reference = read_reference.get_future().get();
  const Channels test = read_test.get_future().get();
  image.width = reference.width;
  image.height = reference.height;
  if (test.width != image.width || test.height != image.height) {
    return {fmt::format("the size is {}x{}, and the reference's is {}x{}", test.width, test.height,
                        image.width, image.height)};
  }
  const std::vector<Mark> marks = masks.marks_for(image);
  Aligned aligned = align(reference, test, image.name, options);
  image.notes = aligned.notes;
  for (const LayerPair& pair : aligned.layers) {
    const Measured measured = measure(pair, marks, options);
    if (!options.heat_maps.empty()) update_heat_map(options.heat_maps / image.name, pair, measured);
    image.layers.push_back(measured.figures);
  }
  std::ranges::stable_sort(image.layers, std::greater(), badness);
  for (const LayerComparison& layer : image.layers)
    if (!layer.fault.empty()) aligned.faults.push_back(layer.name + ": " + layer.fault);

  aligned.layers.clear();
  const bool values_differ = !image.layers.empty() && !image.layers[0].fault.empty();
  if (values_differ && passes_as_linear(reference, test, image.name, marks, options))
    image.notes.emplace_back("the values match without the sRGB curve, as with --encoding linear");
  return aligned.faults;
}

}  // namespace

Comparison compare(const fs::path& reference, const fs::path& test, const CompareOptions& options) {
  Comparison comparison{reference, test, options, find_pairs(reference, test)};
  check_options(reference, test, options);
  const Masks masks(options);
  run_on_threads(options.threads, [&] {
    tbb::parallel_for_each(comparison.images, [&](ImageComparison& image) {
      if (image.verdict != Verdict::passed) return;
      try {
        image.fault = fmt::to_string(fmt::join(examine(image, masks, options), "; "));
        if (!image.fault.empty()) image.verdict = Verdict::different;
      } catch (const Error& error) {
        image.verdict = Verdict::error;
        image.fault = error.what();
      }
    });
  });
  std::ranges::sort(comparison.images, is_worse);
  return comparison;
}

}  // namespace raylane
