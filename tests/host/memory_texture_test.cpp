// A texture from memory is held against the same picture in a file.
#include <cmath>
#include <cstring>

#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

constexpr int kWidth = 5, kHeight = 3;

Value painted_ball(const char* textures = "{}") {
  return stage(json(R"({"type": "sphere"})"))
      .document()
      .with("/objects/0/material", "m")
      .with("/materials/m/texture", "t")
      .with("/textures", json(textures));
}

Image from_file(const Picture& picture, int bits = 8, const Record& changes = {}) {
  const Folder folder;
  folder.write("t.png", png_of(picture, bits));
  return Scene(painted_ball(R"({"t": {"file": "t.png"}})"), folder / "").with(changes).render();
}

Scene from_memory(const Pixels& pixels, const char* textures = "{}") {
  return Scene(painted_ball(textures), {}, {{"t", Texture(pixels)}});
}

template <class Sample> std::vector<Sample> samples_of(const Picture& picture, double top) {
  std::vector<Sample> samples;
  for (const Point& texel : picture.texels) {
    for (const double value : {texel.x, texel.y, texel.z})
      samples.push_back(static_cast<Sample>(top == 1 ? value : std::round(value * top)));
  }
  return samples;
}

TEST_CASE("a texture from memory of any type looks like its file") {
  Picture picture = noise(kWidth, kHeight);
  const auto bytes = samples_of<uint8_t>(picture, 255);
  CHECK(same_bits(from_memory({bytes.data(), kWidth, kHeight}).render(), from_file(picture)));

  for (Point& texel : picture.texels) texel = texel * 0.999;  // between the levels of 8 bits
  const auto words = samples_of<uint16_t>(picture, 65535);
  CHECK(same_bits(from_memory({words.data(), kWidth, kHeight}).render(), from_file(picture, 16)));

  const Picture levels = noise(kWidth, kHeight);
  const auto floats = samples_of<float>(levels, 1);
  CHECK(same_bits(from_memory({floats.data(), kWidth, kHeight}).render(),
                  from_file(levels, 8, {{"/textures/t/color_space", "linear"}})));
}

TEST_CASE("a texture's strides may be anything") {
  const Picture picture = noise(kWidth, kHeight);
  const auto words = samples_of<uint16_t>(picture, 65535);
  const Image expected = from_file(picture, 16);
  // Bottom-up BGRA, planar, by columns, and unaligned.
  for (const auto& [row, pixel, channel] :
       {std::array{-40, 8, -2}, {10, 2, 30}, {6, 18, 2}, {47, -9, 3}}) {
    std::vector<std::byte> memory(512);
    std::byte* const first = &memory[256];
    for (int i = 0; i < kWidth * kHeight * 3; ++i)
      std::memcpy(first + i / 3 / kWidth * row + i / 3 % kWidth * pixel + i % 3 * channel,
                  &words[i], 2);
    const Scene scene =
        from_memory({reinterpret_cast<uint16_t*>(first), kWidth, kHeight, 4, row, pixel, channel});
    std::ranges::fill(memory, std::byte{0});  // the texture is a copy
    CHECK(same_bits(scene.render(), expected));
  }
}

TEST_CASE("one channel is grey, alpha is ignored, and no value harms the picture") {
  const auto check_albedo = [](std::vector<float> texel, Point expected) {
    check_pixels(
        from_memory({texel.data(), 1, 1, static_cast<int>(texel.size())}),
        [&](const Pixel& pixel) { return !pixel.hit() || pixel.albedo.near(expected, 1e-5); });
  };
  check_albedo({0.25F}, {0.25, 0.25, 0.25});
  check_albedo({0.25F, 0.5F}, {0.25, 0.25, 0.25});
  check_albedo({0.25F, 0.5F, 3, 0}, {0.25, 0.5, 3});
  check_albedo({NAN, -1, 1}, {0, 0, 1});
}

TEST_CASE("a texture from memory outlasts changes, and can be replaced") {
  const Picture picture = noise(kWidth, kHeight);
  const auto bytes = samples_of<uint8_t>(picture, 255);
  const Scene scene = from_memory({bytes.data(), kWidth, kHeight}, R"({"t": {"file": "absent"}})");
  CHECK(scene.files().empty());
  const Record changes{{"/textures/t/filter", "nearest"}, {"/textures/t/color_space", "linear"}};
  CHECK(same_bits(scene.with(changes).at(1).render(), from_file(picture, 8, changes)));

  const Scene replaced = scene.with_textures({{"t", Texture({bytes.data(), 1, 1})}});
  CHECK(same_bits(replaced.render(), from_file({1, 1, {picture.texels[0]}})));
  CHECK(same_bits(scene.render(), from_file(picture)));
}

TEST_CASE("a wrong texture is refused") {
  const uint8_t byte = 0;
  const auto error_for = [](const Pixels& pixels) { return error_of([&] { Texture{pixels}; }); };
  check_contains(error_for({.width = 1, .height = 1}), "null");
  check_contains(error_for({&byte, 0, 1}), "0x1");
  check_contains(error_for({&byte, 1, 1, 5}), "1 to 4 channels");
  check_contains(error_for({&byte, 60'000, 60'000}), "over the limit");
  check_contains(error_of([] { Scene(painted_ball(R"({"t": {}})")); }),
                 "/textures/t: the key \"file\" is missing");
}

}  // namespace
}  // namespace raylane::test
