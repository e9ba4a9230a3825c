#include "core/glsl/complexity.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "raylane/error.hpp"

namespace raylane::glsl {
namespace {

constexpr double kMaxTokens = 1e6;
constexpr size_t kMaxChain = 2000;
constexpr int kMaxFunctions = 4000;
constexpr double kMaxMembers = 65'536;

using Tokens = std::span<const std::string_view>;

bool is_in_word(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') ||
         ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

/// Words, single signs and the ends of lines, with no comments.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    size_t size = 1;
    if (text.starts_with("//")) {
      size = text.find_first_of("\r\n");
    } else if (text.starts_with("/*")) {
      size = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text[0] == '\\') {
      size = text.starts_with("\\\r\n") ? 3 : 2;
    } else if (text[0] == '\r' || text[0] == '\n') {
      tokens.emplace_back("\n");
    } else if (text[0] > ' ') {
      if (is_in_word(text[0])) size = std::ranges::find_if_not(text, is_in_word) - text.begin();
      tokens.push_back(text.substr(0, size));
    }
    text.remove_prefix(std::min(size, text.size()));
  }
  return tokens;
}

/// Some tokens expand to `size` tokens, and to so many copies of each argument.
struct Growth {
  double size = 0;
  std::vector<double> copies{};

  void add_copies(size_t argument, double count) {
    copies.resize(std::max(copies.size(), argument + 1));
    copies[argument] += count;
  }
};

class Macros {
 public:
  /// Takes the definitions out of the tokens, whichever side of an #if they are on.
  explicit Macros(std::vector<std::string_view>& tokens) : all_(std::exchange(tokens, {})) {
    for (auto start = all_.begin(); start != all_.end();) {
      const Tokens line(start, std::find(start + 1, all_.end(), "\n"));
      const Tokens words = line.subspan(line[0] == "\n" ? 1 : 0);
      if (words.size() > 2 && words[0] == "#" && words[1] == "define") {
        macros_[words[2]].definitions.push_back(words.subspan(2));
      } else {
        tokens.insert(tokens.end(), words.begin(), words.end());
      }
      start += std::ssize(line);
    }
  }

  Growth measure(Tokens tokens, Tokens parameters, size_t nesting) {
    struct Bracket {
      const Growth* callee;
      double outer_copies;
      size_t argument = 0;
    };
    std::vector<Bracket> open;
    Growth growth;
    double copies = 1;             // that are made of the current token
    const Growth* last = nullptr;  // the macro just before it
    for (const std::string_view token : tokens) {
      if (token == "(") open.push_back({last, copies});
      if (nesting + open.size() > kMaxChain) return {HUGE_VAL};
      if (!open.empty() && (token == "(" || token == "," || token == ")")) {
        auto& [callee, outer_copies, argument] = open.back();
        const bool is_used = token != ")" && callee != nullptr && argument < callee->copies.size();
        copies = outer_copies * (is_used ? std::max(callee->copies[argument++], 1.0) : 1);
        if (token == ")") open.pop_back();
      }
      const auto parameter = std::ranges::find(parameters, token);
      last = parameter == parameters.end() ? growth_of(token, nesting + 1) : nullptr;
      if (parameter != parameters.end()) growth.add_copies(parameter - parameters.begin(), copies);
      growth.size += copies * (last != nullptr ? 1 + last->size : 1);
    }
    // A macro may be another name for one that takes arguments.
    if (parameters.empty() && last != nullptr) growth.copies = last->copies;
    return growth;
  }

 private:
  struct Macro {
    std::vector<Tokens> definitions;  ///< from the name on
    std::optional<Growth> growth;
  };

