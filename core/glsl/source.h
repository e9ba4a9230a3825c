// From GLSL text to SPIR-V, by glslang.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace raylane::glsl {

/// Of a source with all that it includes.
constexpr size_t kMaxSourceBytes = size_t{1} << 20;

struct Source {
  std::string name;  ///< for messages
  std::string text, prelude;
  std::filesystem::path folder;  ///< where #include looks

  bool operator==(const Source&) const = default;
};

struct Include {
  std::filesystem::path file;
  std::string text;
};

struct Translation {
  std::vector<uint32_t> words;
  std::vector<Include> includes;
};

/// Throws an Error that names the file and line.
Translation translate(const Source& source);

}  // namespace raylane::glsl
