// The flags that every command that renders shares.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <raylane/raylane.hpp>

namespace raylane::cli {

class SceneFlags {
 public:
  /// The object must stay where it is while the command line is parsed.
  void add_to(CLI::App& command);

  /// Loads a scene, and applies the flags that override it.
  Scene load(const std::filesystem::path& file) const;
  const Record& changes() const { return changes_; }
  const RenderOptions& options() const { return options_; }

 private:
  Record changes_;
  RenderOptions options_;
};

}  // namespace raylane::cli
