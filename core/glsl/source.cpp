#include "core/glsl/source.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <sstream>

#include "core/glsl/complexity.h"
#include "core/system/files.h"

namespace raylane::glsl {
namespace {

constexpr size_t kMaxIncludeDepth = 32;
constexpr size_t kMaxIncludedFiles = 256;

/// What Shadertoy declares for a source, by name.
using Declarations = std::map<std::string, std::string>;

Declarations shadertoy_uniforms() {
  return {
      {"iResolution", "vec3"},      {"iTime", "float"},         {"iGlobalTime", "float"},
      {"iTimeDelta", "float"},      {"iFrameRate", "float"},    {"iFrame", "int"},
      {"iMouse", "vec4"},           {"iDate", "vec4"},          {"iSampleRate", "float"},
      {"iChannelTime", "float[4]"}, {"iChannel0", "sampler2D"}, {"iChannel1", "sampler2D"},
      {"iChannel2", "sampler2D"},   {"iChannel3", "sampler2D"}, {"iChannelResolution", "vec3[4]"}};
}

/// The compatibility profile takes old and new GLSL alike. The macros free names that only desktop
/// GLSL reserves, and set the source's own `main` aside.
std::string opening(const Declarations& uniforms) {
  std::string text =
      "#version 450 compatibility\n"
      "#extension GL_GOOGLE_include_directive : enable\n"
      "#define sample sample_\n#define buffer buffer_\n#define shared shared_\n"
      "#define patch patch_\n#define main main_\n";
  for (const auto& [name, type] : uniforms) text += fmt::format("uniform {} {};\n", type, name);
  return text;
}

/// Takes out a byte order mark and any #version, and keeps the numbers of the lines.
std::string without_version(std::string_view text) {
  std::istringstream lines(std::string(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)));
  std::string kept;
  for (std::string line; std::getline(lines, line); kept += '\n') {
    const size_t first = line.find_first_not_of("# \t");
    if (line.find('#') > first || first == std::string::npos ||
        line.compare(first, 7, "version") != 0)
      kept += line;
  }
  return kept + '\n';
}

class Includer : public glslang::TShader::Includer {
 public:
  explicit Includer(const Source& source)
      : source_(source), bytes_(source.text.size()), seen_(source.prelude + '\n' + source.text) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    const std::filesystem::path file =
        ((depth == 1 ? source_.folder : std::filesystem::path(includer).parent_path()) / name)
            .lexically_normal();
    // A result with no name holds the cause of a failure.
    std::string found;
    try {
      if (depth > kMaxIncludeDepth)
        throw Error(fmt::format("includes form a cycle, or are nested more than {} deep",
                                kMaxIncludeDepth));
      std::string text = read_text(file, kMaxSourceBytes);
      if ((bytes_ += text.size()) > kMaxSourceBytes)
        throw Error(fmt::format("more than {} bytes of source in all", kMaxSourceBytes));
      if (files_.insert(file).second) {
        if (files_.size() > kMaxIncludedFiles)
          throw Error(fmt::format("more than {} files are included", kMaxIncludedFiles));
        check_macros(file.string(), (seen_ += '\n') += text);
      }
      texts_.push_back(without_version(text));
      includes.push_back({file, std::move(text)});
      found = file.string();
    } catch (const Error& error) {
      texts_.emplace_back(error.what());
    }
    return &results_.emplace_back(found, texts_.back().data(), texts_.back().size(), nullptr);
  }
  IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
    return includeLocal(name, includer, depth);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

  std::vector<Include> includes;

