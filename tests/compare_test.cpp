// What `compare` passes, what it catches, and what it refuses.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/support/pixels.h"
#include "tests/support/shell.h"

namespace raylane::test {
namespace {

constexpr int kWidth = 100, kHeight = 80;
using Paint = std::function<double(int x, int y)>;

Paint flat(double value) {
  return [=](int, int) { return value; };
}

/// `inside` in the region, and `outside` elsewhere.
Paint patch(Region region, double inside, double outside = 0.5) {
  return [=](int x, int y) {
    const bool within = x >= region.x && x < region.x + region.width && y >= region.y &&
                        y < region.y + region.height;
    return within ? inside : outside;
  };
}

struct Images : Shell {
  void save(const std::string& name, const Paint& paint, Layer layer = Layer::color) const {
    const Image image(kWidth, kHeight, {layer});
    auto* values = static_cast<float*>(image.buffer(layer).data);
    for (int i = 0; i < kWidth * kHeight; ++i)
      values = std::fill_n(values, channel_count(layer), paint(i % kWidth, i / kWidth));
    image.save(folder / name);
  }

  /// Compares two paintings, as a.exr and b.exr.
  int status(const Paint& a, const Paint& b, const std::string& flags = "",
             Layer layer = Layer::color) {
    save("a.exr", a, layer);
    save("b.exr", b, layer);
    return run("raylane compare a.exr b.exr " + flags);
  }

