#include "tests/support/batch.h"

namespace raylane::test {
namespace {

/// Runs a script beside `raylane render --watch`, and then stops that. In the script, `rounds N`
/// waits until the command has gone back to watching N times, and `fresh` checks the picture.
int while_watching(Studio& studio, const std::string& arguments, const std::string& script) {
  return studio.run(
      "'" RAYLANE_COMMAND "' render " + arguments + " -o o.png --watch 2>log & pid=$!; " +
      "rounds() { for i in $(seq 3000); do [ $(grep -c watching log) -ge $1 ] && return; "
      "sleep 0.01; done; return 1; }; " +
      "fresh() { raylane render " + arguments + " -o expected.png && cmp o.png expected.png; }; " +
      script + "; result=$?; kill $pid; wait $pid; [ $? = 143 ] && [ $result = 0 ]");
}

TEST_CASE_FIXTURE(Studio, "a watched scene renders again when it is saved, in place or by rename") {
  CHECK(while_watching(*this, "ball.json",
                       "rounds 1 && fresh && sed s/sphere/box/ ball.json >new && mv new ball.json "
                       "&& rounds 2 && fresh && sed s/box/torus/ ball.json >new && "
                       "cat new >ball.json && rounds 3 && fresh") == 0);
}

TEST_CASE_FIXTURE(Studio, "a watched texture is reloaded, also one that was missing at first") {
  folder.write("other.png", png_of(noise(5, 3)));
  CHECK(run("mv paint.png first.png") == 0);
  CHECK(while_watching(*this, "film.json --frames 0",
                       "rounds 1 && [ ! -e o.png ] && mv first.png paint.png && rounds 2 && fresh "
                       "&& cp o.png before.png && mv other.png paint.png && rounds 3 && fresh && "
                       "! cmp -s o.png before.png") == 0);
}

TEST_CASE_FIXTURE(Studio, "a broken edit is reported, and the last good image stays") {
  CHECK(while_watching(*this, "ball.json",
                       "rounds 1 && cp o.png good.png && sed -i s/sphere/sfere/ ball.json && "
                       "rounds 2 && cmp o.png good.png && mv ball.json away && rounds 3 && "
                       "cmp o.png good.png && sed s/sfere/box/ away >new && mv new ball.json && "
                       "rounds 4 && fresh") == 0);
  check_contains(contents_of(folder / "log"), "did you mean \"sphere\"");
}

TEST_CASE_FIXTURE(Studio, "a save cuts a slow render short") {
  CHECK(while_watching(*this, "ball.json",
                       "rounds 1 && cp ball.json small && "
                       "sed -i 's/\"width\": 60/\"samples\": 1000000, \"width\": 6000/' ball.json "
                       "&& sleep 0.3 && sed s/sphere/box/ small >new && mv new ball.json && "
                       "rounds 2 && fresh") == 0);
}

TEST_CASE_FIXTURE(Studio, "what no save can mend ends the watch") {
  CHECK(run("raylane render ball.json -o o.png --watch --simd none") == 2);
  CHECK(run("cat ball.json | raylane render /dev/stdin -o o.png --watch") == 2);
  check_contains(err, "cannot watch");
}

}  // namespace
}  // namespace raylane::test