 private:
  const Source& source_;
  size_t bytes_;
  std::string seen_;  ///< the source and each file that it has included
  std::set<std::filesystem::path> files_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

/// The first error of a log. Later ones mostly follow from it.
std::string first_error(const std::string& log) {
  constexpr std::string_view kMark = "ERROR: ";
  const size_t mark = log.find(kMark);
  if (mark == std::string::npos) return log;
  const size_t start = mark + kMark.size();
  std::string error = log.substr(start, log.find('\n', start) - start);
  if (const size_t nameless = error.find("'' :  "); nameless != std::string::npos)
    error.erase(nameless, 6);
  constexpr std::string_view kFullStack = "memory exhausted";  // of its parser
  if (const size_t at = error.find(kFullStack); at != std::string::npos)
    error.replace(at, kFullStack.size(), "statements or operators nest too deep");
  return error.substr(0, error.find_last_not_of(' ') + 1);
}

/// The line of the source that an error names, if it is there.
std::string line_of(const std::string& error, const Source& source) {
  std::string line;
  if (!error.starts_with(source.name + ':')) return line;
  std::istringstream lines(source.text);
  for (long left = std::strtol(&error[source.name.size() + 1], nullptr, 10);
       left > 0 && std::getline(lines, line);)
    --left;
  return line;
}

/// Mends the declarations if the error is their fault: the source declares one itself, or reads a
/// channel as a cube map.
bool mend(Declarations& uniforms, const std::string& error, const Source& source) {
  const auto says = [&](const std::string& words) {
    return error.find(words) != std::string::npos;
  };
  const auto is_redefined = [&](const auto& uniform) {
    return says("'" + uniform.first + "' : red");  // redefinition, or redeclaring
  };
  if (std::erase_if(uniforms, is_redefined) > 0) return true;
  if (!says("'texture") || !says("no matching overloaded function")) return false;
  const std::string line = line_of(error, source);
  for (auto& [name, type] : uniforms) {
    if (type == "sampler2D" && line.find(name) != std::string::npos) {
      type = "samplerCube";
      return true;
    }
  }
  return false;
}

/// A function that is called but has no body, from the listing of the syntax tree. The linker would
/// look only below `main`, and no SPIR-V can be made with one.
std::string undefined_function(std::string_view tree) {
  const auto names_after = [&](std::string_view label) {
    std::set<std::string_view> names;
    for (size_t at = tree.find(label); at != std::string::npos; at = tree.find(label, at)) {
      at += label.size();
      names.insert(tree.substr(at, tree.find(' ', at) - at));
    }
    return names;
  };
  const std::set<std::string_view> defined = names_after("Function Definition: ");
  for (const std::string_view name : names_after("Function Call: ")) {
    if (!defined.contains(name)) return std::string(name.substr(0, name.find('(')));
  }
  return {};
}

/// Returns the error, or else nothing.
std::string try_translation(const Source& source, const Declarations& uniforms,
                            Translation& translation) {
  const std::array<std::string, 4> parts{opening(uniforms), without_version(source.prelude),
                                         without_version(source.text),
                                         "#undef main\nvoid main() {}\n"};
  const std::string end = "the end of " + source.name;
  const std::array names{"declarations", "prelude", source.name.c_str(), end.c_str()};
  std::array<const char*, 4> texts{};
  std::array<int, 4> lengths{};
  for (size_t i = 0; i < parts.size(); ++i) {
    texts[i] = parts[i].data();
    lengths[i] = static_cast<int>(parts[i].size());
  }
  constexpr auto kOptions = static_cast<EShMessages>(EShMsgKeepUncalled | EShMsgRelaxedErrors);
  const auto open = [&] {
    auto shader = std::make_unique<glslang::TShader>(EShLangFragment);
    shader->setStringsWithLengthsAndNames(texts.data(), lengths.data(), names.data(), parts.size());
    return shader;
  };
  // Any error of this first pass comes again in the second.
  std::string expanded;
  Includer first_includer(source);
  open()->preprocess(GetDefaultResources(), 450, ENoProfile, false, false, kOptions, &expanded,
                     first_includer);
  check_structure(source.name, expanded);

  const auto shader = open();
  Includer includer(source);
  if (!shader->parse(GetDefaultResources(), 450, false,
                     static_cast<EShMessages>(kOptions | EShMsgAST), includer))
    return first_error(shader->getInfoLog());
  if (const std::string name = undefined_function(shader->getInfoDebugLog()); !name.empty())
    return fmt::format("{}: {} is called but never defined", source.name, name);
  glslang::TProgram program;
  program.addShader(shader.get());
  if (!program.link(kOptions))
    return fmt::format("{}: {}", source.name, first_error(program.getInfoLog()));

  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), translation.words, &logger,
                        &options);
  translation.words[1] = 0x10000;  // no version was asked for, as that would bring rules with it
  translation.includes = std::move(includer.includes);
  return {};
}

}  // namespace

Translation translate(const Source& source) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  if (source.text.size() + source.prelude.size() > kMaxSourceBytes)
    throw Error(fmt::format("{}: more than {} bytes of source", source.name, kMaxSourceBytes));
  check_macros(source.name, source.prelude + '\n' + source.text);
  Declarations uniforms = shadertoy_uniforms();
  for (Translation translation;;) {
    const std::string error = try_translation(source, uniforms, translation);
    if (error.empty()) return translation;
    if (!mend(uniforms, error, source)) throw Error(error);
  }
}

}  // namespace raylane::glsl
