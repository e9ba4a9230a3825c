#include "core/compare/align.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/compare/data_pictures.h"
#include "core/document/words.h"

namespace raylane {
namespace {

/// A layer's channels by the last part of their names, so colours come as B, G, R.
using Parts = std::map<std::string, Plane>;
using Layers = std::map<std::string, Parts>;

Layers layers_of(const Channels& image) {
  Layers layers;
  for (const auto& [name, values] : image.list) {
    const size_t dot = name.rfind('.');
    if (dot != std::string::npos) {
      layers[name.substr(0, dot)][name.substr(dot)] = values;
    } else if (name == "R" || name == "G" || name == "B" || name == "Y") {
      layers["color"]["." + name] = values;
    } else {
      layers[name == "A" ? "alpha" : name == "Z" ? "z" : name][name] = values;
    }
  }
  return layers;
}

Content content_of(const std::string& layer, const Parts& parts) {
  if (layer == "color" || layer == "alpha" || parts.contains(".R")) return Content::light;
  if (layer == "id") return Content::label;
  return parts.size() == 1 ? Content::scalar : Content::vector;
}

/// The planes in the order R, G, B or X, Y, Z.
std::vector<Plane> planes_of(const Parts& parts) {
  std::vector<Plane> planes;
  for (const auto& [name, values] : parts) planes.push_back(values);
  if (parts.contains(".R")) std::ranges::reverse(planes);
  return planes;
}

/// One file's side of the comparison.
struct Side {
  const Channels& image;
  const char* role;
  Layers layers = layers_of(image);

  bool holds_layers() const { return image.storage == Storage::openexr; }

  void add_opaque_alpha() {
    const Plane ones = image.new_plane();
    std::fill_n(ones.get(), image.pixels(), 1.0F);
    layers["alpha"]["A"] = ones;
  }

