// The C interface to rendering. Layers go by their names, so that C needs no list of its own.
#include "core/c/boundary.h"

using namespace raylane;
using namespace raylane::c;

namespace {

Layer layer_of(const char* name) { return name != nullptr ? layer_named(name) : Layer::color; }

Buffer buffer_of(const raylane_buffer& buffer) {
  if (buffer.type != RAYLANE_FLOAT32 && buffer.type != RAYLANE_UINT8)
    throw Error("a buffer's type must be RAYLANE_FLOAT32 or RAYLANE_UINT8");
  const PixelType type = buffer.type == RAYLANE_UINT8 ? PixelType::uint8 : PixelType::float32;
  return {layer_of(buffer.layer), buffer.data,         type,
          buffer.row_stride,      buffer.pixel_stride, buffer.channel_stride};
}

RenderOptions options_of(const raylane_render_options* given) {
  RenderOptions options;
  if (given == nullptr) return options;
  if (const raylane_region* crop = given->crop)
    options.crop = Region{crop->x, crop->y, crop->width, crop->height};
  options.threads = given->threads;
  if (given->simd != nullptr) options.simd = given->simd;
  if (given->progress != nullptr)
    options.progress = [given](double share) { return given->progress(share, given->user) != 0; };
  options.time_limit = given->time_limit;
  options.checkpoint = given_or(given->checkpoint, "");
  options.preview = given_or(given->preview, "");
  if (given->checkpoint_interval != 0) options.checkpoint_interval = given->checkpoint_interval;
  if (given->preview_interval != 0) options.preview_interval = given->preview_interval;
  options.resume = given->resume != 0;
  if (given->notify != nullptr)
    options.notify = [given](const std::string& message) {
      given->notify(message.c_str(), given->user);
    };
  return options;
}

void hand_back(int samples, const raylane_render_options* options) {
  if (options != nullptr && options->samples != nullptr) *options->samples = samples;
}

}  // namespace

raylane_status raylane_layer_channels(const char* layer, int* channels) {
  return guarded([&] { *required(channels, "channels") = channel_count(layer_of(layer)); });
}

raylane_status raylane_render(const raylane_scene* scene, const raylane_buffer* buffers,
                              size_t count, const raylane_render_options* options) {
  return guarded([&] {
    std::vector<Buffer> targets;
    for (const raylane_buffer& buffer : array_of(buffers, count, "buffers"))
      targets.push_back(buffer_of(buffer));
    hand_back(scene_of(scene).render(targets, options_of(options)), options);
  });
}

raylane_status raylane_render_file(const raylane_scene* scene, const char* file,
                                   const char* const* layers, size_t count,
                                   const raylane_render_options* options) {
  return guarded([&] {
    std::vector<Layer> wanted;
    for (const char* name : array_of(layers, count, "layers")) wanted.push_back(layer_of(name));
    if (wanted.empty()) wanted.push_back(Layer::color);
    hand_back(scene_of(scene).render_file(required(file, "file"), wanted, options_of(options)),
              options);
  });
}
