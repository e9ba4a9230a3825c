#include "core/texture/texels.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "core/image/encoding.h"
#include "core/system/pixel_memory.h"

namespace raylane {
namespace {

/// A function from a stored sample to linear light.
template <class Sample> auto decoder_for(Encoding encoding) {
  if constexpr (std::is_integral_v<Sample>) {
    constexpr int kTop = std::numeric_limits<Sample>::max();
    std::vector<float> table(kTop + 1);
    for (int level = 0; level <= kTop; ++level)
      table[level] = static_cast<float>(decode(1.0 * level / kTop, encoding));
    return [table = std::move(table)](Sample sample) { return table[sample]; };
  } else {
    // The limit keeps products with lights finite.
    return [encoding](float sample) {
      return sample > 0 ? static_cast<float>(std::min(decode(sample, encoding), 1e18)) : 0.0F;
    };
  }
}

/// A mip-map's size without its border, and the texel at which its border begins.
struct Level {
  int width, height;
  int left, bottom;
};

/// Each is the picture's size over a power of two, rounded. They lie on shelves above the picture,
/// so that all have the same distance between rows.
std::vector<Level> lay_out(int width, int height, bool with_mip_maps) {
  std::vector<Level> levels{{width, height, 0, 0}};
  int top = height + 2;
  for (int halvings = 1; with_mip_maps && levels.back().width * levels.back().height > 1;
       ++halvings) {
    const auto shrunk = [&](int size) { return std::max(((size >> (halvings - 1)) + 1) / 2, 1); };
    const Level& last = levels.back();
    Level level{shrunk(width), shrunk(height), last.left + last.width + 2, last.bottom};
    if (level.left + level.width > width) {
      level.left = 0;
      level.bottom = top;
      top += level.height + 2;
    }
    levels.push_back(level);
  }
  return levels;
}

/// The texels of one level.
struct Sheet {
  float* corner;  ///< of the border
  std::ptrdiff_t stride;
  int width, height;

  /// The first texel inside the border. Rows −1 and `height` are border.
  float* row(int y) const { return corner + (y + 1) * stride + 3; }

  void wrap_border() const {
    for (int y = 0; y < height; ++y) {
      std::copy_n(row(y) + 3 * (width - 1), 3, row(y) - 3);
      std::copy_n(row(y), 3, row(y) + 3 * width);
    }
    std::copy_n(row(height - 1) - 3, 3 * (width + 2), row(-1) - 3);
    std::copy_n(row(0) - 3, 3 * (width + 2), row(height) - 3);
  }
};

/// Returns the largest of each colour.
template <class Sample> Vec3f fill(const Sheet& sheet, const Sample* samples, Encoding encoding) {
  const auto to_linear = decoder_for<Sample>(encoding);
  Vec3f brightest{};
  for (int y = sheet.height - 1; y >= 0; --y) {
    float* to = sheet.row(y);
    for (int x = 0; x < sheet.width; ++x, samples += 3, to += 3) {
      const Vec3f color{to_linear(samples[0]), to_linear(samples[1]), to_linear(samples[2])};
      std::memcpy(to, &color, sizeof color);
      brightest = max(brightest, color);
    }
  }
  return brightest;
}

/// The share of a coarse texel that one fine texel covers.
struct Overlap {
  int coarse, fine;
  float share;
};

std::vector<Overlap> overlaps(int coarse_size, int fine_size) {
  std::vector<Overlap> all;
  // In these units a coarse texel is fine_size long, and a fine one coarse_size.
  for (int64_t start = 0; start < int64_t{coarse_size} * fine_size;) {
    const auto coarse = static_cast<int>(start / fine_size);
    const auto fine = static_cast<int>(start / coarse_size);
    const int64_t end = std::min(int64_t{coarse + 1} * fine_size, int64_t{fine + 1} * coarse_size);
    all.push_back({coarse, fine, static_cast<float>(end - start) / static_cast<float>(fine_size)});
    start = end;
  }
  return all;
}

/// Each texel becomes the mean of the area that it covers, so any size keeps its mean colour.
void shrink(const Sheet& fine, const Sheet& coarse) {
  const std::vector<Overlap> columns = overlaps(coarse.width, fine.width);
  for (const Overlap& row : overlaps(coarse.height, fine.height)) {
    const float* from = fine.row(row.fine);
    float* to = coarse.row(row.coarse);
    for (const Overlap& column : columns) {
      const float share = row.share * column.share;
      for (int color = 0; color < 3; ++color)
        to[3 * column.coarse + color] += share * from[3 * column.fine + color];
    }
  }
}

}  // namespace

Texels make_texels(const Raster& raster, Encoding encoding, bool with_mip_maps) {
  const std::vector<Level> levels = lay_out(raster.width, raster.height, with_mip_maps);
  const std::ptrdiff_t stride = 3 * (raster.width + 2);
  int rows = 0;
  for (const Level& level : levels) rows = std::max(rows, level.bottom + level.height + 2);

  Texels texels{raster.width, raster.height, encoding};
  texels.values =
      std::static_pointer_cast<float>(allocate_pixels((stride * rows + 1) * sizeof(float)));
  float* const values = texels.values.get();
  std::fill(values + stride * (raster.height + 2), values + stride * rows + 1, 0.0F);
  Sheet finer{};
  for (const Level& level : levels) {
    const auto origin = static_cast<int32_t>(stride * level.bottom + 3 * level.left);
    const Sheet sheet{values + origin, stride, level.width, level.height};
    if (origin == 0) {
      texels.brightest = std::visit(
          [&](const auto* samples) { return fill(sheet, samples, encoding); }, raster.samples);
    } else {
      shrink(finer, sheet);
    }
    sheet.wrap_border();
    finer = sheet;
    if (!with_mip_maps) continue;
    const std::array<float, kLevelFloats> entry{static_cast<float>(level.width),
                                                static_cast<float>(level.height),
                                                std::bit_cast<float>(origin)};
    texels.levels.insert(texels.levels.end(), entry.begin(), entry.end());
  }
  return texels;
}

}  // namespace raylane