  /// Null for a token that is no macro. Of several definitions, the largest counts.
  const Growth* growth_of(std::string_view name, size_t nesting) {
    const auto found = macros_.find(name);
    if (found == macros_.end()) return nullptr;
    std::optional<Growth>& growth = found->second.growth;
    if (growth) return &*growth;
    growth.emplace();  // within itself a macro is a plain word
    Growth most;
    for (Tokens body : found->second.definitions) {
      const bool takes_arguments =
          body.size() > 1 && body[1] == "(" && body[1].data() == body[0].data() + name.size();
      std::vector<std::string_view> parameters;
      for (body = body.subspan(1); takes_arguments && !body.empty() && body[0] != ")";
           body = body.subspan(1)) {
        if (is_in_word(body[0][0])) parameters.push_back(body[0]);
      }
      const Growth own = measure(body, parameters, nesting);
      most.size = std::max(most.size, own.size);
      most.copies.resize(std::max(most.copies.size(), own.copies.size()));
      for (size_t i = 0; i < own.copies.size(); ++i)
        most.copies[i] = std::max(most.copies[i], own.copies[i]);
    }
    return &growth.emplace(std::move(most));
  }

  std::vector<std::string_view> all_;
  std::map<std::string_view, Macro> macros_;
};

/// glslang recurses over an expression, and lists it with ever more indentation.
void check_chains(const std::string& name, Tokens tokens) {
  struct Bracket {
    size_t depth;  ///< just within it
    bool is_list;  ///< its commas are no operators
  };
  std::vector<Bracket> open{{0, false}};
  size_t depth = 0;
  std::string_view last = ";";
  for (const std::string_view token : tokens) {
    const auto is_one_of = [&](std::string_view set) { return set.find(token[0]) != set.npos; };
    const bool is_member = last == "." && token[0] > '9';
    if (is_one_of("+-*/%&|^<>=?([") || is_member || (token == "," && !open.back().is_list)) ++depth;
    if (depth > kMaxChain)
      throw Error(fmt::format("{}: an expression chains more than {} operators", name, kMaxChain));
    if (is_one_of(";{}") || (token == "," && open.back().is_list)) depth = open.back().depth;
    if (is_one_of("([{")) {
      const bool is_keyword = last == "if" || last == "for" || last == "while" || last == "return";
      const bool is_call = last == "]" || (is_in_word(last[0]) && !is_keyword);
      open.push_back({depth, token == "{" ? last == "=" || open.back().is_list : is_call});
    } else if (is_one_of(")]}") && open.size() > 1) {
      depth = open.back().depth;
      open.pop_back();
    }
    last = token;
  }
}

/// It also visits every member of every struct within a struct, and compares all pairs of calls.
void check_declarations(const std::string& name, Tokens tokens) {
  std::map<std::string_view, double> members;
  int functions = 0;
  for (size_t at = 0, depth = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at] == "{") ++depth;
    if (tokens[at] == "}" && depth > 0) --depth;
    if (depth == 0 && tokens[at] == ")" && tokens[at + 1] == "{" && ++functions > kMaxFunctions)
      throw Error(fmt::format("{}: more than {} functions", name, kMaxFunctions));
    if (tokens[at] != "struct") continue;
    const std::string_view type = tokens[at + 1];
    double count = 0;
    for (double each = 1; at + 1 < tokens.size() && tokens[at + 1] != "}"; ++at) {
      const std::string_view token = tokens[at + 1];
      if (token == "{") ++depth;
      if (members.contains(token)) each = members[token] + 1;
      if (token == "," || token == ";") count += each;
      if (token == ";") each = 1;
    }
    if ((members[type] = count) > kMaxMembers)
      throw Error(fmt::format("{}: the struct {} has more than {} members in all", name, type,
                              kMaxMembers));
  }
}

}  // namespace

void check_macros(const std::string& name, std::string_view text) {
  std::vector<std::string_view> tokens = tokens_of(text);
  Macros macros(tokens);
  if (macros.measure(tokens, {}, 0).size <= kMaxTokens) return;
  throw Error(fmt::format(
      "{}: macros expand to more than {} tokens, or they and brackets nest over {} deep", name,
      kMaxTokens, kMaxChain));
}

void check_structure(const std::string& name, std::string_view text) {
  std::vector<std::string_view> tokens = tokens_of(text);
  std::erase(tokens, "\n");
  check_chains(name, tokens);
  check_declarations(name, tokens);
}

}  // namespace raylane::glsl
