// What the shared library exports, and what it asks of the C library.
#include <regex>
#include <set>
#include <sstream>

#include "tests/support/pixels.h"
#include "tests/support/shell.h"

namespace raylane::test {
namespace {

std::set<std::string> lines_of(const std::string& command) {
  Shell shell;
  REQUIRE(shell.run(command) == 0);
  std::istringstream text(shell.out);
  std::set<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.insert(line);
  return lines;
}

std::set<std::string> symbols(const std::string& which) {
  return lines_of("nm -DCj --without-symbol-versions " + which + " '" RAYLANE_LIBRARY "'");
}

std::set<std::string> in_headers(const std::string& pattern) {
  return lines_of("grep -rhoP '" + pattern + "' '" RAYLANE_HEADERS "'");
}

TEST_CASE("the library exports what its headers declare, and nothing else") {
  const std::set<std::string> exported = symbols("--defined-only");
  const std::set<std::string> c_functions = in_headers(R"(\braylane_\w+(?=\())");
  const std::set<std::string> words = in_headers(R"(\w+)");
  REQUIRE(c_functions.contains("raylane_render"));
  for (const std::string& function : c_functions)
    CHECK_MESSAGE(exported.contains(function), function);

  const std::regex own(R"((?:.* )?raylane::(?:\w+::)?~?(\w+)(?:[=\[(<].*)?)");
  for (const std::string& symbol : exported) {
    std::smatch parts;
    const bool declared = c_functions.contains(symbol) ||
                          (std::regex_match(symbol, parts, own) && words.contains(parts[1]));
    CHECK_MESSAGE(declared, symbol);
  }
}

TEST_CASE("the library calls nothing that prints, exits or changes the process") {
  const std::set<std::string> used = symbols("--undefined-only");
  REQUIRE(used.contains("fesetenv"));
  for (const char* name :
       {"exit", "_exit", "setlocale", "setenv", "chdir", "umask", "signal", "sigaction"})
    CHECK_MESSAGE(!used.contains(name), std::string(name));
  // A static glslang brings debugging aids that print, but only when they are asked to.
  const std::set<std::string> own = lines_of("nm -Cju '@" RAYLANE_OWN_CODE "'");
  REQUIRE(own.contains("fesetenv"));
  for (const char* name : {"stdout", "stderr", "printf", "puts", "std::cout", "std::cerr"})
    CHECK_MESSAGE(!own.contains(name), std::string(name));
}

}  // namespace
}  // namespace raylane::test
