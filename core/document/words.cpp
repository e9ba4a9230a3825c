#include "core/document/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace raylane {
namespace {

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](size_t i, size_t j) {
    return lower_case(a[i - 1]) == lower_case(b[j - 1]);
  };
  for (size_t i = 1; i <= a.size(); ++i) {
    older = std::exchange(old, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string shorten(std::string_view text) {
  constexpr size_t kKept = 120;
  if (text.size() <= 2 * kKept) return std::string(text);
  return fmt::format("{}...{}", text.substr(0, kKept), text.substr(text.size() - kKept));
}

std::string describe(const Value& value) {
  if (value.kind() == Value::Kind::record) return "an object";
  if (value.kind() == Value::Kind::number && !std::isfinite(value.number()))
    return fmt::format("{}", value.number());
  if (value.kind() == Value::Kind::list && value.list().size() > 4)
    return fmt::format("a list of {}", value.list().size());
  return shorten(value.json());
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string_view>& names) {
  constexpr size_t kLongestCompared = 64;
  constexpr size_t kMostListed = 40;
  const std::string message = fmt::format("unknown {} {}", what, quote(name));
  if (names.empty()) return message + "; none is defined";
  const auto distance = [&](std::string_view other) {
    return edit_distance(name.substr(0, kLongestCompared), other.substr(0, kLongestCompared));
  };
  const std::string_view nearest = *std::ranges::min_element(names, {}, distance);
  if (distance(nearest) <= std::max<size_t>(1, nearest.size() / 3) || names.size() > kMostListed) {
    return fmt::format("{}; did you mean {}?", message, quote(nearest));
  }
  return fmt::format("{}; expected one of: {}", message, fmt::join(names, ", "));
}

}  // namespace raylane
