#include "core/image/channels.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfTestFile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/system/files.h"

namespace raylane {
namespace {

constexpr size_t kMaxValues = size_t{1} << 31;

template <class Sample> Channels split(const Raster& raster, const Sample* samples) {
  constexpr bool kFloat = std::is_floating_point_v<Sample>;
  constexpr float kWhite = kFloat ? 1 : std::numeric_limits<Sample>::max();
  constexpr Storage kInteger = sizeof(Sample) == 1 ? Storage::bits8 : Storage::bits16;
  Channels image{raster.width, raster.height, kFloat ? Storage::shared_exponent : kInteger, {}};
  const size_t stride = raster.channels;
  const size_t count = image.pixels();
  for (size_t channel = 0; channel < stride; ++channel) {
    image.list.push_back({{(stride < 3 ? "YA" : "RGBA")[channel]}, image.new_plane()});
    float* to = image.list.back().values.get();
    for (size_t i = 0; i < count; ++i) to[i] = samples[i * stride + channel] / kWhite;
  }
  return image;
}

bool is_exr(const std::filesystem::path& file) {
  // Looking at a pipe's first bytes would use them up.
  std::error_code ignored;  // the reader reports it
  return std::filesystem::is_regular_file(file, ignored) && Imf::isOpenExrFile(file.c_str());
}

}  // namespace

Channels channels_of(const Raster& raster) {
  return std::visit([&](const auto* samples) { return split(raster, samples); }, raster.samples);
}

Channels read_exr(const std::filesystem::path& file) {
  const auto failure = [&](const std::string& cause) {
    return Error(fmt::format("cannot read {}: {}", file.string(), cause));
  };
  ReadListener::announce(file);
  try {
    Imf::MultiPartInputFile parts(file.c_str());
    if (parts.parts() != 1) throw failure("it has several parts, and only one is supported");
    const Imath::Box2i window = parts.header(0).dataWindow();
    const Imath::V2i64 size = Imath::V2i64(window.max) - Imath::V2i64(window.min);
    check_picture_size(file, size.x + 1, size.y + 1);

    Channels image{window.size().x + 1, window.size().y + 1, Storage::openexr, {}};
    const Imf::ChannelList& channels = parts.header(0).channels();
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
      image.list.push_back({channel.name(), nullptr});
    if (image.list.size() * image.pixels() > kMaxValues)
      throw failure(fmt::format("it is over the limit of {} values", kMaxValues));
    Imf::FrameBuffer slices;
    for (NamedPlane& channel : image.list) {
      channel.values = image.new_plane();
      slices.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.values.get(), window));
    }
    Imf::InputPart part(parts, 0);
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);
    return image;
  } catch (const Iex::BaseExc& error) {
    throw failure(error.what());
  }
}

Channels read_channels(const std::filesystem::path& file) {
  return is_exr(file) ? read_exr(file) : channels_of(read_raster(file, 0));
}

Raster read_rgb(const std::filesystem::path& file) {
  if (!is_exr(file)) return read_raster(file, 3);
  const Channels image = read_exr(file);
  const auto named = [&](const char* name) -> const float* {
    const auto found = std::ranges::find(image.list, name, &NamedPlane::name);
    return found != image.list.end() ? found->values.get() : nullptr;
  };
  std::array planes{named("R"), named("G"), named("B")};
  if (std::ranges::count(planes, nullptr) > 0)
    planes.fill(image.list.size() == 1 ? image.list[0].values.get() : named("Y"));
  if (planes[0] == nullptr || named("RY") != nullptr)
    throw Error(
        fmt::format("cannot read {}: it has neither R, G and B nor a grey channel", file.string()));
  const auto values = std::make_shared<std::vector<float>>(3 * image.pixels());
  for (size_t i = 0; i < values->size(); ++i) (*values)[i] = planes[i % 3][i / 3];
  return {image.width, image.height, 3, values->data(), values};
}

}  // namespace raylane
