// The same bits however a render is run, and wherever its pixels go.
#include <malloc.h>
#include <sys/wait.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <cfenv>
#include <cstring>
#include <thread>

#include "tests/support/files.h"
#include "tests/support/pixels.h"
#include "tests/support/trees.h"

namespace raylane::test {
namespace {

Scene demo() {
  return Scene::load(RAYLANE_SCENES "/demo.json",
                     {{"/image/width", 131}, {"/image/height", 70}, {"/image/samples", 2}});
}

std::vector<Scene> varied_scenes() {
  const Record small{{"/image/width", 131}, {"/image/height", 70}, {"/image/samples", 1}};
  Trees trees(7);
  return {demo(), Scene::load(RAYLANE_SCENES "/mapping/polar.json", small),
          stage(List{trees.chain(60), trees.tree(3), trees.tree(3)}, small)};
}

Image part_of(const Image& whole, const Region& region) {
  Image part(region.width, region.height, kAllLayers);
  for (const Buffer& to : part.buffers()) {
    const Buffer& from = whole.buffer(to.layer);
    for (int y = 0; y < region.height; ++y) {
      std::memcpy(static_cast<char*>(to.data) + y * to.row_stride,
                  static_cast<char*>(from.data) + (region.y + y) * from.row_stride +
                      region.x * from.pixel_stride,
                  to.row_stride);
    }
  }
  return part;
}

TEST_CASE("threads, crops and packets in flight change no bit") {
  for (const Scene& scene : varied_scenes()) {
    for (const SimdTarget& target : simd_targets()) {
      INFO(target.name, " ", scene.document().json().substr(0, 200));
      RenderOptions options;
      options.simd = target.name;
      const Image whole = scene.render(kAllLayers, options);
      options.rebuild = true;
      for (const int threads : {1, 5}) {
        options.threads = threads;
        CHECK(same_bits(whole, scene.render(kAllLayers, options)));
      }
      options.rebuild = false;
      for (const int packets : {1, 3, 64}) {
        options.packets_in_flight = packets;
        CHECK_MESSAGE(same_bits(whole, scene.render(kAllLayers, options)), packets, " packets");
      }
      options.packets_in_flight = 0;
      for (const Region crop :
           {Region{13, 7, 101, 50}, {66, 35, 1, 1}, {0, 41, 131, 1}, {70, 1, 3, 69}}) {
        options.crop = crop;
        CHECK_MESSAGE(same_bits(part_of(whole, crop), scene.render(kAllLayers, options)),
                      "crop at ", crop.x, ",", crop.y);
      }
    }
  }
}

TEST_CASE("an image too large for the cache has the pixels of its crops") {
  const Scene scene =
      demo().with({{"/image/width", 1024}, {"/image/height", 768}, {"/image/samples", 1}});
  RenderOptions options;
  options.crop = Region{301, 202, 450, 333};
  CHECK(same_bits(part_of(scene.render(kAllLayers), *options.crop),
                  scene.render(kAllLayers, options)));
}

TEST_CASE("cones from the camera and the lights skip nothing that a ray would hit") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Trees trees(seed);
    const Value wire = json(
        R"({"type": "torus", "major_radius": 1.5, "minor_radius": 0.004, "rotate": [20, 0, 30]})");
    const Scene scene =
        stage(List{json(R"({"type": "plane", "offset": 2})"), wire, trees.chain(12), trees.tree(2)},
              {{"/image/width", 200}, {"/image/height", 120}, {"/camera/position", {5, 6, 8}}});
    CHECK_MESSAGE(share_different(pixels_of(scene), pixels_of(scene, "auto", false)) < 0.003, seed);
  }
}

TEST_CASE("strides that make values overlap are an error") {
  std::vector<float> pixels(size_t{3} * 131 * 70);
  const Buffer buffer{.data = pixels.data(), .pixel_stride = 3};
  check_contains(error_of([&] { demo().render({&buffer, 1}); }), "they count bytes");
}

TEST_CASE("targets with FMA agree bit for bit, and the others closely") {
  const SimdTarget best = simd_targets().front();
  CHECK(simd_targets().back().name == "scalar");
  for (const Scene& scene : varied_scenes()) {
    for (const SimdTarget& target : simd_targets()) {
      INFO(target.name);
      RenderOptions options;
      options.simd = target.name;
      if (target.fused_multiply_add == best.fused_multiply_add)
        CHECK(same_bits(scene.render(kAllLayers), scene.render(kAllLayers, options)));
      CHECK(share_different(pixels_of(scene), pixels_of(scene, target.name)) < 0.003);
    }
  }
}

TEST_CASE("threads of the host can render one scene at once") {
  const Image expected = demo().render();
  const Scene scene = demo();
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&] { CHECK(same_bits(expected, scene.render())); });
}

