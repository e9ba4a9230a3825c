// The manifest, and batches that are stopped, resumed or divided.
#include "core/system/grants.h"
#include "tests/support/batch.h"

namespace raylane::test {
namespace {

const std::string kFilm = "raylane render film.json -o 'o/f##.png' ";

TEST_CASE_FIXTURE(Studio, "the manifest's hashes are xxhsum's, and its camera is the scene's") {
  REQUIRE(run(kFilm + "--frames 5 --sweep size=2 --crop 1,2,30,20") == 0);
  const Value line = json(contents_of(folder / ("o/" + kManifest)));
  const auto hash = [&](const std::string& command) {
    REQUIRE(run(command + " | xxhsum -H2") == 0);
    return Value(out.substr(0, 32));
  };
  CHECK(*line.find("image") == Value("f05.png"));
  CHECK(*line.find("time") == Value(0.5));
  CHECK(*line.find("variant") == json(R"({"size": 2})"));
  CHECK(*line.find("file_hash") == hash("cat o/f05.png"));
  CHECK(*line.find("files")->find("paint.png") == hash("cat paint.png"));
  CHECK(*line.find("pixel_hashes")->find("color") == hash("ffmpeg -i o/f05.png -f rawvideo -"));
  CHECK(line.find("intrinsics")->list()[0].list()[2] == Value(23.5 - 1));
  CHECK(line.find("camera_to_world")->list()[2].list()[3] == Value(5));
}

TEST_CASE_FIXTURE(Studio, "--resume renders just what is missing or stale") {
  const auto renders = [&](const std::string& before, const std::string& flags = "") {
    REQUIRE(run(before + "; " + kFilm + "--resume " + flags) == 0);
    return std::stoi(err);
  };
  REQUIRE(run(kFilm + "&& cp -r o first") == 0);
  CHECK(renders("touch paint.png; echo '// a comment' >> film.json", "--threads 1") == 0);
  CHECK(renders("rm o/f03.png; echo > o/f04.png; cp o/f05.png o/f06.png") == 3);
  CHECK(renders("truncate -s -9 o/" + kManifest) == 1);
  CHECK(run("diff -r o first") == 0);
  CHECK(renders("sed -i 's/1.1, 80/1.1, 85/' film.json") == 3);
  CHECK(renders("true", "--set /animation/frames=14") == 2);
  folder.write("paint.png", png_of(noise(5, 5)));
  CHECK(renders("true") == 12);
  CHECK(renders("true", "--samples 3") == 12);
  CHECK(renders("true", "--samples 3 --crop 0,0,9,9") == 12);
  CHECK(renders("true", "--samples 3 --crop 1,0,9,9") == 12);
}

TEST_CASE_FIXTURE(Studio, "a stopped batch resumes to the bytes of one that was left alone") {
  const std::string job =
      "render film.json --size 160x120 --samples 8 --set /animation/frames=200 ";
  REQUIRE(run("raylane " + job + "-o 'whole/f###.png'") == 0);
  int frame = 0;
  for (const int signal : {SIGKILL, SIGINT, SIGKILL, SIGTERM}) {
    CHECK(signal_when_present(folder, job + "-o 'o/f###.png' --resume 2>/dev/null",
                              "o/f0" + std::to_string(frame += 20) + ".png", signal) == signal);
    CHECK(run("for f in o/*.png; do cmp $f whole/${f#o/} || exit 1; done") == 0);
  }
  const auto finished = std::ranges::count_if(
      names_in("o"), [](const std::string& name) { return name.ends_with(".png"); });
  REQUIRE(run("raylane " + job + "-o 'o/f###.png' --resume") == 0);
  CHECK(std::stoi(err) == 200 - finished);
  CHECK(run("diff -r o whole") == 0);
}

TEST_CASE_FIXTURE(Studio, "the draft of a killed writer goes with the next run") {
  for (const char* flags : {"", "--resume"}) {
    REQUIRE(run(kFilm + "&& echo torn > o/.raylane-$(printf f03.png | xxhsum -H3 | "
                        "grep -oE '[0-9a-f]{16}').part") == 0);
    REQUIRE(names_in("o").size() == 14);
    CHECK(run(kFilm + flags) == 0);
    CHECK(names_in("o").size() == 13);
  }
}

TEST_CASE_FIXTURE(Studio, "a full disk stops the batch") {
  CHECK(run("mkdir o; ln -s /dev/full o/f02.png; " + kFilm + "--threads 1") == 2);
  check_contains(err, "cannot write o/f02.png: No space left");
  check_contains(err, "stopped: the disk is full");
  CHECK(run("rm o/f02.png; " + kFilm + "--resume") == 0);
  check_contains(err, "10 of 12 images rendered, 2 up to date");
}

TEST_CASE_FIXTURE(Studio, "shards that run at once add up to the bytes of one run") {
  const std::string job = "film.json ball.json --sweep /camera/fov=20:60:9 -o ";
  const std::string name = "/'{scene} {variant} #.png'";
  REQUIRE(run("raylane render " + job + "whole" + name) == 0);
  CHECK(run("for i in 0 1 2 3 4; do raylane render " + job + "o" + name +
            " --shard $i/5 & done; wait; diff -r o whole") == 0);
  const std::string recipes = "RAYLANE='" RAYLANE_COMMAND "' '" RAYLANE_SCENES "/../recipes'";
  CHECK(run("PARALLEL_HOME=$PWD " + recipes + "/parallel.sh 3 " + job + "p" + name +
            " && diff -r p whole") == 0);
  CHECK(run("export SLURM_ARRAY_TASK_COUNT=2 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=2; "
            "for i in 1 2; do SLURM_ARRAY_TASK_ID=$i " +
            recipes + "/slurm.sh " + job + "s" + name + "; done; diff -r s whole") == 0);
}

TEST_CASE("the tightest quota of the control groups holds") {
  const Folder root;
  const auto write = [&](const std::string& file, const char* text) {
    std::filesystem::create_directories(std::filesystem::path(root / file).parent_path());
    root.write(file, text);
  };
  write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/box\n0::/pod/box\n");
  write("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  CHECK(!cgroup_processors(root / ""));
  write("sys/fs/cgroup/pod/cpu.max", "450000 100000\n");
  CHECK(cgroup_processors(root / "").value_or(0) == 5);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
  CHECK(cgroup_processors(root / "").value_or(0) == 2);
}

TEST_CASE_FIXTURE(Shell, "the default thread count is what Slurm grants") {
  REQUIRE(run("SLURM_CPUS_PER_TASK=1 raylane bench ball.json --json --no-compare --repeats 1") ==
          0);
  CHECK(number_in(json(out), "threads") == 1);
}

}  // namespace
}  // namespace raylane::test
