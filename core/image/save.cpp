// Picks a format by the file's extension, and writes it.
#include "core/image/save.h"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <algorithm>
#include <mutex>

#include "core/image/data_png.h"
#include "core/image/develop.h"
#include "core/image/exr.h"
#include "core/image/layers.h"
#include "core/system/files.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

enum class Format { png, data_png, jpeg, hdr, exr };

Format format_of(const std::filesystem::path& file, const std::vector<Layer>& layers) {
  const std::string extension = extension_of(file);
  if (extension == ".exr") return Format::exr;
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg" && extension != ".hdr") {
    throw Error(fmt::format(
        "cannot write {}: expected a name that ends in .png, .jpg, .hdr or .exr", file.string()));
  }
  if (std::ranges::is_permutation(layers, std::array{Layer::color, Layer::alpha})) {
    if (extension == ".png") return Format::png;
    throw Error(fmt::format(
        "cannot write {}: a transparent background needs a .png or an .exr file", file.string()));
  }
  if (layers.size() != 1)
    throw Error(
        fmt::format("cannot write {}: only an .exr file holds more than one layer; in a batch, "
                    "{{layer}} in the name gives each a file",
                    file.string()));
  if (layers[0] == Layer::variance)
    throw Error(
        fmt::format("cannot write {}: the variance layer needs an .exr file", file.string()));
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

std::vector<uint8_t> rgba_of(const Image& bytes) {
  const auto* color = static_cast<const uint8_t*>(bytes.buffer(Layer::color).data);
  const auto* alpha = static_cast<const uint8_t*>(bytes.buffer(Layer::alpha).data);
  std::vector<uint8_t> rgba(size_t{4} * bytes.width() * bytes.height());
  for (size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) {
    std::copy_n(color + 3 * pixel, 3, &rgba[4 * pixel]);
    rgba[4 * pixel + 3] = alpha[pixel];
  }
  return rgba;
}

/// Into memory, because stb does not report a failed write to a file.
std::string encode_with_stb(const Image& image, Format format) {
  // Predicting each byte from the pixel to its left packs renders as well as trying every filter.
  static std::once_flag configured;
  std::call_once(configured, [] { stbi_write_force_png_filter = 1; });

  const Layer layer = image.buffers()[0].layer;
  const int width = image.width();
  const int height = image.height();
  const int channels = image.has(Layer::alpha) ? 4 : 3;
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
    const std::vector<uint8_t> rgba = channels == 4 ? rgba_of(bytes) : std::vector<uint8_t>();
    const void* pixels = channels == 4 ? rgba.data() : bytes.buffers()[0].data;
    succeeded = format == Format::png
                    ? stbi_write_png_to_func(append, &encoded, width, height, channels, pixels, 0)
                    : stbi_write_jpg_to_func(append, &encoded, width, height, channels, pixels, 95);
  }
  if (succeeded == 0) throw std::bad_alloc();
  return encoded;
}

std::vector<Layer> layers_of(const Image& image) {
  std::vector<Layer> layers;
  for (const Buffer& buffer : image.buffers()) layers.push_back(buffer.layer);
  return layers;
}

}  // namespace

Image as_bytes(const Image& image) {
  if (image.buffers()[0].type == PixelType::uint8) return image;
  Image bytes(image.width(), image.height(), layers_of(image), PixelType::uint8, image.settings());
  const float* alpha = image.has(Layer::alpha) ? image.floats(Layer::alpha) : nullptr;
  for (const Buffer& buffer : bytes.buffers()) {
    develop(buffer.layer,
            {image.floats(buffer.layer), static_cast<size_t>(buffer.row_stride * image.height())},
            alpha, image.settings(), static_cast<uint8_t*>(buffer.data));
  }
  return bytes;
}

PixelType pixel_type_for(const std::filesystem::path& file, const std::vector<Layer>& layers) {
  const Format format = format_of(file, layers);
  return format == Format::png || format == Format::jpeg ? PixelType::uint8 : PixelType::float32;
}

std::string encode_file(const Image& image, const std::filesystem::path& file) {
  const Format format = format_of(file, layers_of(image));
  try {
    if (format == Format::exr) return encode_exr(image);
    return format == Format::data_png ? encode_data_png(image) : encode_with_stb(image, format);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot write {}: {}", file.string(), error.what()));
  }
}

void Image::save(const std::filesystem::path& file) const {
  run_on_threads(1, [&] { write_file(file, encode_file(*this, file)); });
}

}  // namespace raylane