  /// Turns floats into what a PNG file would hold, whose colours are not multiplied by alpha.
  void store(const std::string& layer, std::vector<Plane>& planes, Encoding encoding) const {
    const bool has_alpha = layer == "color" && layers.contains("alpha");
    const float* alpha = has_alpha ? layers.at("alpha").begin()->second.get() : nullptr;
    for (Plane& plane : planes) {
      const Plane stored = image.new_plane();
      for (size_t i = 0; i < image.pixels(); ++i) {
        const float cover = has_alpha && alpha[i] > 0 ? alpha[i] : 1;
        stored.get()[i] = to_stored(plane.get()[i] / cover, encoding);
      }
      plane = stored;
    }
  }
};

/// The layer that a file without layers stands for: the only one asked for, the only one that the
/// other file has, or the data that its name mentions.
std::string layer_of_picture(const Side& picture, const Side& other, const std::string& file,
                             const CompareOptions& options) {
  const bool can_hold_data = picture.image.storage == Storage::bits16;
  if (options.layers.size() == 1) {
    const std::string& asked = options.layers[0];
    if (other.holds_layers() ? other.layers.contains(asked) : can_hold_data && find_data(asked))
      return picture.layers.contains(asked) ? "color" : asked;
  }
  if (other.holds_layers() && other.layers.size() == 1) return other.layers.begin()->first;
  const DataPicture* data =
      can_hold_data ? data_in_name(file, picture.layers.at("color").size()) : nullptr;
  return data != nullptr && options.layers.empty() ? std::string(name_of(data->layer)) : "color";
}

void name_picture(Side& picture, const Side& other, const std::string& file,
                  const CompareOptions& options) {
  if (picture.holds_layers()) return;
  const std::string layer = layer_of_picture(picture, other, file, options);
  if (layer != "color") picture.layers = {{layer, picture.layers.at("color")}};
}

/// Lets through what rounding does to a render and its file, and little more.
void set_default_tolerance(LayerPair& pair, Storage first, Storage second) {
  const auto either = [&](Storage storage) { return first == storage || second == storage; };
  if (either(Storage::bits8)) {
    // A level, and what a shared exponent can add to it.
    pair.tolerance = {(either(Storage::shared_exponent) ? 3.5 : 1.5) / 255, 0};
  } else if (either(Storage::shared_exponent)) {
    pair.tolerance = {2e-4, 0.01};
    pair.coupling = 1;  // all channels are rounded as coarsely as the largest
  } else if (pair.content == Content::stored) {
    // Grey is likely to be depth. On the sRGB curve, 0.4% is 1% of the light.
    const DataPicture* data =
        find_data(pair.test.size() == 1 && pair.name == "color" ? "depth" : pair.name);
    pair.tolerance = data != nullptr ? data->tolerance : Tolerance{0.001, 0.004};
  } else if (pair.content == Content::light) {
    pair.tolerance = {2e-4, 0.01};
  } else if (pair.content != Content::label) {
    pair.tolerance = {0, pair.content == Content::scalar ? 0.001 : 0.01};
  }
}

/// Returns nothing if the layer's channels do not correspond.
std::optional<LayerPair> pair_up(const std::string& name, const Side& reference, const Side& test,
                                 const CompareOptions& options) {
  const Parts& expected = reference.layers.at(name);
  const Parts& found = test.layers.at(name);
  const Content content = content_of(name, reference.holds_layers() ? expected : found);
  LayerPair pair{name,
                 test.image.width,
                 test.image.height,
                 planes_of(expected),
                 planes_of(found),
                 content,
                 {},
                 content == Content::vector ? 1.0F : 0.0F};
  if (reference.holds_layers() && test.holds_layers()) {
    const auto same_name = [](const auto& a, const auto& b) { return a.first == b.first; };
    if (!std::ranges::equal(expected, found, same_name)) return std::nullopt;
  }
  if (reference.image.is_integer() || test.image.is_integer()) {
    const bool curved = content == Content::light && name != "alpha";
    const Encoding encoding = curved ? options.encoding : Encoding::linear;
    const DataPicture* data = find_data(name);
    const auto store = [&](const Side& side, const Side& picture, std::vector<Plane>& planes) {
      if (side.image.is_integer()) return;
      if (data != nullptr && picture.image.storage == Storage::bits16 &&
          std::ssize(planes) == channel_count(data->layer)) {
        planes = as_data_picture(planes, side.image, data->layer, options.depth_scale);
      } else {
        side.store(name, planes, encoding);
      }
    };
    store(reference, test, pair.reference);
    store(test, reference, pair.test);
    pair.content = Content::stored;
  }
  // Grey meets colour as three equal channels.
  if (pair.reference.size() == 1) pair.reference.resize(pair.test.size(), Plane(pair.reference[0]));
  if (pair.test.size() == 1) pair.test.resize(pair.reference.size(), Plane(pair.test[0]));
  if (pair.reference.size() != pair.test.size()) return std::nullopt;

  if (options.tolerance) {
    pair.tolerance = *options.tolerance;
  } else {
    set_default_tolerance(pair, reference.image.storage, test.image.storage);
  }
  return pair;
}

}  // namespace

float to_stored(float linear, Encoding encoding) {
  if (linear >= 1) return 1;
  if (linear < 0) return 0;
  if (encoding == Encoding::linear) return linear;
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

Aligned align(const Channels& reference_image, const Channels& test_image, const std::string& file,
              const CompareOptions& options) {
  Side reference{reference_image, "reference"};
  Side test{test_image, "test image"};
  name_picture(reference, test, file, options);
  name_picture(test, reference, file, options);
  const bool both_in_color = reference.layers.contains("color") && test.layers.contains("color");
  if (both_in_color && reference.layers.contains("alpha") != test.layers.contains("alpha"))
    (test.layers.contains("alpha") ? reference : test).add_opaque_alpha();

  std::set<std::string> names;
  for (const Side* side : {&reference, &test})
    for (const auto& [name, parts] : side->layers) names.insert(name);
  for (const std::string& name : options.layers) {
    if (!names.contains(name))
      throw Error(unknown_name("layer", name, {names.begin(), names.end()}));
  }
  if (!options.layers.empty()) names = {options.layers.begin(), options.layers.end()};

  Aligned aligned;
  for (const std::string& name : names) {
    const Side& lacking = reference.layers.contains(name) ? test : reference;
    if (lacking.layers.contains(name)) {
      if (std::optional<LayerPair> pair = pair_up(name, reference, test, options)) {
        aligned.layers.push_back(std::move(*pair));
      } else {
        aligned.faults.push_back(fmt::format("{}: the channels are not the same", name));
      }
    } else if (lacking.holds_layers() || !options.layers.empty()) {
      aligned.faults.push_back(fmt::format("the {} has no {} layer", lacking.role, name));
    } else {
      aligned.notes.push_back(
          fmt::format("{} is not compared: the {}'s format has no layers", name, lacking.role));
    }
  }
  if (aligned.layers.empty() && aligned.faults.empty())
    aligned.faults.emplace_back("the images have no layer in common");
  return aligned;
}

}  // namespace raylane
