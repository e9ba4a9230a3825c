// Compares images, or folders of them, with their references.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "raylane/scene.hpp"

namespace raylane {

/// Two values agree if they lie within `absolute`, or within `relative` times their size.
struct Tolerance {
  double absolute = 0, relative = 0;
};

struct CompareOptions {
  /// By default, one that suits each layer and the precision of its files.
  std::optional<Tolerance> tolerance;

  // Limits on each layer. With none of them, only a few stray pixels may differ.
  std::optional<int64_t> max_pixels;
  std::optional<double> max_share;  ///< of the pixels, from 0 to 1
  std::optional<double> max_rmse, min_psnr, min_ssim;

  bool forgive_shifts = false;  ///< of an edge, by up to one pixel
  /// An image that is white where nothing is compared, or a folder of them named like the images.
  std::filesystem::path mask;
  std::vector<Region> ignored;
  std::vector<std::string> layers;  ///< empty: all
  /// Of a PNG or JPEG file's colours, when it meets a file of floats.
  Encoding encoding = Encoding::srgb;
  double depth_scale = kDefaultDepthScale;  ///< of a 16-bit picture of lengths, likewise

  std::filesystem::path heat_maps;  ///< a folder, for a picture of each layer that fails
  int threads = 0;                  ///< 0: all that the process may use
};

struct LayerComparison {
  std::string name;
  std::string fault;   ///< why it failed; empty if it passed
  int64_t pixels = 0;  ///< that were compared
  int64_t differing = 0;
  int64_t nan = 0, infinite = 0;  ///< of the differing: NaN in either image, infinite in just one
  int64_t shifted = 0;            ///< forgiven, and not counted as differing
  /// Over the values that are finite in both images. PSNR is infinite if they are all equal.
  double max_error = 0, rmse = 0, psnr = 0, ssim = 1;
};

/// From the best to the worst.
enum class Verdict { passed, different, extra, missing, error };

struct ImageComparison {
  std::string name;
  std::filesystem::path reference, test;  ///< one is empty if the image is extra or missing
  Verdict verdict = Verdict::passed;
  std::string fault;  ///< why it did not pass
  std::vector<std::string> notes;
  int width = 0, height = 0;            ///< of the reference
  std::vector<LayerComparison> layers;  ///< worst first
};

enum class ReportFormat { text, json, junit, html };

struct RAYLANE_API Comparison {
  std::filesystem::path reference, test;
  CompareOptions options;
  std::vector<ImageComparison> images;  ///< worst first, and never empty

  Verdict verdict() const { return images.front().verdict; }
  /// For HTML, this reads the worst images again.
  std::string report(ReportFormat format) const;
  void save_report(ReportFormat format, const std::filesystem::path& file) const;
};

/// Takes two images or two folders. Each thread holds one pair of images at a time. Throws Error
/// if there is nothing to compare; an image that cannot be read gets the verdict `error`.
RAYLANE_API Comparison compare(const std::filesystem::path& reference,
                               const std::filesystem::path& test,
                               const CompareOptions& options = {});

}  // namespace raylane
