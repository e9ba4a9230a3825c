#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <climits>

#include "binding.h"

namespace raylane::python {
namespace {

template <class Sample>
using Picture = nb::ndarray<const Sample, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

template <class Sample> void make_texture(Texture* self, const Picture<Sample>& picture) {
  const auto extent = [&](size_t axis) {
    return static_cast<int>(std::min<size_t>(picture.shape(axis), INT_MAX));
  };
  new (self) Texture({picture.data(), extent(1), extent(0), extent(2)});
}

/// The array keeps its own layer alive, and no other.
nb::ndarray<nb::numpy> array_of(const Image& image, std::string_view name) {
  const Layer layer = layer_named(name);
  const Buffer& buffer = image.buffer(layer);
  const std::array shape{static_cast<size_t>(image.height()), static_cast<size_t>(image.width()),
                         static_cast<size_t>(channel_count(layer))};
  return {
      buffer.data,  shape[2] == 1 ? 2U : 3U,
      shape.data(), nb::cast(image.only(layer)),
      nullptr,      buffer.type == PixelType::uint8 ? nb::dtype<uint8_t>() : nb::dtype<float>()};
}

std::vector<std::string_view> names_of(const Image& image) {
  std::vector<std::string_view> names;
  for (const Buffer& buffer : image.buffers()) names.push_back(name_of(buffer.layer));
  return names;
}

void make_image(Image* self, int width, int height, const std::vector<std::string>& names,
                PixelType type, const ImageSettings& settings) {
  new (self) Image(width, height, layers_named(names), type, settings);
}

}  // namespace

std::vector<Layer> layers_named(const std::vector<std::string>& names) {
  std::vector<Layer> layers(names.size());
  std::ranges::transform(names, layers.begin(), layer_named);
  return layers;
}

void bind_images(nb::module_& module) {
  nb::enum_<PixelType>(module, "PixelType")
      .value("float32", PixelType::float32)
      .value("uint8", PixelType::uint8);
  nb::enum_<Encoding>(module, "Encoding")
      .value("srgb", Encoding::srgb)
      .value("linear", Encoding::linear);

  nb::enum_<ToneMap>(module, "ToneMap")
      .value("none", ToneMap::none)
      .value("filmic", ToneMap::filmic);
  nb::class_<ImageSettings>(module, "ImageSettings")
      .def(nb::init<Encoding, ToneMap, double, bool, bool, int>())
      .def_ro("samples", &ImageSettings::samples)
      .def("fields", [](const ImageSettings& given) {
        const auto& [encoding, tone_map, depth_scale, half, transparent, samples] = given;
        return std::tuple(encoding, tone_map, depth_scale, half, transparent, samples);
      });

  nb::class_<Texture>(module, "Texture")
      .def("__init__", make_texture<uint8_t>, nb::arg("pixels").noconvert())
      .def("__init__", make_texture<uint16_t>, nb::arg("pixels").noconvert())
      .def("__init__", make_texture<float>, nb::arg("pixels").noconvert());

  nb::class_<Image>(module, "Image")
      .def("__init__", make_image)
      .def_prop_ro("width", &Image::width)
      .def_prop_ro("height", &Image::height)
      .def_prop_ro("settings", [](const Image& image) { return ImageSettings(image.settings()); })
      .def("names", names_of)
      .def("array", array_of)
      .def("only",
           [](const Image& image, std::string_view name) { return image.only(layer_named(name)); })
      .def("save", &Image::save, WithoutGil());
}

}  // namespace raylane::python
