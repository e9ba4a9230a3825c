#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>

#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

Scene bright_ball() {
  return stage(json(R"({"type": "sphere"})"), {{"/background", {0.2, 0.5, 6}}});
}

std::vector<float> exr_channel(const std::string& file, const char* name, const Image& like) {
  std::vector<float> values(static_cast<size_t>(like.width()) * like.height());
  Imf::FrameBuffer slices;
  slices.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(values.data()), sizeof(float),
                                 sizeof(float) * like.width(), 1, 1, /*fillValue=*/-7));
  Imf::InputFile input(file.c_str());
  input.setFrameBuffer(slices);
  input.readPixels(0, like.height() - 1);
  return values;
}

TEST_CASE("an .exr file holds every layer exactly") {
  const Folder folder;
  const Image image = bright_ball().render(kAllLayers);
  image.save(folder / "all.exr");
  const std::vector<std::vector<const char*>> names{{"R", "G", "B"},
                                                    {"depth"},
                                                    {"normal.X", "normal.Y", "normal.Z"},
                                                    {"albedo.R", "albedo.G", "albedo.B"}};
  for (size_t layer = 0; layer < names.size(); ++layer) {
    const size_t channels = names[layer].size();
    for (size_t channel = 0; channel < channels; ++channel) {
      const std::vector<float> values =
          exr_channel(folder / "all.exr", names[layer][channel], image);
      int off = 0;
      for (size_t i = 0; i < values.size(); ++i)
        off += values[i] == image.floats(kAllLayers[layer])[i * channels + channel] ? 0 : 1;
      CHECK(off == 0);
    }
  }
  CHECK(exr_channel(folder / "all.exr", "depth", image)[0] == kMiss);
  CHECK(std::ranges::all_of(exr_channel(folder / "all.exr", "A", image),
                            [](float a) { return a == 1; }));
}

TEST_CASE("the other formats hold the picture as well as they can") {
  const Folder folder;
  const Image image = bright_ball().render();
  const std::vector<Pixel> pixels = pixels_of(bright_ball());
  const auto mean_error = [&](const char* name, const std::function<Point(Point)>& stored) {
    image.save(folder / name);
    const Picture picture = read_picture(folder / name);
    REQUIRE(picture.texels.size() == pixels.size());
    double sum = 0;
    for (const Pixel& pixel : pixels)
      sum += (picture.at(pixel.x, pixel.y) - stored(pixel.color)).abs().largest();
    return sum / static_cast<double>(pixels.size());
  };
  const auto encoded = [](Point c) {
    const auto encode = [](double value) { return linear_to_srgb(std::min(value, 1.0)); };
    return Point{encode(c.x), encode(c.y), encode(c.z)};
  };
  CHECK(mean_error("new/folders/a.PNG", encoded) <= 0.5 / 255);
  CHECK(mean_error("a.jpg", encoded) < 3.0 / 255);
  CHECK(mean_error("a.hdr", [](Point c) { return c; }) < 6.0 / 128);
}

TEST_CASE("a file that cannot be written is an error, and leaves nothing behind") {
  const Folder folder;
  const Image image = bright_ball().render();
  folder.write("file", "");
  std::filesystem::create_directory(folder / "folder.png");
  check_contains(error_of([&] { image.save(folder / "a.gif"); }), ".png, .jpg, .hdr or .exr");
  check_contains(error_of([&] { image.save(folder / "file/a.png"); }), "cannot write");
  check_contains(error_of([&] { image.save(folder / "folder.png"); }), "cannot write");
  check_contains(error_of([&] { bright_ball().render(kAllLayers).save(folder / "a.png"); }),
                 "only an .exr");
  CHECK((folder.names() == std::vector<std::string>{"file", "folder.png"}));
}

}  // namespace
}  // namespace raylane::test
