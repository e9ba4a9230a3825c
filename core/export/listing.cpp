// Records steps, and prints them as statements.
#include <fmt/format.h>

#include <algorithm>

#include "core/export/symbol.h"

namespace raylane {
namespace {

using Binding = Listing::Binding;

/// An expression longer than this goes into a variable.
constexpr size_t kLongestInline = 44;

struct Text {
  std::string text;
  Binding binding = Binding::atom;
};

/// Brackets the symbol if it holds together less tightly than `needed`.
std::string spell(const Symbol& symbol, const std::vector<Text>& texts, Binding needed) {
  if (symbol.is_constant()) return literal(symbol.value);
  const Text& step = texts[symbol.step];
  const bool negated = symbol.value < 0;
  const bool bracketed = step.binding < (negated ? std::max(needed, Binding::product) : needed);
  return (negated ? "-" : "") + (bracketed ? "(" + step.text + ")" : step.text);
}

std::string fill(std::string_view pattern, const std::vector<Symbol>& operands, Binding binding,
                 const std::vector<Text>& texts) {
  std::string text;
  // Operators group to the left, so a right operand must hold tighter. Arguments need not hold.
  Binding needed = binding == Binding::atom ? Binding::sum : binding;
  for (const Symbol& operand : operands) {
    const size_t hole = pattern.find("{}");
    text.append(pattern.substr(0, hole)).append(spell(operand, texts, needed));
    pattern.remove_prefix(hole + 2);
    if (binding != Binding::atom)
      needed = binding == Binding::sum ? Binding::product : Binding::atom;
  }
  text += pattern;
  for (const std::string whole : {"p", "origin", "direction", "slope"}) {
    const std::string parts = fmt::format("vec3({0}.x, {0}.y, {0}.z)", whole);
    if (const size_t at = text.find(parts); at != std::string::npos)
      text.replace(at, parts.size(), whole);
  }
  return text;
}

}  // namespace

std::string literal(float value) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const std::string text = fmt::format("{}", std::clamp(value, -kLargest, kLargest) + 0.0F);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string literal(const Vec3f& value) {
  return fmt::format("vec3({}, {}, {})", literal(value.x), literal(value.y), literal(value.z));
}

Symbol Listing::add(std::string pattern, std::vector<Symbol> operands, Binding binding,
                    std::string_view type) {
  std::string key = pattern;
  for (const Symbol& operand : operands)
    key += fmt::format(" {}:{}", operand.is_constant() ? 0 : operand.step + 1, operand.value);
  const auto [entry, is_new] = known_.emplace(std::move(key), steps_.size());
  if (is_new) steps_.push_back({std::move(pattern), std::move(operands), binding, type});
  return {this, entry->second};
}

Symbol3 Listing::add_vector(std::string pattern, std::vector<Symbol> operands) {
  const Symbol whole = add(std::move(pattern), std::move(operands), Binding::atom, "vec3");
  return {add("{}.x", {whole}), add("{}.y", {whole}), add("{}.z", {whole})};
}

void Listing::name(const Symbol& symbol, std::string name) {
  if (!symbol.is_constant()) steps_[symbol.step].name = std::move(name);
}

std::string Listing::print(std::string_view last, const std::vector<Symbol>& results) const {
  std::vector<int> uses(steps_.size());
  const auto count_uses = [&](const std::vector<Symbol>& symbols) {
    for (const Symbol& symbol : symbols) {
      if (!symbol.is_constant()) ++uses[symbol.step];
    }
  };
  count_uses(results);
  for (size_t i = steps_.size(); i-- > 0;) {
    if (uses[i] > 0) count_uses(steps_[i].operands);
  }

  std::string body;
  std::vector<Text> texts(steps_.size());
  int variables = 0;
  for (size_t i = 0; i < steps_.size(); ++i) {
    if (uses[i] == 0) continue;
    const Step& step = steps_[i];
    texts[i] = {fill(step.pattern, step.operands, step.binding, texts), step.binding};
    const bool is_variable = step.operands.empty() || step.pattern.starts_with("{}.");
    const bool fits = uses[i] == 1 && texts[i].text.size() <= kLongestInline;
    if (step.name.empty() && (is_variable || fits)) continue;
    std::string name = step.name.empty() ? fmt::format("v{}", ++variables) : step.name;
    body += fmt::format("  {} {} = {};\n", step.type, name, texts[i].text);
    texts[i] = {std::move(name)};
  }
  return body + "  " + fill(last, results, Binding::atom, texts) + "\n";
}

}  // namespace raylane
