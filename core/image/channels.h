// Any picture file as named planes of floats.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/image/raster.h"

namespace raylane {

/// How a file held its values.
enum class Storage { bits8, bits16, shared_exponent, openexr };

struct NamedPlane {
  std::string name;
  std::shared_ptr<float[]> values;  ///< row by row from the top
};

struct Channels {
  int width = 0, height = 0;
  Storage storage = Storage::openexr;
  std::vector<NamedPlane> list;

  size_t pixels() const { return static_cast<size_t>(width) * height; }
  bool is_integer() const { return storage == Storage::bits8 || storage == Storage::bits16; }
  /// Room for one channel. The values start undefined.
  std::shared_ptr<float[]> new_plane() const {
    return std::make_unique_for_overwrite<float[]>(pixels());
  }
};

Channels channels_of(const Raster& raster);

/// The data window of an OpenEXR file, in every channel and of any pixel type.
Channels read_exr(const std::filesystem::path& file);

/// OpenEXR, PNG, JPEG or Radiance HDR, whatever the file's name. The last three have the channels
/// R, G and B or else Y, and perhaps A. Integers are scaled so that white is 1, and not decoded.
Channels read_channels(const std::filesystem::path& file);

/// The same files as three channels. An OpenEXR file needs R, G and B, or else just one channel
/// or Y, which is then grey.
Raster read_rgb(const std::filesystem::path& file);

}  // namespace raylane
