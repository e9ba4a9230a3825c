#include "cli/flag_values.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <regex>

namespace raylane::cli {
namespace {

[[noreturn]] void refuse(const std::string& text, const char* flag, const char* example) {
  throw CLI::ValidationError(
      flag, fmt::format("expected something like {}, found \"{}\"", example, text));
}

std::pair<std::string, std::string> split_at_equals(const std::string& text, const char* flag,
                                                    const char* example) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
    refuse(text, flag, example);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

bool has_json_marks(const std::string& text) {
  return text.find_first_of("[{\"") != std::string::npos;
}

Value parse_value(const std::string& text, const char* flag) {
  try {
    return Value::parse(text);
  } catch (const Error& error) {
    if (has_json_marks(text)) throw CLI::ValidationError(flag, error.what());
    return text;
  }
}

List evenly_spaced(double from, double to, int count) {
  List values;
  for (int i = 0; i < count; ++i) {
    const double value = std::lerp(from, to, count == 1 ? 0 : 1.0 * i / (count - 1));
    // Rounded, so that a file is named for 0.3 and not for 0.30000000000000004.
    const bool is_zero = std::abs(value) < 1e-14 * std::abs(to - from) && i > 0 && i < count - 1;
    values.push_back(is_zero ? Value(0) : Value::parse(fmt::format("{:.12g}", value)));
  }
  return values;
}

}  // namespace

std::vector<int> numbers_in(const std::string& text, const char* pattern, const char* flag,
                            const char* example) {
  std::smatch match;
  if (!std::regex_match(text, match, std::regex(pattern))) refuse(text, flag, example);
  std::vector<int> numbers;
  for (size_t group = 1; group < match.size(); ++group) {
    if (match[group].matched) numbers.push_back(std::stoi(match[group]));
  }
  return numbers;
}

Record::value_type parse_change(const std::string& text) {
  constexpr const char* kExample = "/camera/fov=30";
  if (!text.starts_with('/')) refuse(text, "--set", kExample);
  const auto [pointer, value] = split_at_equals(text, "--set", kExample);
  return {pointer, parse_value(value, "--set")};
}

Sweep parse_sweep(const std::string& text) {
  constexpr const char* kExample = "size=1,2,5 or size=0:1:11";
  const auto [name, values] = split_at_equals(text, "--sweep", kExample);
  if (has_json_marks(values)) return {name, parse_value("[" + values + "]", "--sweep").list()};

  const bool is_range = values.find(':') != std::string::npos;
  List items;
  std::istringstream words(values);
  for (std::string word; std::getline(words, word, is_range ? ':' : ',');)
    items.push_back(parse_value(word, "--sweep"));
  if (!is_range) return {name, items};
  if (items.size() != 3 || std::ranges::count(items, Value::Kind::number, &Value::kind) != 3)
    refuse(text, "--sweep", kExample);
  const double count = items[2].number();
  if (count < 1 || count > 1e6 || count != std::floor(count))
    throw CLI::ValidationError("--sweep", "in FROM:TO:COUNT, expected a count from 1 to 1000000");
  return {name, evenly_spaced(items[0].number(), items[1].number(), static_cast<int>(count))};
}

}  // namespace raylane::cli
