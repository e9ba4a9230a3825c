// Pictures and patterns, as the kernels see them.
#pragma once

#include <array>
#include <cstdint>

#include "simd/numbers/vec3.h"

namespace raylane {

enum class Filter : uint8_t { nearest, bilinear, by_footprint };
enum class Wrap : uint8_t { repeat, clamp, mirror };

/// Floats for each row of TexelView::levels: a level's width and height, and the bits of an
/// int32_t that says how many floats lie before it.
constexpr int kLevelFloats = 4;

/// Linear RGB floats, bottom row first. A border of one texel repeats the opposite edge, so that
/// a bilinear lookup never wraps, and one spare float follows.
struct TexelView {
  const float* texels = nullptr;
  int32_t width = 0, height = 0;  ///< without the border
  Filter filter = Filter::bilinear;
  std::array<Wrap, 2> wrap{};  ///< of u and v
  /// The mip-maps, from the picture itself to a single texel. Each has a border too, and the
  /// picture's distance between rows. Only Filter::by_footprint has them.
  const float* levels = nullptr;
  int32_t level_count = 0;
};

/// A mix of two colours that follows from a formula.
struct PatternView {
  enum class Kind : uint8_t { checker, grid, noise };

  Kind kind = Kind::checker;
  std::array<Vec3f, 2> colors{};
  float line_width = 0;  ///< of a grid, as a share of a cell
  int octaves = 0;       ///< of noise
};

struct TextureView {
  TexelView picture;
  PatternView pattern;  ///< counts where the picture has no texels

  bool is_pattern() const { return picture.texels == nullptr; }
};

}  // namespace raylane
