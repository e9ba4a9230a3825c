#include "core/render/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/image/develop.h"
#include "core/image/layers.h"

namespace raylane {
namespace {

constexpr auto kFloatSize = static_cast<std::ptrdiff_t>(sizeof(float));

bool has_packed_rows(const Buffer& buffer) {
  const std::ptrdiff_t size = size_of(buffer.type);
  return buffer.channel_stride == size && buffer.pixel_stride == size * channel_count(buffer.layer);
}

bool takes_kernel_output(const Buffer& buffer, const Tile& tile) {
  const bool aligned = reinterpret_cast<uintptr_t>(buffer.data) % alignof(float) == 0 &&
                       buffer.row_stride % kFloatSize == 0;
  return buffer.type == PixelType::float32 && has_packed_rows(buffer) && aligned &&
         tile.width == kTileWidth;
}

/// An image too large for the cache is written past it, which spares reading each line first.
bool bypasses_cache(const Buffer& buffer, const Region& region) {
  constexpr std::ptrdiff_t kLine = 64;
  constexpr std::ptrdiff_t kCacheBytes = 8 << 20;
  return reinterpret_cast<uintptr_t>(buffer.data) % kLine == 0 && buffer.row_stride % kLine == 0 &&
         buffer.row_stride * region.height > kCacheBytes;
}

/// Whether two values would share a byte, as when strides are given in elements.
bool overlaps_itself(const Buffer& buffer, const Region& region) {
  std::array<std::pair<std::ptrdiff_t, int>, 3> axes{
      {{std::abs(buffer.channel_stride), channel_count(buffer.layer)},
       {std::abs(buffer.pixel_stride), region.width},
       {std::abs(buffer.row_stride), region.height}}};
  std::ranges::sort(axes);
  std::ptrdiff_t span = size_of(buffer.type);
  for (const auto& [stride, count] : axes) {
    if (count > 1 && stride < span) return true;
    span += stride * (count - 1);
  }
  return false;
}

void copy_row(const float* from, int pixels, const float* alpha, const Buffer& buffer,
              const ImageSettings& settings, std::byte* to) {
  const int channels = channel_count(buffer.layer);
  const size_t count = static_cast<size_t>(pixels) * channels;
  const std::ptrdiff_t size = size_of(buffer.type);
  std::array<uint8_t, size_t{kTileWidth} * 3> bytes;
  const auto* source = reinterpret_cast<const uint8_t*>(from);
  if (buffer.type == PixelType::uint8) {
    develop(buffer.layer, {from, count}, alpha, settings, bytes.data());
    source = bytes.data();
  }
  if (has_packed_rows(buffer)) {
    std::memcpy(to, source, count * size);
    return;
  }
  for (int x = 0; x < pixels; ++x) {
    for (int channel = 0; channel < channels; ++channel, source += size) {
      std::memcpy(to + x * buffer.pixel_stride + channel * buffer.channel_stride, source, size);
    }
  }
}

}  // namespace

Canvas::Canvas(std::span<const Buffer> buffers, const Region& region, const ImageSettings& settings)
    : region_(region), settings_(settings), columns_((region.width + kTileWidth - 1) / kTileWidth) {
  for (Buffer buffer : buffers) {
    if (buffer.data == nullptr)
      throw Error(fmt::format("the buffer for {} is null", name_of(buffer.layer)));
    if (std::ranges::count(buffers, buffer.layer, &Buffer::layer) > 1) {
      throw Error(fmt::format("the layer {} is asked for twice", name_of(buffer.layer)));
    }
    if (buffer.channel_stride == 0) buffer.channel_stride = size_of(buffer.type);
    if (buffer.pixel_stride == 0)
      buffer.pixel_stride = size_of(buffer.type) * channel_count(buffer.layer);
    if (buffer.row_stride == 0) buffer.row_stride = buffer.pixel_stride * region.width;
    if (overlaps_itself(buffer, region))
      throw Error(
          fmt::format("the strides of the buffer for {} make its values overlap; they count bytes",
                      name_of(buffer.layer)));
    buffers_.push_back(buffer);
  }
}

const Buffer* Canvas::find(Layer layer) const {
  const auto found = std::ranges::find(buffers_, layer, &Buffer::layer);
  return found != buffers_.end() ? &*found : nullptr;
}

Canvas Canvas::only(bool (*wanted)(Layer)) const {
  Canvas part = *this;
  std::erase_if(part.buffers_, [&](const Buffer& buffer) { return !wanted(buffer.layer); });
  return part;
}

Image Canvas::picture() const {
  const PixelType type = find(Layer::color)->type;
  std::vector<Layer> layers{Layer::color};
  if (const Buffer* alpha = find(Layer::alpha);
      settings_.transparent && alpha != nullptr && alpha->type == type)
    layers.push_back(Layer::alpha);
  Image image(region_.width, region_.height, layers, type, settings_);
  for (const Buffer& copy : image.buffers()) {
    const Buffer& buffer = *find(copy.layer);
    const int channels = channel_count(copy.layer);
    auto* to = static_cast<std::byte*>(copy.data);
    for (int y = 0; y < region_.height; ++y) {
      const std::byte* row = static_cast<const std::byte*>(buffer.data) + y * buffer.row_stride;
      for (int x = 0; x < region_.width; ++x) {
        for (int channel = 0; channel < channels; ++channel, to += size_of(type))
          std::memcpy(to, row + x * buffer.pixel_stride + channel * buffer.channel_stride,
                      size_of(type));
      }
    }
  }
  return image;
}

std::byte* Canvas::address(const Buffer& buffer, const Tile& tile) const {
  return static_cast<std::byte*>(buffer.data) + (tile.y - region_.y) * buffer.row_stride +
         (tile.x - region_.x) * buffer.pixel_stride;
}

Tile Canvas::tile(int index, TileStaging& staging) const {
  const int x = index % columns_ * kTileWidth;
  const int y = index / columns_ * kTileHeight;
  Tile tile{region_.x + x,
            region_.y + y,
            std::min(kTileWidth, region_.width - x),
            std::min(kTileHeight, region_.height - y),
            {}};
  for (const Buffer& buffer : buffers_) {
    const auto layer = static_cast<size_t>(buffer.layer);
    tile.outputs[layer] =
        takes_kernel_output(buffer, tile)
            ? TileOutput{reinterpret_cast<float*>(address(buffer, tile)),
                         buffer.row_stride / kFloatSize, bypasses_cache(buffer, region_)}
            : TileOutput{staging[layer].data(),
                         std::ptrdiff_t{kTileWidth} * channel_count(buffer.layer)};
  }
  return tile;
}

void Canvas::finish(const Tile& tile) const {
  const TileOutput& alpha = tile.outputs[static_cast<size_t>(Layer::alpha)];
  for (const Buffer& buffer : buffers_) {
    if (takes_kernel_output(buffer, tile)) continue;
    const TileOutput& staged = tile.outputs[static_cast<size_t>(buffer.layer)];
    for (int y = 0; y < tile.height; ++y) {
      copy_row(staged.pixels + y * staged.row_stride, tile.width,
               alpha.pixels != nullptr ? alpha.pixels + y * alpha.row_stride : nullptr, buffer,
               settings_, address(buffer, tile) + y * buffer.row_stride);
    }
  }
}

}  // namespace raylane
