// Exposure, the tone map, half floats and transparency.
#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include "core/image/channels.h"
#include "tests/support/batch.h"

namespace raylane::test {
namespace {

/// A ball that shows (0.8, 0.2, 0.05) all over.
Scene flat_ball(Record changes) {
  changes.insert(changes.begin(), {{"/materials/m/color", {0.8, 0.2, 0.05}},
                                   {"/environment/color", {1, 1, 1}},
                                   {"/lights", List{}},
                                   {"/image/samples", 16}});
  return stage(json(R"({"type": "sphere", "material": "m", "id": 70001})"), changes);
}

Scene sky(double grey, const Record& image) {
  return Scene(Record{{"image", image}, {"background", {grey, grey, grey}}, {"objects", List{}}})
      .with({{"/image/width", 40}, {"/image/height", 2}});
}

int first_byte(const Image& image) { return *static_cast<uint8_t*>(image.buffers()[0].data); }

const float* plane(const Channels& file, const std::string& name) {
  const auto found = std::ranges::find(file.list, name, &NamedPlane::name);
  REQUIRE(found != file.list.end());
  return found->values.get();
}

TEST_CASE("each stop of exposure doubles the colour, and nothing else") {
  const Image plain = flat_ball({}).render(kAllLayers);
  const Image bright = flat_ball({{"/image/exposure", 2}}).render(kAllLayers);
  const int count = 3 * plain.width() * plain.height();
  CHECK(std::equal(plain.floats(), plain.floats() + count, bright.floats(),
                   [](float a, float b) { return 4 * a == b; }));
  CHECK(same_bits(plain.only(Layer::albedo), bright.only(Layer::albedo)));
  CHECK(first_byte(sky(0.8, {{"exposure", -2}, {"encoding", "linear"}})
                       .render({Layer::color}, {}, PixelType::uint8)) == 51);
  const Scene data = flat_ball({{"/integrator/type", "facing"}});
  CHECK(same_bits(data.render(), data.with("/image/exposure", 3).render()));
}

TEST_CASE("the filmic curve keeps grey, rises to white, and leaves floats alone") {
  const Record filmic{{"tone_map", "filmic"}, {"encoding", "linear"}};
  const auto shown = [&](double grey) {
    return first_byte(sky(grey, filmic).render({Layer::color}, {}, PixelType::uint8));
  };
  CHECK(shown(0) == 0);
  CHECK(shown(0.18) == std::lround(0.18 * 255));
  for (int stop = -4; stop < 3; ++stop) CHECK(shown(std::exp2(stop)) < shown(std::exp2(stop + 1)));
  CHECK(shown(1e18) == 255);

  const Folder folder;
  const Image floats = sky(3, filmic).render();
  CHECK(floats.floats()[0] == 3);
  floats.save(folder / "a.png");
  CHECK(std::lround(255 * read_picture(folder / "a.png").at(0, 0).x) == shown(3));
}

TEST_CASE("a half-float file rounds colours, and keeps depths and ids") {
  const Folder folder;
  const Image image = flat_ball({{"/image/half", true}, {"/background", {1e6, 0, 0}}})
                          .render({Layer::color, Layer::depth, Layer::id});
  image.save(folder / "a.exr");
  const Imf::InputFile input((folder / "a.exr").c_str());
  for (const char* name : {"R", "G", "B", "A"})
    CHECK(input.header().channels()[name].type == Imf::HALF);
  const Channels file = read_exr(folder / "a.exr");
  for (size_t i = 0; i < file.pixels(); ++i) {
    const float red = std::min(image.floats()[3 * i], 65504.0F);
    REQUIRE(std::abs(plane(file, "R")[i] - red) <= red / 2048);
    REQUIRE(plane(file, "A")[i] == 1);
  }
  CHECK(std::ranges::equal(std::span(plane(file, "depth"), file.pixels()),
                           std::span(image.floats(Layer::depth), file.pixels())));
  CHECK(std::ranges::max(std::span(plane(file, "id"), file.pixels())) == 70001);
}

TEST_CASE("premultiplied colour over a background is the render with that background") {
  const Image clear = flat_ball({{"/background", "transparent"}}).render();
  const Image opaque = flat_ball({{"/background", {0, 3, 0}}}).render({Layer::color, Layer::alpha});
  for (int i = 0; i < clear.width() * clear.height(); ++i) {
    const float over = clear.floats()[3 * i + 1] + (1 - clear.floats(Layer::alpha)[i]) * 3;
    REQUIRE(over == doctest::Approx(opaque.floats()[3 * i + 1]));
    REQUIRE(opaque.floats(Layer::alpha)[i] == 1);
  }
}

TEST_CASE("a PNG file has straight alpha, so edges keep their colour") {
  const Folder folder;
  const Scene scene = flat_ball({{"/background", "transparent"}});
  const Image floats = scene.render();
  floats.save(folder / "floats.png");
  scene.render_file(folder / "bytes.png");
  CHECK(contents_of(folder / "floats.png") == contents_of(folder / "bytes.png"));
  const Channels file = read_channels(folder / "bytes.png");
  int edges = 0;
  for (size_t i = 0; i < file.pixels(); ++i) {
    const float alpha = floats.floats(Layer::alpha)[i];
    edges += alpha > 0 && alpha < 1 ? 1 : 0;
    REQUIRE(std::abs(plane(file, "A")[i] - alpha) < 0.501 / 255);
    REQUIRE(std::abs(plane(file, "G")[i] - (alpha > 0 ? linear_to_srgb(0.2) : 0)) < 0.51 / 255);
  }
  CHECK(edges > 20);
}

TEST_CASE_FIXTURE(Studio, "batches and compare work with a transparent background") {
  const std::string job = "raylane render film.json --set /background=transparent --frames 0-1 ";
  REQUIRE(run(job + "--aov alpha,depth -o 'o/{layer}#.png' && " + job + "-o 'o/f#.png' && " + job +
              "-o 'o/f#.exr'") == 0);
  CHECK(run("cmp o/color1.png o/f1.png && raylane compare o/f1.exr o/f1.png") == 0);
  CHECK(run("raylane compare o/f0.exr o/f1.png") == 1);
  CHECK(std::ranges::min(std::span(plane(read_channels(folder / "o/alpha1.png"), "Y"), 48)) == 0);
  CHECK(run("rm o/color1.png; " + job + "--aov alpha,depth -o 'o/{layer}#.png' --resume && " +
            "cmp o/color1.png o/f1.png") == 0);
  check_contains(err, "1 of 2 images rendered");
  for (const char* output : {"-o 'f#.jpg'", "-o 'f#.hdr'", "-o -"}) {
    CHECK(run(job + output) == 2);
    check_contains(err, "transparent background");
  }
}

}  // namespace
}  // namespace raylane::test
