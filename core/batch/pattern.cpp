#include "core/batch/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/document/words.h"

namespace raylane {
namespace {

/// A value as part of a file's name.
std::string spelled(const Value& value, size_t digits) {
  if (value.kind() == Value::Kind::number && value.number() == std::floor(value.number()))
    return fmt::format("{:0{}.0f}", value.number(), std::max<size_t>(digits, 1));
  std::string text = value.kind() == Value::Kind::text ? value.text() : value.json();
  if (value.kind() >= Value::Kind::list) {
    std::erase_if(text,
                  [](char c) { return std::string_view("[]{}\" ").find(c) != std::string::npos; });
    std::ranges::replace(text, ',', '_');
  }
  std::ranges::replace_if(
      text, [](unsigned char c) { return c == '/' || c == '\\' || c < ' '; }, '_');
  if (text.find_first_not_of('.') == std::string::npos)
    text.assign(std::max<size_t>(text.size(), 1), '_');
  return text;
}

}  // namespace

Pattern::Pattern(std::string_view text) {
  const std::string whole = quote(text);
  const auto add_field = [&](std::string_view field, size_t digits) {
    parts_.push_back({std::exchange(ending_, {}), std::string(field), digits});
  };
  while (!text.empty()) {
    size_t used = 1;
    if (text.starts_with("{{") || text.starts_with("}}")) {
      ending_ += text[0];
      used = 2;
    } else if (text.starts_with("{#}")) {
      ending_ += '#';
      used = 3;
    } else if (text[0] == '{' && text.find('}') != std::string::npos) {
      used = text.find('}') + 1;
      const std::string_view field = text.substr(1, used - 2);
      const bool padded = field.size() > 2 && field[field.size() - 2] == ':' &&
                          field.back() >= '0' && field.back() <= '9';
      add_field(field.substr(0, field.size() - (padded ? 2 : 0)), padded ? field.back() - '0' : 0);
    } else if (text[0] == '{' || text[0] == '}') {
      throw Error(fmt::format("a brace in {} has no partner; write a plain one twice", whole));
    } else if (text[0] == '#' && text.find('/') == std::string::npos) {
      used = std::min(text.find_first_not_of('#'), text.size());
      add_field("frame", used);
    } else {
      ending_ += text[0];
    }
    text.remove_prefix(used);
  }
}

bool Pattern::has_field(std::string_view name) const {
  return std::ranges::count(parts_, name, &Part::field) > 0;
}

std::filesystem::path Pattern::folder() const {
  return std::filesystem::path(has_fields() ? parts_[0].text_before : ending_).parent_path();
}

std::filesystem::path Pattern::fill(const Record& values) const {
  std::string name;
  for (const Part& part : parts_) {
    const auto value = std::ranges::find(values, part.field, &Record::value_type::first);
    if (value == values.end()) {
      std::vector<std::string_view> known;
      for (const auto& field : values) known.emplace_back(field.first);
      throw Error("the output's name has an " + unknown_name("field", part.field, known));
    }
    name += part.text_before + spelled(value->second, part.digits);
  }
  return name + ending_;
}

}  // namespace raylane
