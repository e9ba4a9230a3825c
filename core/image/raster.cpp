#include "core/image/raster.h"

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <stb_image.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "core/system/files.h"
#include "raylane/error.hpp"

namespace raylane {
namespace {

/// The EXIF orientation, from 1 (upright) to 8.
int orientation_of(const stbi_uc* bytes, int size) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(bytes, size), exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Raster turned_upright(const Raster& stored, int orientation) {
  const int channels = stored.channels;
  const bool transposed = orientation >= 5;
  const bool flip_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const int width = transposed ? stored.height : stored.width;
  const int height = transposed ? stored.width : stored.height;
  const auto pixels =
      std::make_shared<std::vector<uint8_t>>(static_cast<size_t>(width) * height * channels);
  uint8_t* to = pixels->data();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, to += channels) {
      const auto [column, row] = transposed ? std::pair(y, x) : std::pair(x, y);
      const size_t from =
          static_cast<size_t>(flip_y ? stored.height - 1 - row : row) * stored.width +
          (flip_x ? stored.width - 1 - column : column);
      std::memcpy(to, std::get<const uint8_t*>(stored.samples) + from * channels, channels);
    }
  }
  return {width, height, channels, pixels->data(), pixels};
}

/// Like stbi_loadf_from_memory, which makes up the pixels of a file that is cut short. This fails.
float* load_whole_hdr(const stbi_uc* bytes, int size, int* width, int* height,
                      int* channels_in_file, int channels) {
  struct Source {
    std::span<const stbi_uc> rest;
    bool starved = false;
  } source{{bytes, static_cast<size_t>(size)}};
  const stbi_io_callbacks callbacks{
      .read =
          [](void* user, char* to, int wanted) {
            Source& from = *static_cast<Source*>(user);
            const int count = std::min(wanted, static_cast<int>(from.rest.size()));
            std::memcpy(to, from.rest.data(), count);
            from.rest = from.rest.subspan(count);
            // stb fills its buffer with whatever is left, but needs all of a pixel's four bytes.
            from.starved |= count == 0 || (count < wanted && wanted <= 4);
            if (count > 0) return count;
            // Past the end stb would read zeros, which are runs of no length, for ever.
            *to = '\xff';
            return 1;
          },
      .skip = nullptr,  // the format has nothing to skip
      .eof = [](void* user) { return static_cast<Source*>(user)->starved ? 1 : 0; }};
  float* samples =
      stbi_loadf_from_callbacks(&callbacks, &source, width, height, channels_in_file, channels);
  if (!source.starved) return samples;
  stbi_image_free(samples);
  return nullptr;
}

}  // namespace

void check_picture_size(const std::filesystem::path& file, int64_t width, int64_t height) {
  if (std::max(width, height) > kMaxPictureSide || width * height > kMaxPicturePixels) {
    throw Error(fmt::format("cannot read {}: {}x{} is over the limit of {} pixels, or {} a side",
                            file.string(), width, height, kMaxPicturePixels, kMaxPictureSide));
  }
}

Raster read_raster(const std::filesystem::path& file, int channels) {
  return decode_raster(read_file(file, uintmax_t{1} << 30), file, channels);
}

Raster decode_raster(std::string_view contents, const std::filesystem::path& file, int channels) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(contents.data());
  const auto size = static_cast<int>(contents.size());
  const auto failure = [&](const std::string& cause) {
    return Error(fmt::format("cannot read {}: {}", file.string(), cause));
  };

  Raster raster;
  if (stbi_info_from_memory(bytes, size, &raster.width, &raster.height, nullptr) == 0)
    throw failure("it is not a whole PNG, JPEG or Radiance HDR picture");
  check_picture_size(file, raster.width, raster.height);
  const auto load = [&](auto decoder) {
    int channels_in_file = 0;
    auto* samples =
        decoder(bytes, size, &raster.width, &raster.height, &channels_in_file, channels);
    raster.storage = {samples, stbi_image_free};
    if (samples == nullptr || raster.width < 1 || raster.height < 1)
      throw failure("the picture is damaged or cut short");
    raster.samples = samples;
    raster.channels = channels == 0 ? channels_in_file : channels;
  };
  if (stbi_is_hdr_from_memory(bytes, size) != 0) {
    load(load_whole_hdr);
  } else if (stbi_is_16_bit_from_memory(bytes, size) != 0) {
    load(stbi_load_16_from_memory);
  } else {
    load(stbi_load_from_memory);
    if (const int orientation = orientation_of(bytes, size); orientation != 1)
      return turned_upright(raster, orientation);
  }
  return raster;
}

}  // namespace raylane