  LayerComparison figures() const {
    return compare(folder / "a.exr", folder / "b.exr").images.at(0).layers.at(0);
  }
};

TEST_CASE_FIXTURE(Images, "compare's figures follow their definitions") {
  CHECK(status(flat(0.5), patch({10, 10, 20, 4}, 0.75)) == 1);
  CHECK(figures().differing == 80);
  CHECK(figures().max_error == 0.25);
  CHECK(figures().rmse == doctest::Approx(0.025));
  CHECK(figures().psnr == doctest::Approx(20 * std::log10(40)));
  check_contains(out, "80 of 8000 pixels differ");

  CHECK(status(flat(0.5), flat(0.25)) == 1);
  CHECK(figures().ssim == doctest::Approx((0.25 + 1e-4) / (0.3125 + 1e-4)));
}

TEST_CASE_FIXTURE(Images, "compare passes a few stray pixels, but not a patch or many") {
  const auto strays = [](int count) {
    return [=](int x, int y) { return y == 5 && x % 3 == 0 && x < 3 * count ? 1 : 0.5; };
  };
  CHECK(status(flat(0.5), strays(8)) == 0);
  CHECK(status(flat(0.5), strays(9)) == 1);
  CHECK(status(flat(0.5), strays(1), "--exact") == 1);
  CHECK(status(flat(0.5), patch({0, 0, 2, 1}, 1)) == 0);
  CHECK(status(flat(0.5), patch({97, 79, 3, 1}, 1)) == 1);
}

TEST_CASE_FIXTURE(Images, "compare's flags set the limits") {
  const std::vector<std::pair<std::string, int>> cases{
      {"--absolute 0.25", 0},
      {"--absolute 0.24", 1},
      {"--relative 0.34", 0},
      {"--relative 0.33", 1},
      {"--max-pixels 80", 0},
      {"--max-pixels 79", 1},
      {"--max-pixels 1%", 0},
      {"--max-pixels 0.9%", 1},
      {"--max-rmse 0.026", 0},
      {"--max-rmse 0.024", 1},
      {"--min-psnr 32", 0},
      {"--min-psnr 33", 1},
      {"--min-ssim 0.9", 0},
      {"--min-ssim 0.999", 1},
      {"--min-psnr 32 --max-pixels 5", 1},
      {"--ignore 10,10,10,4", 1},
      {"--ignore 10,10,10,4 --ignore 20,0,500,500", 0}};
  for (const auto& entry : cases) {
    INFO(entry.first);
    const auto& [flags, expected] = entry;
    CHECK(status(flat(0.5), patch({10, 10, 20, 4}, 0.75), flags) == expected);
  }
}

TEST_CASE_FIXTURE(Images, "to compare, NaN always differs and infinity equals infinity") {
  const Paint nan = patch({3, 3, 1, 1}, NAN);
  CHECK(status(nan, nan, "--shift --max-pixels 100%") == 1);
  check_contains(out, "NaN");
  save("black.png", patch({3, 3, 1, 1}, 0));
  CHECK(run("raylane compare black.png b.exr") == 1);

  const Paint sky = patch({0, 0, kWidth, 20}, INFINITY);
  CHECK(status(sky, sky, "--exact", Layer::depth) == 0);
  CHECK(status(sky, flat(0.5), "--min-psnr 40", Layer::depth) == 1);
  CHECK(figures().infinite == 2000);
  CHECK(status(sky, patch({0, 0, kWidth, 21}, INFINITY), "--shift", Layer::depth) == 0);
}

TEST_CASE_FIXTURE(Images, "compare judges depth at any scale") {
  for (const double depth : {1e-6, 1.0, 1e6}) {
    CHECK(status(flat(depth), flat(depth * 1.0005), "", Layer::depth) == 0);
    CHECK(status(flat(depth), flat(depth * 1.002), "", Layer::depth) == 1);
  }
}

TEST_CASE_FIXTURE(Images, "compare --shift forgives a moved edge and nothing else") {
  const Paint square = patch({10, 10, 20, 20}, 1);
  CHECK(status(square, patch({11, 9, 20, 20}, 1)) == 1);
  CHECK(status(square, patch({11, 9, 20, 20}, 1), "--shift --exact") == 0);
  CHECK(status(square, patch({12, 10, 20, 20}, 1), "--shift") == 1);
  CHECK(status(square, patch({10, 10, 20, 20}, 0.98), "--shift") == 1);
  CHECK(status(flat(0.5), patch({10, 10, 1, 20}, 1), "--shift") == 1);
  CHECK(status(patch({10, 10, 1, 20}, 1), flat(0.5), "--shift") == 1);
}

TEST_CASE_FIXTURE(Images, "compare leaves out what is white in a mask") {
  const Region changed{10, 10, 20, 4};
  save("mask.png", patch(changed, 1, 0));
  save("masks/b.png", patch(changed, 1, 0));
  save("inverse.png", patch(changed, 0, 1));
  CHECK(status(flat(0.5), patch(changed, NAN), "--mask mask.png --exact") == 0);
  CHECK(status(flat(0.5), patch(changed, 1), "--mask masks") == 0);
  CHECK(status(flat(0.5), patch(changed, 1), "--mask inverse.png") == 1);
  check_contains(out, "80 of 80 pixels");
}

TEST_CASE_FIXTURE(Images, "compare's heat map shows where, until the image passes") {
  CHECK(status(flat(0.5), patch({10, 10, 20, 4}, 1), "--heat-maps maps") == 1);
  const Picture map = read_picture(folder / "maps/b.exr.color.png");
  CHECK(map.at(10, 10).x == 1);
  CHECK(map.at(9, 10).x < 0.34);
  CHECK(status(flat(0.5), flat(0.5), "--heat-maps maps") == 0);
  CHECK(std::filesystem::is_empty(folder / "maps"));
}

TEST_CASE_FIXTURE(Images, "one render compares equal in all lossless formats") {
  REQUIRE(run("raylane render ball.json -o a.png && raylane render ball.json -o a.hdr && "
              "raylane render ball.json -o a.jpg && raylane render ball.json -o plain.exr && "
              "raylane render ball.json -o a.exr --aov depth,normal") == 0);
  for (const char* pair : {"a.png a.exr", "a.exr a.png", "a.hdr a.exr", "a.png a.hdr"}) {
    INFO(pair);
    CHECK(run(fmt::format("raylane compare {} --max-pixels 0", pair)) == 0);
  }
  CHECK(run("raylane compare a.exr a.jpg --min-psnr 35") == 0);
  check_contains(out, "depth is not compared");
  CHECK(run("raylane compare a.exr plain.exr") == 1);
  check_contains(out, "the test image has no depth layer");
  CHECK(run("raylane compare a.exr plain.exr --layers color") == 0);

  save("bright.exr", flat(7));
  save("white.png", flat(1));
  CHECK(run("raylane compare bright.exr white.png --exact") == 0);
}

TEST_CASE_FIXTURE(Images, "compare knows 16-bit pictures of data by their names") {
  const std::vector<Layer> data{Layer::depth, Layer::normal, Layer::position, Layer::uv, Layer::id};
  const Image image = Scene::load(folder / "ball.json").render(data);
  image.save(folder / "all.exr");
  for (const Layer layer : data) {
    const std::string name = fmt::format("0_{}.png", name_of(layer));
    image.only(layer).save(folder / name);
    CHECK(run("raylane compare all.exr --exact " + name) == 0);
  }
  CHECK(run("raylane compare all.exr 0_depth.png --depth-scale 990") == 1);
  CHECK(run("cp 0_uv.png x.png; raylane compare x.png all.exr") == 1);
  CHECK(run("raylane compare x.png all.exr --layers uv") == 0);

  for (const auto& [layer, changed] : {std::pair(Layer::id, 6.0), {Layer::position, 5.01}}) {
    save(fmt::format("old/{}/0.png", name_of(layer)), flat(5), layer);
    save(fmt::format("new/{}/0.png", name_of(layer)), flat(changed), layer);
  }
  CHECK(run("raylane compare old new") == 1);
  check_contains(out, "2 different");
}

TEST_CASE_FIXTURE(Images, "compare tells when a picture lacks the sRGB curve") {
  const Scene scene = Scene::load(folder / "ball.json", {{"/image/encoding", "linear"}});
  scene.render().save(folder / "a.png");
  scene.render().save(folder / "a.exr");
  CHECK(run("raylane compare a.exr a.png") == 1);
  check_contains(out, "--encoding linear");
  CHECK(run("raylane compare a.exr a.png --encoding linear") == 0);
}

TEST_CASE_FIXTURE(Images, "compare pairs the images of folders, and puts the worst first") {
  for (const std::string name : {"same.png", "deep/er/much.png", "little.exr", "small.png"})
    for (const std::string side : {"old/", "new/"}) save(side + name, flat(0.5));
  save("new/deep/er/much.png", flat(1));
  save("new/little.exr", patch({0, 0, 5, 5}, 1));
  save("old/lost.png", flat(0));
  save("new/added.PNG", flat(0));
  save("old/format.exr", flat(0.5));
  save("new/format.png", flat(0.5));
  save("new/.hidden/a.png", flat(0));
  for (const char* name : {"new/manifest.jsonl", "old/.a.png", "old/notes.txt"})
    folder.write(name, "text");
  REQUIRE(run("raylane render ball.json -o new/small.png && ln -s .. new/deep/loop") == 0);

  std::string order;
  for (const ImageComparison& image : compare(folder / "old", folder / "new").images)
    order += image.name + (image.verdict == Verdict::passed ? "+ " : " ");
  CHECK(order == "lost.png added.PNG small.png deep/er/much.png little.exr format.exr+ same.png+ ");
  CHECK(run("raylane compare old new") == 1);
  check_contains(out, "7 images: 2 passed, 3 different, 1 extra, 1 missing");
  CHECK(run("raylane compare new/ new") == 0);

  CHECK(run("truncate -s 500 new/little.exr; raylane compare old new") == 2);
  check_contains(err, "cannot read new/little.exr");
  check_contains(out, "2 passed");
}

TEST_CASE_FIXTURE(Images, "compare gives status 2 and the cause for what it cannot do") {
  save("set/a.png", flat(0.5));
  save("a.png", flat(1));
  REQUIRE(run("mkdir empty; raylane render ball.json -o ball.png") == 0);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a.png lost.png", "cannot read lost.png"},
      {"a.png ball.json", "cannot read ball.json"},
      {"a.png set", "only set is a folder"},
      {"empty empty", "no images"},
      {"a.png a.png --layers colour", R"(did you mean "color")"},
      {"a.png a.png --mask ball.png", "the mask is 60x40"},
      {"a.png a.png --mask a.png", "nothing to compare"},
      {"a.png a.png --absolute nan", "absolute tolerance"},
      {"a.png a.png --max-pixels few", "--max-pixels"},
      {"a.png a.png --ignore 1,2,3", "--ignore"},
      {"a.png a.png --json a.png", "an image's name"},
      {"a.png a.png --json - --junit -", "only one report"},
      {"a.png a.png --html a.png/report.html", "cannot write"},
      {"set set --heat-maps set/maps", "inside set"}};
  for (const auto& entry : cases) {
    INFO(entry.first);
    const auto& [arguments, cause] = entry;
    CHECK(run("raylane compare " + arguments) == 2);
    check_contains(err, cause);
  }
}

TEST_CASE("compare's default passes other SIMD targets, and catches small changes") {
  const Folder folder;
  const Scene demo =
      Scene::load(RAYLANE_SCENES "/demo.json",
                  {{"/image/width", 320}, {"/image/height", 160}, {"/image/samples", 1}});
  const auto save = [&](const Scene& scene, const std::string& name, const std::string& simd) {
    RenderOptions options;
    options.simd = simd;
    const Image image = scene.render(kAllLayers, options);
    image.save(folder / (name + "/layers.exr"));
    scene.render({Layer::color}, options).save(folder / (name + "/picture.png"));
  };
  const auto passes = [&](const Scene& scene, const std::string& simd = "auto") {
    save(scene, "new", simd);
    return std::ranges::count(compare(folder / "old", folder / "new").images, Verdict::passed,
                              &ImageComparison::verdict);
  };
  save(demo, "old", "auto");
  for (const SimdTarget& target : simd_targets()) CHECK(passes(demo, target.name) == 2);

  // A pixel is 0.033 wide at the ball.
  CHECK(passes(demo.with("/objects/2/translate/0", -2.867)) == 0);
  CHECK(passes(demo.with("/materials/coral/color/0", 0.85 * 1.02)) == 0);
  const Value bead = json(R"({"type": "sphere", "radius": 0.04, "translate": [1.5, 0.3, 2]})");
  CHECK(passes(demo.with("/objects/-", bead)) == 0);
}

}  // namespace
}  // namespace raylane::test
