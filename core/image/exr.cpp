// OpenEXR writes the header and the table of blocks. The blocks are compressed here, since its own
// threads are a setting of the whole process, and libdeflate is three times as fast as its zlib.
#include "core/image/exr.h"

#include <half.h>
#include <openexr.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/image/deflate.h"
#include "core/image/layers.h"
#include "raylane/error.hpp"

namespace raylane {
namespace {

/// Of the ZIP method.
constexpr int kBlockRows = 16;

struct FileChannel {
  const char* name;
  const float* values;  ///< null for an alpha of 1
  size_t stride;
  bool is_half;
};

/// In the order of the file.
std::vector<FileChannel> channels_of(const Image& image) {
  std::vector<FileChannel> channels;
  const auto add = [&](Layer layer, const float* values) {
    const LayerFacts& facts = layer_facts(layer);
    for (size_t i = 0; i < facts.channels.size(); ++i) {
      channels.push_back({facts.channels[i], values != nullptr ? values + i : nullptr,
                          facts.channels.size(), image.settings().half && facts.fits_half});
    }
  };
  for (const Buffer& buffer : image.buffers()) add(buffer.layer, image.floats(buffer.layer));
  if (image.has(Layer::color) && !image.has(Layer::alpha)) add(Layer::alpha, nullptr);
  std::ranges::sort(channels, {},
                    [](const FileChannel& each) { return std::string_view(each.name); });
  return channels;
}

/// Row by row, and within a row channel by channel.
std::vector<uint8_t> bytes_of_rows(const std::vector<FileChannel>& channels, size_t width,
                                   size_t first, size_t end) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<uint8_t> bytes((end - first) * width * channels.size() * sizeof(float));
  uint8_t* to = bytes.data();
  const auto put = [&](auto value) {
    std::memcpy(to, &value, sizeof value);
    to += sizeof value;
  };
  for (size_t y = first; y < end; ++y) {
    for (const FileChannel channel : channels) {
      for (size_t pixel = y * width; pixel < (y + 1) * width; ++pixel) {
        const float value = channel.values != nullptr ? channel.values[pixel * channel.stride] : 1;
        // A value too large for a half stays finite.
        channel.is_half ? put(Imath::half(std::clamp<float>(value, -HALF_MAX, HALF_MAX)).bits())
                        : put(value);
      }
    }
  }
  bytes.resize(to - bytes.data());
  return bytes;
}

/// The even bytes and then the odd ones, as differences, deflated; or else the bytes as they are.
std::string zip(const std::vector<uint8_t>& bytes) {
  const size_t half = bytes.size() / 2;
  std::vector<uint8_t> changes(bytes.size());
  const uint8_t* from = bytes.data();
  uint8_t* to = changes.data();
  to[0] = from[0];
  to[half] = from[1] - from[2 * half - 2] + 128;
  for (size_t i = 1; i < half; ++i) to[i] = from[2 * i] - from[2 * i - 2] + 128;
  for (size_t i = 1; i < half; ++i) to[half + i] = from[2 * i + 1] - from[2 * i - 1] + 128;
  const Deflated deflated = deflate(changes);
  if (!deflated.bytes) throw std::bad_alloc();
  const bool shrinks = deflated.size < bytes.size();
  return {reinterpret_cast<const char*>(shrinks ? deflated.bytes.get() : from),
          shrinks ? deflated.size : bytes.size()};
}

void check(exr_result_t result) {
  if (result != EXR_ERR_SUCCESS) throw Error(exr_get_default_error_message(result));
}

void write_header(exr_context_t file, const Image& image,
                  const std::vector<FileChannel>& channels) {
  int part = 0;
  check(exr_add_part(file, nullptr, EXR_STORAGE_SCANLINE, &part));
  check(exr_initialize_required_attr_simple(file, part, image.width(), image.height(),
                                            EXR_COMPRESSION_ZIP));
  for (const FileChannel& channel : channels) {
    check(exr_add_channel(file, part, channel.name,
                          channel.is_half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                          EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  }
  if (const int samples = image.settings().samples; samples > 0)
    check(exr_attr_set_int(file, part, "samples", samples));
  check(exr_write_header(file));
}

}  // namespace

std::string encode_exr(const Image& image) {
  const std::vector<FileChannel> channels = channels_of(image);
  std::vector<std::string> blocks((image.height() + kBlockRows - 1) / kBlockRows);
  tbb::parallel_for(size_t{0}, blocks.size(), [&](size_t block) {
    const size_t end = std::min<size_t>((block + 1) * kBlockRows, image.height());
    blocks[block] = zip(bytes_of_rows(channels, image.width(), block * kBlockRows, end));
  });

  // No exception may pass through OpenEXR's C, so the room is made first.
  constexpr size_t kHeaderRoom = 4096, kRoomForEachBlock = 16;
  size_t room = kHeaderRoom;
  for (const std::string& block : blocks) room += block.size() + kRoomForEachBlock;
  std::string bytes;
  bytes.reserve(room);

  exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
  setup.user_data = &bytes;
  setup.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  setup.write_fn = [](exr_const_context_t, void* user, const void* data, uint64_t size,
                      uint64_t offset, exr_stream_error_func_ptr_t) {
    std::string& all = *static_cast<std::string*>(user);
    all.resize(std::max<size_t>(all.size(), offset + size));
    std::memcpy(&all[offset], data, size);
    return static_cast<int64_t>(size);
  };
  exr_context_t file = nullptr;
  std::unique_ptr<exr_context_t, exr_result_t (*)(exr_context_t*)> closer(&file, exr_finish);
  check(exr_start_write(&file, "memory", EXR_WRITE_FILE_DIRECTLY, &setup));
  write_header(file, image, channels);
  for (int y = 0; std::string & each : blocks) {
    const std::string block = std::move(each);
    check(exr_write_scanline_chunk(file, 0, y, block.data(), block.size()));
    y += kBlockRows;
  }
  check(exr_finish(closer.release()));
  return bytes;
}

}  // namespace raylane
