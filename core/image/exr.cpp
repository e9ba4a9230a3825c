#include "core/image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <half.h>

#include <algorithm>
#include <list>

#include "core/image/layers.h"

namespace raylane {
namespace {

/// A value too large for a half stays finite.
std::vector<Imath::half> halves_of(const float* values, size_t count) {
  std::vector<Imath::half> halves(count);
  std::transform(values, values + count, halves.begin(),
                 [](float value) { return std::clamp<float>(value, -HALF_MAX, HALF_MAX); });
  return halves;
}

}  // namespace

std::string encode_exr(const Image& image) {
  const ImageSettings& settings = image.settings();
  Imf::Header header(image.width(), image.height());
  header.zipCompressionLevel() = 1;
  if (settings.samples > 0) header.insert("samples", Imf::IntAttribute(settings.samples));

  Imf::FrameBuffer slices;
  std::list<std::vector<Imath::half>> converted;
  // With no rows, one row stands for all.
  const auto add = [&](Layer layer, const float* values, bool has_rows) {
    const LayerFacts& facts = layer_facts(layer);
    const size_t row = facts.channels.size() * image.width();
    const Imf::PixelType type = settings.half && facts.fits_half ? Imf::HALF : Imf::FLOAT;
    const size_t size = type == Imf::HALF ? sizeof(Imath::half) : sizeof(float);
    const void* data = values;
    if (type == Imf::HALF)
      data =
          converted.emplace_back(halves_of(values, has_rows ? row * image.height() : row)).data();
    char* first = static_cast<char*>(const_cast<void*>(data));
    for (const char* channel : facts.channels) {
      header.channels().insert(channel, Imf::Channel(type));
      slices.insert(channel, Imf::Slice(type, first, size * facts.channels.size(),
                                        has_rows ? size * row : 0));
      first += size;
    }
  };
  for (const Buffer& buffer : image.buffers()) add(buffer.layer, image.floats(buffer.layer), true);
  const std::vector<float> opaque_row(image.width(), 1.0F);
  if (image.has(Layer::color) && !image.has(Layer::alpha))
    add(Layer::alpha, opaque_row.data(), false);

  // Into memory, because OpenEXR does not report a failure of its last write to a file.
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(slices);
    file.writePixels(image.height());
  }
  return stream.str();
}

}  // namespace raylane
