// Runs the raylane command as a user would.
#pragma once

#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/files.h"

namespace raylane::test {

/// A folder to run commands in. It starts with a small scene, ball.json.
struct Shell {
  Folder folder;
  std::string out, err;  ///< of the last command

  Shell() {
    folder.write("ball.json",
                 R"({"image": {"width": 60, "height": 40}, "objects": [{"type": "sphere"}]})");
  }

  /// Returns the exit status of a shell command line, in which `raylane` is the built command.
  int run(const std::string& line) {
    const Folder logs;
    const std::string script = "raylane() { '" RAYLANE_COMMAND "' \"$@\"; }; cd '" + folder / "" +
                               "' && (" + line + ") >'" + logs / "out" + "' 2>'" + logs / "err" +
                               "'";
    const int status = std::system(script.c_str());
    out = contents_of(logs / "out");
    err = contents_of(logs / "err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
};

}  // namespace raylane::test
