// Picks a format by the file's extension, and writes it.
#include "core/image/save.h"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <algorithm>
#include <mutex>

#include "core/image/data_png.h"
#include "core/image/encoding.h"
#include "core/image/exr.h"
#include "core/image/files.h"
#include "core/image/layers.h"
#include "core/render/threads.h"

namespace raylane {
namespace {

enum class Format { png, data_png, jpeg, hdr, exr };

Format format_of(const std::filesystem::path& file, const std::vector<Layer>& layers) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  if (extension == ".exr") return Format::exr;
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg" && extension != ".hdr") {
    throw Error(fmt::format(
        "cannot write {}: expected a name that ends in .png, .jpg, .hdr or .exr", file.string()));
  }
  if (layers.size() != 1)
    throw Error(
        fmt::format("cannot write {}: only an .exr file holds more than one layer; in a batch, "
                    "{{layer}} in the name gives each a file",
                    file.string()));
  if (!layer_facts(layers[0]).is_color) {
    if (extension == ".png") return Format::data_png;
    throw Error(fmt::format("cannot write {}: the {} layer needs a .png or an .exr file",
                            file.string(), name_of(layers[0])));
  }
  return extension == ".png" ? Format::png : extension == ".hdr" ? Format::hdr : Format::jpeg;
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

PixelType pixel_type_for(const std::filesystem::path& file, const std::vector<Layer>& layers) {
  const Format format = format_of(file, layers);
  return format == Format::png || format == Format::jpeg ? PixelType::uint8 : PixelType::float32;
}

std::string encode_file(const Image& image, const std::filesystem::path& file) {
  const DefaultFloatMode float_mode;
  std::vector<Layer> layers;
  for (const Buffer& buffer : image.buffers()) layers.push_back(buffer.layer);
  const Format format = format_of(file, layers);
  try {
    if (format == Format::exr) return encode_exr(image);
    return format == Format::data_png ? encode_data_png(image) : encode_with_stb(image, format);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot write {}: {}", file.string(), error.what()));
  }
}

void Image::save(const std::filesystem::path& file) const {
  write_file(file, encode_file(*this, file));
}

}  // namespace raylane
