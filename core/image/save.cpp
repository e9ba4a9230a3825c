// Picks a format by the file's extension, and writes it.
#include <fmt/format.h>
#include <stb_image_write.h>

#include <algorithm>
#include <mutex>

#include "core/image/encoding.h"
#include "core/image/exr.h"
#include "core/image/files.h"
#include "core/image/layers.h"

namespace raylane {
namespace {

enum class Format { png, jpeg, hdr, exr };

Format format_of(const std::filesystem::path& file, size_t layer_count) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  if (extension == ".exr") return Format::exr;
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg" && extension != ".hdr") {
    throw Error(fmt::format(
        "cannot write {}: expected a name that ends in .png, .jpg, .hdr or .exr", file.string()));
  }
  if (layer_count != 1)
    throw Error(
        fmt::format("cannot write {}: only an .exr file holds more than one layer", file.string()));
  return extension == ".png" ? Format::png : extension == ".hdr" ? Format::hdr : Format::jpeg;
}

Image as_bytes(const Image& image) {
  const Buffer& buffer = image.buffers()[0];
  if (buffer.type == PixelType::uint8) return image;
  Image bytes(image.width(), image.height(), {buffer.layer}, PixelType::uint8, image.encoding());
  const size_t count =
      static_cast<size_t>(image.width()) * image.height() * channel_count(buffer.layer);
  encode_bytes({image.floats(buffer.layer), count},
               layer_facts(buffer.layer).is_color ? image.encoding() : Encoding::linear,
               static_cast<uint8_t*>(bytes.buffers()[0].data));
  return bytes;
}

void append(void* string, void* data, int size) {
  static_cast<std::string*>(string)->append(static_cast<const char*>(data), size);
}

/// Into memory, because stb does not report a failed write to a file.
std::string encode_with_stb(const Image& image, Format format) {
  // Predicting each byte from the pixel to its left packs renders as well as trying every filter.
  static std::once_flag configured;
  std::call_once(configured, [] { stbi_write_force_png_filter = 1; });

  const Layer layer = image.buffers()[0].layer;
  const int width = image.width();
  const int height = image.height();
  const int channels = channel_count(layer);
  std::string encoded;
  int succeeded = 0;
  if (format == Format::hdr) {
    // The format has no sign.
    std::vector<float> values(image.floats(layer),
                              image.floats(layer) + static_cast<size_t>(width) * height * channels);
    for (float& value : values) value = std::clamp(value, 0.0F, 1e38F);
    succeeded = stbi_write_hdr_to_func(append, &encoded, width, height, channels, values.data());
  } else {
    const Image bytes = as_bytes(image);
    const void* pixels = bytes.buffers()[0].data;
    succeeded = format == Format::png
                    ? stbi_write_png_to_func(append, &encoded, width, height, channels, pixels, 0)
                    : stbi_write_jpg_to_func(append, &encoded, width, height, channels, pixels, 95);
  }
  if (succeeded == 0) throw std::bad_alloc();
  return encoded;
}

}  // namespace

PixelType pixel_type_for(const std::filesystem::path& file, const std::vector<Layer>& layers) {
  const Format format = format_of(file, layers.size());
  return format == Format::png || format == Format::jpeg ? PixelType::uint8 : PixelType::float32;
}

void Image::save(const std::filesystem::path& file) const {
  const Format format = format_of(file, buffers_.size());
  write_file(file, format == Format::exr ? encode_exr(*this) : encode_with_stb(*this, format));
}

}  // namespace raylane