TEST_CASE("a changed scene equals one read afresh, and leaves the original alone") {
  const Scene scene = demo();
  const Image before = scene.render();
  for (const Record& change : {Record{{"/camera/fov", 50}}, Record{{"/objects/2/radius", 0.9}},
                               Record{{"/materials/teal/color", {1, 0, 1}}}}) {
    const Scene changed = scene.with(change);
    CHECK(same_bits(changed.render(), Scene(changed.document(), RAYLANE_SCENES).render()));
    CHECK_FALSE(same_bits(changed.render(), before));
  }
  CHECK(same_bits(scene.render(), before));
}

TEST_CASE("a render leaves the host's thread limit and arithmetic alone") {
  const auto limit = [] {
    return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  };
  const size_t before = limit();
  const Image expected = demo().render();
  RenderOptions options;
  options.threads = 1;
  options.progress = [&](double) { return limit() == before; };
  std::fesetround(FE_UPWARD);
  const Image image = demo().render({Layer::color}, options);
  const int rounding = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(rounding == FE_UPWARD);
  CHECK(same_bits(expected, image));
  CHECK(limit() == before);
  volatile float smallest_normal = std::numeric_limits<float>::min();
  CHECK(smallest_normal / 2 > 0);
}

TEST_CASE("progress rises to 1, and can cancel") {
  std::vector<double> shares;
  RenderOptions options;
  options.progress = [&](double share) {
    shares.push_back(share);
    return true;
  };
  demo().render({Layer::color}, options);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  options.progress = [](double) { return false; };
  CHECK_THROWS_AS(demo().render({Layer::color}, options), Cancelled);
}

TEST_CASE("a buffer may be planar, upside down and padded") {
  const Scene scene = demo();
  const int width = scene.width();
  const int height = scene.height();
  const Image packed = scene.render();
  // In floats: the first pixel, and then the strides of a row, a pixel and a channel.
  const std::vector<std::array<int, 4>> layouts{{0, width, 1, width * height},
                                                {(height - 1) * 3 * width, -3 * width, 3, 1},
                                                {2, 4 * width + 5, 4, -1}};
  for (const auto& [first, row, pixel, channel] : layouts) {
    std::vector<float> memory(5 * width * height, -1);
    std::vector<float> expected = memory;
    for (int i = 0; i < 3 * width * height; ++i)
      expected[first + i / 3 / width * row + i / 3 % width * pixel + i % 3 * channel] =
          packed.floats()[i];
    const Buffer buffer{Layer::color, &memory[first], PixelType::float32,
                        4 * row,      4 * pixel,      4 * channel};
    scene.render({&buffer, 1});
    CHECK((memory == expected));
  }
}

TEST_CASE("8-bit pixels are the floats, clamped, encoded and rounded") {
  for (const std::string encoding : {"srgb", "linear"}) {
    const Scene scene =
        demo().with({{"/image/encoding", encoding}, {"/lights/0/color", {3, 1, 0}}});
    const Image floats = scene.render();
    const Image bytes = scene.render({Layer::color}, {}, PixelType::uint8);
    double worst = 0;
    for (int i = 0; i < 3 * scene.width() * scene.height(); ++i) {
      const double value = std::min(floats.floats()[i], 1.0F);
      const double level = 255 * (encoding == "srgb" ? linear_to_srgb(value) : value);
      worst = std::max(worst, std::abs(static_cast<uint8_t*>(bytes.buffers()[0].data)[i] - level));
    }
    CHECK(worst < 0.501);
  }
}

TEST_CASE("wrong options are errors") {
  const Scene scene = demo();
  const auto error = [&](const std::function<void(RenderOptions&)>& change) {
    RenderOptions options;
    change(options);
    return error_of([&] { scene.render({Layer::color}, options); });
  };
  check_contains(error([](auto& options) { options.simd = "mmx"; }), simd_targets()[0].name);
  check_contains(error([](auto& options) { options.crop = Region{100, 0, 32, 1}; }), "131x70");
  check_contains(error([](auto& options) { options.packets_in_flight = 65; }), "1 to 64");
  check_contains(error_of([&] { scene.render({Layer::depth, Layer::depth}); }), "twice");
  check_contains(error_of([&] { scene.render().floats(Layer::depth); }), "no depth layer");
}

TEST_CASE("a child that is forked after a render gives the same image") {
  const Image expected = demo().render();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // ends a hang
    _exit(same_bits(expected, demo().render()) ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

TEST_CASE("memory levels off when a scene is loaded and rendered again and again") {
  const auto bytes_in_use_after = [](int frames) {
    for (int frame = 0; frame < frames; ++frame) demo().with("/image/height", 8).render();
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const size_t settled = bytes_in_use_after(10);
  // A late thread may still take a workspace. One scene's textures are 1.5 MiB.
  CHECK(bytes_in_use_after(60) < settled + (size_t{2} << 20) * default_threads());
}

}  // namespace
}  // namespace raylane::test
