#include "core/image/develop.h"

#include <algorithm>
#include <array>

#include "core/image/encoding.h"
#include "core/image/layers.h"

namespace raylane {

void develop(Layer layer, std::span<const float> values, const float* alpha,
             const ImageSettings& settings, uint8_t* bytes) {
  if (layer != Layer::color || (alpha == nullptr && settings.tone_map == ToneMap::none)) {
    return encode_bytes(values, layer_facts(layer).is_color ? settings.encoding : Encoding::linear,
                        bytes);
  }
  std::array<float, size_t{3} * 256> room;
  for (size_t first = 0; first < values.size(); first += room.size()) {
    const std::span part(room.data(), std::min(room.size(), values.size() - first));
    std::copy_n(&values[first], part.size(), part.begin());
    for (size_t i = 0; alpha != nullptr && i < part.size(); ++i) {
      const float cover = alpha[(first + i) / 3];
      part[i] = cover > 0 ? part[i] / cover : 0;
    }
    if (settings.tone_map == ToneMap::filmic)
      std::ranges::transform(part, part.begin(), filmic<float>);
    encode_bytes(part, settings.encoding, bytes + first);
  }
}

}  // namespace raylane
