// Passes, time limits, previews and checkpoints.
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>

#include "tests/support/batch.h"

namespace raylane::test {
namespace {

namespace fs = std::filesystem;

constexpr double kInstant = 1e-9;
const std::vector<Layer> kLayers{Layer::color, Layer::depth,    Layer::albedo,
                                 Layer::alpha, Layer::variance, Layer::id};

Scene still_life(const Record& changes = {}) {
  return stage(json(R"([{"type": "plane", "offset": 1},
                        {"type": "torus", "id": 3, "rotate": [{"keys": [[-1, 0], [1, 900]]}, 0, 0]}])"),
               {{"/image/samples", 48}})
      .with(changes);
}

std::vector<Scene> every_kind() {
  return {still_life(), still_life({{"/integrator/type", "path"}}),
          still_life({{"/integrator/type", "path"}, {"/image/noise", 0.03}}),
          still_life({{"/animation/shutter", 1}, {"/background", "transparent"}})};
}

struct Bench {
  Folder folder;
  std::string messages;
  RenderOptions options;

  Bench() {
    options.checkpoint = folder / "checkpoint";
    options.checkpoint_interval = kInstant;
    options.resume = true;
    options.notify = [this](const std::string& message) { messages += message + "\n"; };
  }

  void cancel_at(double share, const Scene& scene) {
    RenderOptions cancelling = options;
    cancelling.progress = [&](double done) { return done < share; };
    CHECK_THROWS_AS(scene.render(kLayers, cancelling), Cancelled);
    REQUIRE(fs::exists(options.checkpoint));
    messages.clear();
  }

