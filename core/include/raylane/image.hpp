#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "raylane/error.hpp"

namespace raylane {

enum class Layer {
  color,     ///< linear RGB
  depth,     ///< distance along the ray through the pixel's centre; infinity on a miss
  normal,    ///< unit vector in world space, on the side that the ray came from; 0 on a miss
  albedo,    ///< unlit surface colour; 0 on a miss
  z,         ///< distance along the camera's axis; infinity on a miss
  position,  ///< in world space; 0 on a miss
  uv,        ///< texture coordinates, before they repeat; 0 on a miss
  id,        ///< the `id` of the node; 0 on a miss, and for a node with none
};

RAYLANE_API int channel_count(Layer layer);
RAYLANE_API std::string_view name_of(Layer layer);
/// Throws Error for an unknown name.
RAYLANE_API Layer layer_named(std::string_view name);

enum class PixelType { float32, uint8 };

/// How linear values become 8-bit ones, after they are clamped to [0, 1].
enum class Encoding { srgb, linear };

/// One layer's pixels in memory that someone else owns. Row 0 is the top.
struct Buffer {
  Layer layer = Layer::color;
  void* data = nullptr;
  PixelType type = PixelType::float32;
  /// In bytes, and of either sign. 0 means tightly packed.
  std::ptrdiff_t row_stride = 0, pixel_stride = 0, channel_stride = 0;
};

/// Levels of a 16-bit PNG for one unit of length: millimetres, if the unit is a metre.
constexpr double kDefaultDepthScale = 1000;

/// Tightly packed layers of one size. Copies share their pixels.
class RAYLANE_API Image {
 public:
  /// The pixels start undefined.
  Image(int width, int height, const std::vector<Layer>& layers,
        PixelType type = PixelType::float32, Encoding encoding = Encoding::srgb,
        double depth_scale = kDefaultDepthScale);

  int width() const { return width_; }
  int height() const { return height_; }
  Encoding encoding() const { return encoding_; }
  double depth_scale() const { return depth_scale_; }
  const std::vector<Buffer>& buffers() const { return buffers_; }
  /// These throw Error if the image lacks the layer, or for `floats` if it is 8-bit.
  const Buffer& buffer(Layer layer) const;
  const float* floats(Layer layer = Layer::color) const;
  /// One layer as an image of its own, which shares the pixels.
  Image only(Layer layer) const;

  /// Writes .png, .jpg, .hdr or .exr, making any missing folders. Only .exr holds more than one
  /// layer, and only .exr and a 16-bit .png hold data such as depth. The file appears whole or not
  /// at all.
  void save(const std::filesystem::path& file) const;

 private:
  int width_, height_;
  Encoding encoding_;
  double depth_scale_;
  std::vector<Buffer> buffers_;
  std::vector<std::shared_ptr<void>> storage_;
};

/// The smallest pixel type that loses nothing on the way to this file. Throws Error if the format
/// is unknown or cannot hold the layers, so that a caller can learn of it before rendering.
RAYLANE_API PixelType pixel_type_for(const std::filesystem::path& file,
                                     const std::vector<Layer>& layers);

}  // namespace raylane
