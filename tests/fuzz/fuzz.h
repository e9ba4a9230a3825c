// What the fuzzers share. An input may be refused with an Error; all else that goes wrong aborts.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <raylane/raylane.hpp>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace raylane::test {

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "failed: {}\n", what);
  std::abort();
}

/// Renders a few pixels of every layer, none of which may be NaN.
inline void render_a_little(const Scene& given) {
  const Scene scene = given.with({{"/image/width", 7},
                                  {"/image/height", 5},
                                  {"/image/samples", std::min(given.samples(), 2)},
                                  {"/integrator/rays", 2},
                                  {"/integrator/bounces", 3}});
  RenderOptions options;
  options.threads = 1;
  const Image image =
      scene.render({Layer::color, Layer::depth, Layer::normal, Layer::albedo, Layer::z,
                    Layer::position, Layer::uv, Layer::id, Layer::alpha, Layer::variance},
                   options);
  for (const Buffer& buffer : image.buffers()) {
    const std::span values(image.floats(buffer.layer), size_t{35} * channel_count(buffer.layer));
    require(std::ranges::none_of(values, [](float x) { return std::isnan(x); }),
            fmt::format("no NaN in {}", name_of(buffer.layer)));
  }
}

/// Copies a mutant into libFuzzer's buffer, or else mutates what is there.
inline size_t hand_back(const std::string& mutant, uint8_t* data, size_t size, size_t max_size) {
  if (mutant.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  return std::ranges::copy(mutant, data).out - data;
}

}  // namespace raylane::test
