// Which images a batch makes, and under what names.
#include "tests/support/batch.h"

namespace raylane::test {
namespace {

using Names = std::vector<std::string>;

TEST_CASE_FIXTURE(Studio, "each frame is the scene at its time") {
  REQUIRE(run("raylane render film.json -o 'C#/f_###.png' --frames 9-11") == 0);
  CHECK(err == "3 of 3 images rendered\n");
  CHECK((names_in("C#") == Names{"f_009.png", "f_010.png", "f_011.png", kManifest}));
  CHECK(holds("C#/f_010.png", film().at(1)));
  CHECK(run("raylane render film.json -o one.png --frames 5") == 0);
  CHECK(holds("one.png", film().at(0.5)));
}

TEST_CASE_FIXTURE(Studio, "--set takes JSON or a bare string, and applies in order") {
  REQUIRE(run("raylane render ball.json -o a.png --set /integrator/type=normal "
              "--set '/objects/-={\"type\": \"torus\"}' --set /objects/0=null "
              "--set /camera/position=[1,2,3]") == 0);
  CHECK(holds("a.png", Scene::load(folder / "ball.json", {{"/integrator/type", "normal"},
                                                          {"/objects/0/type", "torus"},
                                                          {"/camera/position", {1, 2, 3}}})));
}

TEST_CASE_FIXTURE(Studio, "sweeps make every combination") {
  REQUIRE(run("raylane render film.json --frames 0 --sweep size=0.1:0.5:3 "
              "--sweep /camera/position=[0,1,4],[3,2,1] "
              "-o 'o/{variant:2}_{size}_{/camera/position}.png' --no-manifest") == 0);
  CHECK((names_in("o") == Names{"00_0.1_0_1_4.png", "01_0.1_3_2_1.png", "02_0.3_0_1_4.png",
                                "03_0.3_3_2_1.png", "04_0.5_0_1_4.png", "05_0.5_3_2_1.png"}));
  CHECK(holds("o/03_0.3_3_2_1.png",
              film().with({{"/parameters/size", 0.3}, {"/camera/position", {3, 2, 1}}})));
}

TEST_CASE_FIXTURE(Studio, "a line of overrides stands alone, and its name stays in the folder") {
  folder.write("lines.jsonl",
               "{\"name\": \"../up\", \"size\": 0.2, \"/image/width\": 9}\r\n\n"
               "{\"name\": \"..\", \"/camera/fov\": 20}");
  REQUIRE(run("raylane render film.json --frames 0 --overrides lines.jsonl -o 'o/{name}/a.png'") ==
          0);
  CHECK((names_in("o") == Names{".._up", "__", kManifest}));
  CHECK(holds("o/__/a.png", film().with("/camera/fov", 20)));
}

TEST_CASE_FIXTURE(Studio, "{layer} gives each layer a file") {
  REQUIRE(run("raylane render film.json --frames 0 --aov z,id -o 'o/{layer}.png'") == 0);
  CHECK(holds("o/color.png", film()));
  CHECK(holds("o/z.png", film(), Layer::z));
  REQUIRE(run("raylane render ball.json --layer depth -o depth.png") == 0);
  CHECK(holds("depth.png", Scene::load(folder / "ball.json"), Layer::depth));
}

TEST_CASE_FIXTURE(Studio, "a batch that is wrong as a whole writes nothing") {
  folder.write("torn.jsonl", "{}\n{\"size\": ");
  REQUIRE(run("mkdir a && ln -s a b") == 0);
  const Names before = folder.names();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-o f.png", "(frame 0) and film.json (frame 1) would both be written to f.png; ####"},
      {"-o f.png --shard 3/12", "would both be written"},
      {"-o f#.png --sweep size=1,2", "{variant}"},
      {"-o '{/objects/0/id}#.png' --sweep /objects/0/id=1,11", "would both be written to 11"},
      {"-o '{size}/f#.png' --sweep size=a,b", "would both be written"},
      {"-o '{sise}#.png' --sweep size=1,2", R"(did you mean "size")"},
      {"-o '{scene#.png'", "no partner"},
      {"-o f#.gif", ".png, .jpg"},
      {"-o f#.png --shard 2/2", "count from 0"},
      {"-o f#.png --shard 0/0", "no shard"},
      {"-o f#.png --frames 3-2", "no range"},
      {"-o f#.png --frames 3-12", "the last is 11"},
      {"-o f#.png --sweep size=1:2", "--sweep"},
      {"-o f#.png --sweep sise=1", R"(did you mean "size")"},
      {"-o f#.png --sweep /a=0:1:9999 --sweep /b=0:1:9999", "over the limit"},
      {"-o f#.png --set fov=3", "/camera/fov=30"},
      {"-o f#.png --overrides torn.jsonl", "torn.jsonl:2"},
      {"-o f#.png --manifest ball.json", "not a raylane manifest"},
      {"-o f#.png --resume --no-manifest", "needs a manifest"},
      {"-o - --resume", "cannot be resumed"},
  };
  for (const auto& [arguments, message] : cases) {
    CHECK(run("raylane render film.json " + arguments) == 2);
    check_contains(err, message);
    CHECK(folder.names() == before);
  }
}

TEST_CASE_FIXTURE(Studio, "a bad scene or frame fails alone, and is named") {
  folder.write("torn.json", "{");
  folder.write("shrinks.json", R"({"image": {"width": 8, "height": 8}, "animation": {"frames": 3,
    "fps": 1}, "objects": [{"type": "sphere", "radius": {"keys": [[0, 1], [1, 0], [2, 1]]}}]})");
  CHECK(run("raylane render torn.json shrinks.json ball.json -o 'o/{scene}#.png'") == 2);
  CHECK((names_in("o") == Names{"ball0.png", kManifest, "shrinks0.png", "shrinks2.png"}));
  check_contains(err, "shrinks.json: /objects/0/radius: expected");
  check_contains(err,
                 "3 of 5 images rendered, 2 failed\n  failed: torn.json\n  failed: shrinks.json");
}

TEST_CASE_FIXTURE(Studio, "an image never replaces its own texture") {
  const std::string texture = contents_of(folder / "paint.png");
  CHECK(run("raylane render film.json --frames 0 -o ./paint.png") == 2);
  check_contains(err, "film.json reads it");
  CHECK((contents_of(folder / "paint.png") == texture));
}

TEST_CASE_FIXTURE(Studio, "ffmpeg reads the raw frames as the pictures that they are") {
  REQUIRE(run("raylane render film.json -o - | ffmpeg -v error -f rawvideo -pixel_format rgb24 "
              "-video_size 48x32 -i - -start_number 0 video%d.png") == 0);
  REQUIRE(run("raylane render film.json -o 'f#.png'") == 0);
  for (int frame = 0; frame < 12; ++frame) {
    const Picture ours = read_picture(folder / ("f" + std::to_string(frame) + ".png"));
    const Picture theirs = read_picture(folder / ("video" + std::to_string(frame) + ".png"));
    CHECK(std::ranges::equal(ours.texels, theirs.texels,
                             [](Point a, Point b) { return (a - b).abs().largest() == 0; }));
  }
  CHECK(run("raylane render film.json ball.json film.json -o -") == 2);
  check_contains(err, "48x32 frames cannot take one of 60x40");
  CHECK(out.size() == 12 * 48 * 32 * 3);
}

}  // namespace
}  // namespace raylane::test
