#include "core/compare/mask.h"

#include <fmt/format.h>

#include <algorithm>

namespace raylane {
namespace {

void mark_white(const Channels& mask, const ImageComparison& image, std::vector<Mark>& marks) {
  if (mask.width != image.width || mask.height != image.height) {
    throw Error(fmt::format("the mask is {}x{}, and the image is {}x{}", mask.width, mask.height,
                            image.width, image.height));
  }
  const auto alpha = std::ranges::find(mask.list, "A", &NamedPlane::name);
  for (const NamedPlane& channel : mask.list) {
    if (channel.name == "A") continue;
    for (size_t i = 0; i < marks.size(); ++i) {
      const float cover = alpha == mask.list.end() ? 1 : alpha->values.get()[i];
      if (channel.values.get()[i] * cover >= 0.5F) marks[i] = Mark::masked;
    }
  }
}

}  // namespace

Masks::Masks(const CompareOptions& options) : options_(options) {
  if (!options.mask.empty() && !std::filesystem::is_directory(options.mask))
    shared_ = read_channels(options.mask);
}

std::vector<Mark> Masks::marks_for(const ImageComparison& image) const {
  std::vector<Mark> marks(static_cast<size_t>(image.width) * image.height, Mark::agrees);
  if (shared_) {
    mark_white(*shared_, image, marks);
  } else if (!options_.mask.empty()) {
    const std::filesystem::path own = (options_.mask / image.name).replace_extension(".png");
    if (std::filesystem::exists(own)) mark_white(read_channels(own), image, marks);
  }
  for (const Region& region : options_.ignored) {
    const auto clip = [](int64_t edge, int size) { return std::clamp<int64_t>(edge, 0, size); };
    const int64_t left = clip(region.x, image.width);
    const int64_t right = clip(int64_t{region.x} + region.width, image.width);
    const int64_t bottom = clip(int64_t{region.y} + region.height, image.height);
    for (int64_t y = clip(region.y, image.height); y < bottom; ++y)
      std::fill_n(marks.begin() + y * image.width + left, right - left, Mark::masked);
  }
  if (std::ranges::find(marks, Mark::agrees) == marks.end())
    throw Error("the mask leaves nothing to compare");
  return marks;
}

}  // namespace raylane