  /// Renders to the end, and checks the bits and a message.
  void check_finish(const Scene& scene, const std::string& message) {
    RenderOptions plain;
    plain.crop = options.crop;
    plain.simd = options.simd;
    CHECK(same_bits(scene.render(kLayers, options), scene.render(kLayers, plain)));
    check_contains(messages, message);
    CHECK(!fs::exists(options.checkpoint));
  }
};

TEST_CASE_FIXTURE(Bench, "a render that is cancelled again and again resumes to the same bits") {
  for (const Scene& scene : every_kind()) {
    for (const int threads : {1, 0, 0}) {
      options.threads = threads;
      cancel_at(0.23, scene);
    }
    check_finish(scene, "resuming from");
  }
}

TEST_CASE_FIXTURE(Bench, "a render that proves long goes on in passes, with steady progress") {
  const Scene scene = still_life({{"/image/width", 320}, {"/image/height", 200}});
  options.checkpoint_interval = 0.05;
  std::vector<double> shares;
  options.progress = [&](double share) {
    if (shares.size() == 3) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    shares.push_back(share);
    return true;
  };
  check_finish(scene, "saved");
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
}

TEST_CASE_FIXTURE(Bench, "a damaged checkpoint is never used") {
  const Scene scene = still_life({{"/image/samples", 8}});
  cancel_at(0.5, scene);
  const std::string sound = contents_of(options.checkpoint);
  for (const size_t place : {size_t{19}, size_t{30}, size_t{53}, size_t{57}, size_t{60},
                             sound.size() / 2, sound.size() - 1}) {
    std::string flipped = sound;
    flipped[place] ^= 0x10;
    for (const std::string& damaged : {flipped, sound.substr(0, place)}) {
      folder.write("checkpoint", damaged);
      messages.clear();
      check_finish(scene, "starting afresh");
    }
  }
}

TEST_CASE_FIXTURE(Bench, "a checkpoint of another render is never used") {
  const std::string texture = folder.write("t.png", png_of(noise(4, 4)));
  const auto textured = [&] {
    return still_life({{"/textures/t/file", texture},
                       {"/materials/m/texture", "t"},
                       {"/objects/0/material", "m"}});
  };
  const Scene scene = textured();
  const auto check_afresh = [&](const Scene& from, const std::function<Scene()>& change) {
    cancel_at(0.3, from);
    check_finish(change(), "starting afresh");
  };
  check_afresh(scene, [&] { return scene.with("/objects/1/minor_radius", 0.3); });
  check_afresh(scene, [&] { return scene.with("/image/samples", 47); });
  const Scene blurred = scene.with("/animation/shutter", 1);
  check_afresh(blurred, [&] { return blurred.with("/animation/fps", 12); });
  const auto painted = [&](float grey) {
    return scene.with_textures({{"t", Texture({&grey, 1, 1, 1})}});
  };
  check_afresh(painted(0.1F), [&] { return painted(0.9F); });
  options.crop = Region{0, 0, 40, 20};
  check_afresh(scene, [&]() -> const Scene& { return options.crop = Region{1, 0, 40, 20}, scene; });
  check_afresh(scene, [&] { return folder.write("t.png", png_of(noise(5, 5))), textured(); });

  // This scene still has the old texels, which no checkpoint may pass off as the new file's.
  fs::last_write_time(texture, fs::last_write_time(texture) + std::chrono::seconds(9));
  check_finish(scene, "t.png has changed");
}

TEST_CASE_FIXTURE(Bench, "another file is not taken for a checkpoint, and stays") {
  folder.write("checkpoint", "my notes");
  check_contains(error_of([&] { still_life().render(kLayers, options); }), "is in the way");
  CHECK(contents_of(options.checkpoint) == "my notes");
}

TEST_CASE_FIXTURE(Bench, "a failed checkpoint costs no image, and a failed image no checkpoint") {
  folder.write("file", "");
  CHECK(error_of([&] {
          still_life().render_file(folder / "file/a.png", {Layer::color}, options);
        }) != "no error");
  CHECK(fs::exists(options.checkpoint));
  options.checkpoint = folder / "file/checkpoint";
  options.resume = false;
  check_finish(still_life(), "cannot write");
}

TEST_CASE_FIXTURE(Bench, "a preview shows the samples so far, and goes when the image is done") {
  const Scene scene = still_life({{"/integrator/type", "path"}});
  options.preview = folder / "preview.exr";
  options.preview_interval = kInstant;
  cancel_at(0.5, scene);
  const int samples = Imf::InputFile(options.preview.c_str())
                          .header()
                          .typedAttribute<Imf::IntAttribute>("samples")
                          .value();
  scene.with("/image/samples", samples).render_file(folder / "few.exr");
  CHECK(contents_of(options.preview) == contents_of(folder / "few.exr"));
  check_finish(scene, "resuming from");
  CHECK(folder.names() == std::vector<std::string>{"few.exr"});
}

TEST_CASE("a time limit gives the bits of the count that it reports") {
  for (const Scene& kind : every_kind()) {
    for (const double limit : {kInstant, 0.1}) {
      RenderOptions options;
      options.time_limit = limit;
      const Image image = kind.with("/image/samples", 1 << 20).render(kLayers, options);
      const int samples = image.settings().samples;
      CHECK((limit == kInstant ? samples == 2 : samples >= 2));
      CHECK(same_bits(image, kind.with("/image/samples", samples).render(kLayers)));
    }
    RenderOptions ample;
    ample.time_limit = 1e6;
    CHECK(same_bits(kind.render(kLayers, ample), kind.render(kLayers)));
  }
}

TEST_CASE_FIXTURE(Studio, "the command records the samples that the time allowed") {
  const std::string job = "raylane render ball.json --samples 1000000 --time-limit 0.1 -o 'a#.exr'";
  REQUIRE(run(job) == 0);
  const std::string samples = json(contents_of(folder / kManifest)).find("samples")->json();
  check_contains(err, "the time limit allowed " + samples + " of 1000000 samples");
  CHECK(run("raylane render ball.json -o b.exr --samples " + samples + " && cmp a0.exr b.exr") ==
        0);
  CHECK(run(job + " --resume") == 0);
  check_contains(err, "1 up to date");
  CHECK(run("raylane render ball.json -o b.png --time-limit -1") == 2);
}

TEST_CASE_FIXTURE(Studio, "after kill -9 the command resumes to the bytes of an unbroken run") {
  const std::string job =
      "render film.json --frames 3 --integrator path --size 96x64 --samples 1500 --aov depth ";
  REQUIRE(run("raylane " + job + "-o whole.exr") == 0);
  const std::string resumed =
      job + "-o o/a.exr --checkpoint-every 0.002 --preview-every 0.001 --resume";
  CHECK(signal_when_present(folder, resumed + " 2>/dev/null", "o/a.exr.checkpoint", SIGKILL) ==
        SIGKILL);
  CHECK(run("raylane " + resumed + " && cmp o/a.exr whole.exr") == 0);
  check_contains(err, "resuming from o/a.exr.checkpoint");
  CHECK(names_in("o") == std::vector<std::string>{"a.exr", kManifest});
}

}  // namespace
}  // namespace raylane::test
