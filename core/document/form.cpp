#include "core/document/form.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <string>
#include <utility>

#include "core/document/pointer.h"
#include "core/document/words.h"
#include "core/image/encoding.h"

namespace raylane {
namespace {

std::string limits_of(const Rule& rule) {
  const bool has_low = rule.low > -kLargestNumber;
  if (has_low && rule.high < kLargestNumber) {
    return fmt::format(fmt::runtime(rule.open ? " between {} and {}" : " from {} to {}"), rule.low,
                       rule.high);
  }
  return has_low ? fmt::format(fmt::runtime(rule.open ? " greater than {}" : " of at least {}"),
                               rule.low)
                 : "";
}

std::string expectation(const Rule& rule) {
  if (!rule.alternatives.empty()) {
    std::vector<std::string> all(rule.alternatives.size());
    std::ranges::transform(rule.alternatives, all.begin(), expectation);
    return fmt::format("{}", fmt::join(all, "; or "));
  }
  switch (rule.kind) {
    case Value::Kind::boolean: return "true or false";
    case Value::Kind::text:
      return rule.choices.empty() ? "a string"
                                  : fmt::format("one of: {}", fmt::join(rule.choices, ", "));
    case Value::Kind::list: return "a list";
    case Value::Kind::record: return "an object";
    default: break;
  }
  const char* noun = rule.whole ? "whole number" : "number";
  if (rule.length == 0) return fmt::format("a {}{}", noun, limits_of(rule));
  return fmt::format("{}a list of {} {}s{}{}", rule.one_for_all ? "a number or " : "", rule.length,
                     noun, limits_of(rule), rule.color ? ", or \"#rrggbb\"" : "");
}

[[noreturn]] void refuse(const Value& value, const Rule& rule) {
  throw Fault(value, fmt::format("expected {}, found {}", expectation(rule), describe(value)));
}

void check_number(const Value& value, const Rule& rule) {
  if (value.kind() == Value::Kind::number) {
    const double x = value.number();
    if (std::abs(x) > kLargestNumber)
      throw Fault(value, fmt::format("{} is beyond the limit of {}", x, kLargestNumber));
    const bool within = rule.open ? x > rule.low && x < rule.high : x >= rule.low && x <= rule.high;
    if (within && (!rule.whole || x == std::floor(x))) return;
  }
  Rule single = rule;
  single.length = 0;
  refuse(value, single);
}

bool is_hex_color(const Value& value) {
  return value.kind() == Value::Kind::text && value.text().size() == 7 && value.text()[0] == '#' &&
         value.text().find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
}

void check_alternatives(const Value& value, const Rule& rule) {
  std::optional<Fault> within;  // says more than a list of all that is allowed
  for (const Rule& alternative : rule.alternatives) {
    try {
      return check(value, alternative);
    } catch (const Fault& fault) {
      if (!within && fault.where != &value) within = fault;
    }
  }
  if (within) throw Fault(*within);
  refuse(value, rule);
}

}  // namespace

Value expand_color(const Value& value) {
  if (!is_hex_color(value)) return value;
  const auto channel = [&](size_t start) {
    return decode(std::stoi(value.text().substr(start, 2), nullptr, 16) / 255.0, Encoding::srgb);
  };
  return {channel(1), channel(3), channel(5)};
}

void check(const Value& value, const Rule& rule) {
  if (!rule.alternatives.empty()) return check_alternatives(value, rule);
  if (rule.color && is_hex_color(value)) return;
  if (rule.length > 0 && !(rule.one_for_all && value.kind() == Value::Kind::number)) {
    if (value.kind() != Value::Kind::list || std::ssize(value.list()) != rule.length)
      refuse(value, rule);
    for (const Value& item : value.list()) check_number(item, rule);
  } else if (rule.kind == Value::Kind::number) {
    check_number(value, rule);
  } else if (value.kind() != rule.kind) {
    refuse(value, rule);
  } else if (!rule.choices.empty() &&
             std::ranges::find(rule.choices, value.text()) == rule.choices.end()) {
    throw Fault(value, unknown_name("value", value.text(), rule.choices));
  } else if (!rule.each.empty()) {
    for (size_t i = 0; i < child_count(value); ++i) check(child(value, i), rule.each[0]);
  }
}

Fields::Fields(const Value& object, const Form& form) : object_(object), form_(form) {
  check(object, rules::record);
  uint64_t given = 0;  // a bit for each key of the form
  for (const auto& [name, value] : object.record()) {
    const auto declared = std::ranges::find(form, name, &Key::name);
    if (declared == form.end()) {
      std::vector<std::string_view> names(form.size());
      std::ranges::transform(form, names.begin(), &Key::name);
      throw Fault(value, unknown_name("key", name, names));
    }
    const uint64_t bit = uint64_t{1} << (declared - form.begin());
    if ((std::exchange(given, given | bit) & bit) != 0)
      throw Fault(value, fmt::format("the key {} is repeated", quote(name)));
    check(value, declared->rule);
  }
  for (const Key& key : form) {
    if (key.required && !has(key.name)) {
      throw Fault(object, fmt::format("the key {} is missing; expected {}", quote(key.name),
                                      expectation(key.rule)));
    }
  }
}

const Key& Fields::key(std::string_view name) const {
  const auto declared = std::ranges::find(form_, name, &Key::name);
  if (declared == form_.end())
    throw std::logic_error(fmt::format("the key {} is not declared", name));
  return *declared;
}

const Value& Fields::operator[](std::string_view name) const {
  const Value* given = object_.find(name);
  return given != nullptr ? *given : key(name).fallback;
}

double Fields::component(std::string_view name, size_t index) const {
  const Value& given = (*this)[name];
  if (given.kind() == Value::Kind::text) return expand_color(given).list()[index].number();
  return (given.kind() == Value::Kind::list ? given.list()[index] : given).number();
}

Eigen::Vector3d Fields::unit_vector(std::string_view name) const {
  const Eigen::Vector3d given = vector(name);
  if (given.isZero(0)) fail(name, "expected a direction, found the zero vector");
  return given.stableNormalized();
}

void Fields::fail(std::string_view name, const std::string& message) const {
  if (has(name)) throw Fault((*this)[name], message);
  throw Fault(object_, fmt::format("{} is {} by default: {}", quote(name), describe((*this)[name]),
                                   message));
}

void fail_type(const Value& object, const std::vector<std::string_view>& names) {
  check(object, rules::record);
  const Value* given = object.find("type");
  if (given == nullptr)
    throw Fault(object, fmt::format("the key \"type\" is missing; expected one of: {}",
                                    fmt::join(names, ", ")));
  check(*given, rules::text);
  throw Fault(*given, unknown_name("type", given->text(), names));
}

}  // namespace raylane
