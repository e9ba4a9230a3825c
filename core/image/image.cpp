#include <fmt/format.h>

#include <algorithm>

#include "core/document/words.h"
#include "core/image/layers.h"
#include "core/system/pixel_memory.h"

namespace raylane {
namespace {

/// In the order of Layer.
const std::vector<LayerFacts>& all_layers() {
  static const std::vector<LayerFacts> layers{
      {"color", {"R", "G", "B"}, true, true, true},
      {"depth", {"depth"}, false, false, false},
      {"normal", {"normal.X", "normal.Y", "normal.Z"}, false, false, true},
      {"albedo", {"albedo.R", "albedo.G", "albedo.B"}, true, true, true},
      {"z", {"Z"}, false, false, false},
      {"position", {"position.X", "position.Y", "position.Z"}, false, false, false},
      {"uv", {"uv.U", "uv.V"}, false, false, false},
      {"id", {"id"}, false, false, false},
      {"alpha", {"A"}, false, true, true},
      {"variance", {"variance.R", "variance.G", "variance.B"}, false, true, false},
  };
  return layers;
}

}  // namespace

const LayerFacts& layer_facts(Layer layer) {
  const auto index = static_cast<size_t>(layer);
  if (index >= all_layers().size())
    throw Error(fmt::format("there is no layer number {}", static_cast<int>(layer)));
  return all_layers()[index];
}

int channel_count(Layer layer) { return static_cast<int>(layer_facts(layer).channels.size()); }
std::string_view name_of(Layer layer) { return layer_facts(layer).name; }

Layer layer_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const LayerFacts& facts : all_layers()) {
    if (facts.name == name) return static_cast<Layer>(names.size());
    names.push_back(facts.name);
  }
  throw Error(unknown_name("layer", name, names));
}

Image::Image(int width, int height, const std::vector<Layer>& layers, PixelType type,
             const ImageSettings& settings)
    : width_(width), height_(height), settings_(settings) {
  if (width < 1 || height < 1) throw Error(fmt::format("an image cannot be {}x{}", width, height));
  for (const Layer layer : layers) {
    const std::ptrdiff_t pixel = size_of(type) * channel_count(layer);
    const auto bytes = static_cast<size_t>(pixel * width * height);
    // Left untouched, so that the render's threads share the page faults.
    storage_.push_back(allocate_pixels(bytes));
    buffers_.push_back({layer, storage_.back().get(), type, pixel * width, pixel, size_of(type)});
  }
}

bool Image::has(Layer layer) const {
  return std::ranges::count(buffers_, layer, &Buffer::layer) > 0;
}

const Buffer& Image::buffer(Layer layer) const {
  const auto found = std::ranges::find(buffers_, layer, &Buffer::layer);
  if (found == buffers_.end())
    throw Error(fmt::format("the image has no {} layer", name_of(layer)));
  return *found;
}

Image Image::only(Layer layer) const {
  Image part = *this;
  part.buffers_.clear();
  part.storage_.clear();
  const auto keep = [&](const Buffer& kept) {
    part.buffers_.push_back(kept);
    part.storage_.push_back(storage_[&kept - buffers_.data()]);
  };
  keep(buffer(layer));
  if (layer == Layer::color && settings_.transparent && has(Layer::alpha))
    keep(buffer(Layer::alpha));
  return part;
}

const float* Image::floats(Layer layer) const {
  if (buffer(layer).type != PixelType::float32)
    throw Error("the image is 8-bit, and floats are needed");
  return static_cast<const float*>(buffer(layer).data);
}

}  // namespace raylane
