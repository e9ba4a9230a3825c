// The command line, end to end.
#include <pty.h>
#include <unistd.h>

#include <future>

#include "tests/support/pixels.h"
#include "tests/support/shell.h"

namespace raylane::test {
namespace {

TEST_CASE_FIXTURE(Shell, "render writes the library's picture, in silence when piped") {
  Scene::load(folder / "ball.json").render().save(folder / "library.png");
  CHECK(run("raylane render ball.json -o new/ball.png") == 0);
  CHECK(out + err == "");
  CHECK((contents_of(folder / "new/ball.png") == contents_of(folder / "library.png")));
}

TEST_CASE_FIXTURE(Shell, "render's options reach the renderer") {
  RenderOptions options;
  options.crop = Region{30, 5, 17, 20};
  options.simd = "scalar";
  Scene::load(folder / "ball.json",
              {{"/image/width", 80}, {"/image/height", 30}, {"/image/samples", 3}})
      .render(kAllLayers, options)
      .save(folder / "library.exr");
  CHECK(run("raylane render --aov depth,normal,albedo ball.json -o ball.exr --size 80x30 "
            "--samples 3 --crop 30,5,17,20 --simd scalar --threads 7") == 0);
  CHECK(err == "");
  CHECK((contents_of(folder / "ball.exr") == contents_of(folder / "library.exr")));
}

TEST_CASE_FIXTURE(Shell, "several scenes need a file each") {
  CHECK(run("cp ball.json twin.json; raylane render ball.json twin.json -o same.png") == 2);
  check_contains(err, "{scene}");
  CHECK(run("raylane render ball.json twin.json -o '{scene}.png'") == 0);
  CHECK(
      (folder.names() == std::vector<std::string>{"ball.json", "ball.png", "raylane-manifest.jsonl",
                                                  "twin.json", "twin.png"}));
}

TEST_CASE_FIXTURE(Shell, "wrong arguments give status 2, the cause and no file") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "Usage"},
      {"paint", "paint"},
      {"render ball.json", "--output"},
      {"render lost.json -o a.png", "cannot read lost.json: No such file"},
      {"render . -o a.png", "cannot read ."},
      {"render ball.json -o a.bmp", ".png, .jpg, .hdr or .exr"},
      {"render ball.json -o a.png --aov depth", "only an .exr"},
      {"render ball.json -o a.exr --aov dept", R"(did you mean "depth")"},
      {"render ball.json -o a.png --size 100", "1920x1080"},
      {"render ball.json -o a.png --size 0x5", "width"},
      {"render ball.json -o a.png --samples 0", "samples"},
      {"render ball.json -o a.png --threads -1", "--threads"},
      {"render ball.json -o a.png --crop 50,0,20,20", "60x40"},
      {"render ball.json -o a.png --simd mmx", "scalar"},
  };
  for (const auto& [arguments, message] : cases) {
    CHECK(run("raylane " + arguments) == 2);
    check_contains(err, message);
    CHECK(out == "");
    CHECK(folder.names().size() == 1);
  }
}

TEST_CASE_FIXTURE(Shell, "a write that fails half way keeps the old file") {
  for (const std::string name : {"old.png", "old.jpg", "old.hdr", "old.exr"}) {
    folder.write(name, "old");
    CHECK(run("ulimit -f 1; raylane render ball.json --size 300x200 -o " + name) == 2);
    check_contains(err, "cannot write " + name);
    CHECK(contents_of(folder / name) == "old");
  }
  CHECK(folder.names().size() == 5);
}

TEST_CASE_FIXTURE(Shell, "a private file stays private, and a read-only one stays as it is") {
  REQUIRE(run("echo old > a.png && chmod 600 a.png && raylane render ball.json -o a.png && stat -c "
              "%a a.png") == 0);
  CHECK(out == "600\n");
  const bool is_root = geteuid() == 0;  // who may write any file
  CHECK(run("echo old > b.png && chmod 444 b.png && raylane render ball.json -o b.png") ==
        (is_root ? 0 : 2));
  CHECK((contents_of(folder / "b.png") == "old\n") == !is_root);
}

TEST_CASE_FIXTURE(Shell, "UTF-16 and a mistyped command are named as the cause") {
  REQUIRE(run("iconv -t UTF-16 ball.json > wide.json && cp wide.json wide.glsl") == 0);
  folder.write("outer.glsl", "#include \"wide.glsl\"\n");
  for (const std::string input :
       {"wide.json", "wide.glsl", "outer.glsl", "ball.json --overrides wide.json"}) {
    CHECK(run("raylane render " + input + " -o a.png") == 2);
    check_contains(err, "expected UTF-8");
  }
  CHECK(run("raylane rendr ball.json") == 2);
  check_contains(err, "no command \"rendr\"");
}

TEST_CASE_FIXTURE(Shell, "check reports every scene") {
  folder.write("bad.json", R"({"objects": [{"type": "sphere", "radius": 0}]})");
  CHECK(run("raylane check ball.json") == 0);
  CHECK(run("raylane check bad.json ball.json") == 2);
  check_contains(err, "bad.json: /objects/0/radius: expected");
  CHECK(out == "ball.json: ok\n");
}

TEST_CASE_FIXTURE(Shell, "help, version and info go to standard output") {
  CHECK(run("raylane --version") == 0);
  CHECK(out == "raylane " + std::string(version()) + "\n");
  CHECK(run("raylane render --help") == 0);
  check_contains(out, "--crop");
  CHECK(run("raylane info") == 0);
  for (const SimdTarget& target : simd_targets()) check_contains(out, target.name);
}

TEST_CASE_FIXTURE(Shell, "bench prints JSON and saves the frame that it timed") {
  REQUIRE(run("raylane bench ball.json --json --repeats 2 -o timed.png") == 0);
  CHECK(number_in(json(out), "frame_ms") > 0);
  CHECK(run("raylane render ball.json -o ball.png && cmp ball.png timed.png") == 0);
}

TEST_CASE_FIXTURE(Shell, "a terminal shows a progress bar, which is erased at the end") {
  // The bar waits a moment before it appears, so the work grows until it does.
  std::string shown;
  for (int samples = 256; shown.empty() && samples < 1 << 20; samples *= 4) {
    int screen = 0;
    int terminal = 0;
    REQUIRE(openpty(&screen, &terminal, nullptr, nullptr, nullptr) == 0);
    auto reader = std::async(std::launch::async, [&] {
      for (char letter = 0; read(screen, &letter, 1) == 1;) shown += letter;
    });
    CHECK(run("raylane render ball.json -o ball.png --size 256x256 --threads 1 --samples " +
              std::to_string(samples) + " 2>" + ttyname(terminal)) == 0);
    close(terminal);
    reader.get();
    close(screen);
  }
  check_contains(shown, "\rball.png [");
  check_contains(shown, " left");
  CHECK(shown.ends_with("\r\033[K"));
}

}  // namespace
}  // namespace raylane::test
