#include "core/image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include "core/image/layers.h"

namespace raylane {

std::string encode_exr(const Image& image) {
  Imf::Header header(image.width(), image.height());
  header.zipCompressionLevel() = 1;
  Imf::FrameBuffer slices;
  const auto add = [&](const char* channel, const float* first, size_t pixel_stride,
                       size_t row_stride) {
    header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    slices.insert(channel,
                  Imf::Slice(Imf::FLOAT, const_cast<char*>(reinterpret_cast<const char*>(first)),
                             pixel_stride, row_stride));
  };
  const std::vector<float> opaque_row(image.width(), 1.0F);
  for (const Buffer& buffer : image.buffers()) {
    const float* first = image.floats(buffer.layer);
    for (const char* channel : layer_facts(buffer.layer).channels)
      add(channel, first++, buffer.pixel_stride, buffer.row_stride);
    if (buffer.layer == Layer::color) add("A", opaque_row.data(), sizeof(float), 0);
  }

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
