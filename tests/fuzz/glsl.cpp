// Compiles any text as GLSL, and renders what is accepted. SPIR-V comes from glslang alone, so text
// is the only way to the lowering.
#include <random>
#include <regex>

#include "tests/fuzz/fuzz.h"

namespace raylane::test {
namespace {

/// Puts one word or sign in another's place, which far more often compiles than a changed byte.
std::string with_swapped_token(std::string text, std::mt19937& random) {
  static const std::vector<std::vector<std::string>> families{
      {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"},
      {"<", ">", "<=", ">=", "==", "!="},
      {"=", "+=", "-=", "*=", "/="},
      {"break", "continue", "return", "discard"},
      {"if", "while"},
      {"float", "int", "uint", "bool", "vec2", "vec3", "vec4", "ivec3", "mat2", "mat3", "double"},
      {"abs", "sin", "tan", "exp", "log", "sqrt", "floor", "fract", "sign", "asin", "length",
       "normalize", "inversesqrt", "atanh"},
      {"min", "max", "pow", "mod", "atan", "step", "dot", "cross", "distance", "reflect"},
      {"mix", "clamp", "smoothstep", "fma", "refract", "faceforward"},
      {"0", "1", "3", "-1", "70000", "0.0", "1.0", "1e-40", "1e30", "p.x", "int(p.y)", "iTime"}};
  static const std::regex token(R"([\d.]*\d\.?|\w+|[-+*/%&|^<>=!]+)");
  const std::vector<std::smatch> tokens(std::sregex_iterator(text.cbegin(), text.cend(), token),
                                        {});
  if (tokens.empty()) return text;
  const std::smatch& old = tokens[random() % tokens.size()];
  std::string other = tokens[random() % tokens.size()].str();
  for (const auto& family : families) {
    const bool is_number =
        &family == &families.back() && old.str()[0] <= '9' && old.str()[0] >= '.';
    if (is_number || std::ranges::count(family, old.str()) > 0) {
      other = family[random() % family.size()];
      break;
    }
  }
  return text.replace(old.position(), old.length(), other);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::mt19937 random(seed);
  if (seed % 5 == 0) return LLVMFuzzerMutate(data, size, max_size);
  return hand_back(with_swapped_token(std::string(text_of(data, size)), random), data, size,
                   max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Record node{{"type", "glsl"}, {"source", text_of(data, size)}};
  // The search for bounds takes far longer than the rest.
  if (size % 8 > 0) node.emplace_back("bounds", List{Value(-2, -2, -2), Value(2, 2, 2)});
  try {
    render_a_little(Scene(Record{{"objects", List{node}}}, RAYLANE_SCENES "/glsl"));
  } catch (const Error&) {
  }
  return 0;
}

}  // namespace raylane::test
