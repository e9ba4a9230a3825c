#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "raylane/error.hpp"

namespace raylane {

enum class Layer {
  color,     ///< linear RGB, times alpha
  depth,     ///< distance along the ray through the pixel's centre; infinity on a miss
  normal,    ///< unit vector in world space, on the side that the ray came from; 0 on a miss
  albedo,    ///< unlit surface colour; 0 on a miss
  z,         ///< distance along the camera's axis; infinity on a miss
  position,  ///< in world space; 0 on a miss
  uv,        ///< texture coordinates, before they repeat; 0 on a miss
  id,        ///< the `id` of the node; 0 on a miss, and for a node with none
  alpha,     ///< the share of the pixel that is not transparent background
  variance,  ///< of each channel of the colour, as the mean of its samples
};

RAYLANE_API int channel_count(Layer layer);
RAYLANE_API std::string_view name_of(Layer layer);
/// Throws Error for an unknown name.
RAYLANE_API Layer layer_named(std::string_view name);

enum class PixelType { float32, uint8 };

/// How linear values become 8-bit ones, after they are clamped to [0, 1].
enum class Encoding { srgb, linear };

/// One layer's pixels in memory that someone else owns. Row 0 is the top.
/// An 8-bit colour is divided by alpha if that is rendered with it, and otherwise shown over black.
struct Buffer {
  Layer layer = Layer::color;
  void* data = nullptr;
  PixelType type = PixelType::float32;
  /// In bytes, and of either sign. 0 means tightly packed.
  std::ptrdiff_t row_stride = 0, pixel_stride = 0, channel_stride = 0;
};

/// Levels of a 16-bit PNG for one unit of length: millimetres, if the unit is a metre.
constexpr double kDefaultDepthScale = 1000;

/// What the colour goes through on its way to 8 bits.
enum class ToneMap { none, filmic };

/// How floats become bytes and files.
struct ImageSettings {
  Encoding encoding = Encoding::srgb;
  ToneMap tone_map = ToneMap::none;
  double depth_scale = kDefaultDepthScale;
  bool half = false;         ///< an .exr file holds colours, alpha and normals in 16 bits
  bool transparent = false;  ///< the colour is not whole without its alpha
  int samples = 0;           ///< a pixel, which an .exr file records; 0 if unknown
};

/// Tightly packed layers of one size. Copies share their pixels.
class RAYLANE_API Image {
 public:
  /// The pixels start undefined.
  Image(int width, int height, const std::vector<Layer>& layers,
        PixelType type = PixelType::float32, const ImageSettings& settings = {});

  int width() const { return width_; }
  int height() const { return height_; }
  const ImageSettings& settings() const { return settings_; }
  ImageSettings& settings() { return settings_; }
  bool has(Layer layer) const;
  const std::vector<Buffer>& buffers() const { return buffers_; }
  /// These throw Error if the image lacks the layer, or for `floats` if it is 8-bit.
  const Buffer& buffer(Layer layer) const;
  const float* floats(Layer layer = Layer::color) const;
  /// One layer as an image of its own, which shares the pixels. A transparent colour keeps its
  /// alpha.
  Image only(Layer layer) const;

  /// Writes .png, .jpg, .hdr or .exr, making any missing folders. Only .exr holds more than one
  /// layer, but for colour with alpha in a .png, and only .exr and a 16-bit .png hold data such as
  /// depth. The file appears whole or not at all.
  void save(const std::filesystem::path& file) const;

 private:
  int width_, height_;
  ImageSettings settings_;
  std::vector<Buffer> buffers_;
  std::vector<std::shared_ptr<void>> storage_;
};

/// The smallest pixel type that loses nothing on the way to this file. Throws Error if the format
/// is unknown or cannot hold the layers, so that a caller can learn of it before rendering.
RAYLANE_API PixelType pixel_type_for(const std::filesystem::path& file,
                                     const std::vector<Layer>& layers);

}  // namespace raylane
