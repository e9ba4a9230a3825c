#include "core/compare/data_pictures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/image/data_png.h"

namespace raylane {
namespace {

constexpr double kLevel = 1.0 / 65'535;
constexpr std::array<DataPicture, 6> kDataPictures{{
    {Layer::depth, {1.5 * kLevel, 0.001}},
    {Layer::z, {1.5 * kLevel, 0.001}},
    {Layer::normal, {0.005, 0}},
    {Layer::position, {4.5 * kLevel, 0}},
    {Layer::uv, {0.005, 0}},
    {Layer::id, {0, 0}},
}};

}  // namespace

const DataPicture* find_data(std::string_view layer) {
  for (const DataPicture& data : kDataPictures)
    if (name_of(data.layer) == layer) return &data;
  return nullptr;
}

const DataPicture* data_in_name(std::string_view file, size_t channels) {
  const DataPicture* last = nullptr;
  for (size_t start = 0, end = 0; start < file.size(); start = end + 1) {
    end = std::min(file.find_first_not_of("abcdefghijklmnopqrstuvwxyz", start), file.size());
    const DataPicture* data = find_data(file.substr(start, end - start));
    if (data != nullptr && (channel_count(data->layer) == 1) == (channels == 1)) last = data;
  }
  return last;
}

std::vector<Plane> as_data_picture(const std::vector<Plane>& planes, const Channels& source,
                                   Layer layer, double depth_scale) {
  const Image image(source.width, source.height, {layer}, PixelType::float32,
                    {.depth_scale = depth_scale});
  auto* values = static_cast<float*>(image.buffer(layer).data);
  for (size_t i = 0; i < source.pixels(); ++i)
    for (const Plane& plane : planes) *values++ = plane.get()[i];

  // By way of the file, so that the mapping to levels is the writer's own.
  std::vector<Plane> stored;
  const Channels picture = channels_of(decode_raster(encode_data_png(image), {}, 0));
  for (const NamedPlane& channel : picture.list) stored.push_back(channel.values);
  for (size_t channel = 0; channel < planes.size(); ++channel) {
    for (size_t i = 0; i < source.pixels(); ++i)
      if (std::isnan(planes[channel].get()[i])) stored[channel].get()[i] = NAN;
  }
  return stored;
}

}  // namespace raylane
