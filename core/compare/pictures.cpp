#include "core/compare/pictures.h"

#include <stb_image_write.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/image/encoding.h"

namespace raylane {
namespace {

using Color = std::array<uint8_t, 3>;

constexpr Color kMasked{20, 40, 110};
constexpr Color kShifted{0, 170, 170};
constexpr Color kNotFinite{255, 0, 255};

std::string png_of(const LayerPair& pair, const std::vector<Color>& colors) {
  std::string png;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &png, pair.width, pair.height, 3, colors.data(), 0) == 0)
    throw std::bad_alloc();
  return png;
}

/// The span of data that is shown from black to white. It leaves out the reference's extremes,
/// because a floor's depth at the horizon would turn all else black.
std::pair<float, float> shown_range(const LayerPair& pair) {
  if (pair.name == "normal") return {-1, 1};
  std::vector<float> samples;
  for (const Plane& plane : pair.reference) {
    for (size_t i = 0; i < pair.pixels(); i += pair.pixels() / 8192 * 2 + 1)
      if (std::isfinite(plane.get()[i])) samples.push_back(plane.get()[i]);
  }
  if (samples.empty()) return {0, 1};
  std::ranges::sort(samples);
  const size_t tail = samples.size() / 20;
  const float low = samples[tail];
  const float high = samples[samples.size() - 1 - tail];
  return {low, high > low ? high : low + 1};
}

std::vector<Color> preview(const LayerPair& pair, const std::vector<Plane>& planes) {
  const bool is_data = pair.content != Content::light && pair.content != Content::stored;
  const auto [low, high] = is_data ? shown_range(pair) : std::pair(0.0F, 1.0F);
  const Encoding encoding = pair.content == Content::light ? Encoding::srgb : Encoding::linear;
  std::vector<Color> colors(pair.pixels());
  std::vector<float> row(pair.width);
  std::vector<uint8_t> bytes(pair.width);
  for (size_t first = 0; first < colors.size(); first += row.size()) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const float* values = planes[std::min(channel, planes.size() - 1)].get() + first;
      for (size_t x = 0; x < row.size(); ++x) row[x] = (values[x] - low) / (high - low);
      encode_bytes(row, encoding, bytes.data());
      for (size_t x = 0; x < row.size(); ++x) colors[first + x][channel] = bytes[x];
    }
  }
  return colors;
}

}  // namespace

std::string heat_map_png(const LayerPair& pair, const Measured& measured) {
  std::vector<Color> colors = preview(pair, pair.reference);
  for (size_t i = 0; i < colors.size(); ++i) {
    Color& color = colors[i];
    switch (measured.marks[i]) {
      case Mark::agrees: color.fill((color[0] + 2 * color[1] + color[2]) / 12); break;
      case Mark::masked: color = kMasked; break;
      case Mark::shifted: color = kShifted; break;
      case Mark::differs:
        const double share = error_at(pair, i) / measured.figures.max_error;
        const double heat = std::sqrt(std::min(1.0, share));
        color = std::isfinite(share) ? Color{255, static_cast<uint8_t>(255 * heat), 0} : kNotFinite;
    }
  }
  return png_of(pair, colors);
}

std::pair<std::string, std::string> preview_pngs(const LayerPair& pair) {
  return {png_of(pair, preview(pair, pair.reference)), png_of(pair, preview(pair, pair.test))};
}

}  // namespace raylane
