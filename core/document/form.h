// Each kind of JSON object in a scene declares its keys once, as a Form. Validation, defaults and
// error messages follow from that.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "raylane/value.hpp"

namespace raylane {

/// A fault in a scene. Whoever holds the whole document turns `where` into a JSON pointer.
struct Fault : Error {
  Fault(const Value& place, const std::string& message) : Error(message), where(&place) {}
  const Value* where;
};

/// The largest number in a scene: every result must fit a float.
constexpr double kLargestNumber = 1e36;

struct Key;
using Form = std::vector<Key>;

/// The form of the objects whose "type" is `name`.
struct TypedForm {
  std::string_view name, help;
  const Form* form;
};

/// What a value may be.
struct Rule {
  Value::Kind kind = Value::Kind::number;
  int length = 0;                ///< above 0: a list of this many numbers
  bool one_for_all = false;      ///< a single number may stand for that list
  double low = -kLargestNumber;  ///< limits of each number
  double high = kLargestNumber;
  bool open = false;  ///< the limits themselves are excluded
  bool whole = false;
  std::vector<std::string_view> choices{};  ///< of a string; empty allows any
  bool color = false;                       ///< "#rrggbb" may stand for the list
  std::vector<Rule> alternatives{};         ///< if there are any, one of them must hold
  std::vector<Rule> each{};  ///< none, or one for a list's items or an object's members
  // An object's keys, for the schema. Its own reader checks them. These are functions, so that
  // forms can contain themselves.
  const Form& (*form)() = nullptr;
  std::vector<TypedForm> (*types)() = nullptr;
};

namespace rules {
inline const Rule number{};
inline const Rule positive{.low = 0, .open = true};
inline const Rule not_negative{.low = 0};
inline const Rule vector{.length = 3};
inline const Rule extents{.length = 3, .low = 0};
inline const Rule color{.length = 3, .low = 0, .high = 1e18, .color = true};
inline const Rule pair{.length = 2, .one_for_all = true};
inline const Rule flag{.kind = Value::Kind::boolean};
inline const Rule text{.kind = Value::Kind::text};
inline const Rule list{.kind = Value::Kind::list};
inline const Rule record{.kind = Value::Kind::record};
inline Rule whole(double low, double high) { return {.low = low, .high = high, .whole = true}; }
inline Rule one_of(std::vector<std::string_view> choices) {
  return {.kind = Value::Kind::text, .choices = std::move(choices)};
}
/// An object with the keys of this form.
inline Rule object(const Form& (*form)()) { return {.kind = Value::Kind::record, .form = form}; }
/// An object whose "type" picks its form from kTypes(), each with a `name`, a `help` and a `form`.
template <auto kTypes> Rule typed() {
  const auto forms = [] {
    std::vector<TypedForm> all;
    for (const auto& type : kTypes()) all.push_back({type.name, type.help, &type.form});
    return all;
  };
  return {.kind = Value::Kind::record, .types = forms};
}
inline Rule list_of(Rule item) { return {.kind = Value::Kind::list, .each = {std::move(item)}}; }
/// An object whose keys are names that the user chooses.
inline Rule map_of(Rule value) { return {.kind = Value::Kind::record, .each = {std::move(value)}}; }
inline Rule either(std::vector<Rule> rules) { return {.alternatives = std::move(rules)}; }
}  // namespace rules

struct Key {
  std::string_view name;
  Rule rule;
  std::string_view help;
  Value fallback{};  ///< null where there is none, or where it depends on other keys
  bool required = false;
};

inline Key required(Key key) {
  key.required = true;
  return key;
}

inline Form operator+(Form a, const Form& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// Throws a Fault unless the value follows the rule.
void check(const Value& value, const Rule& rule);

/// The three linear numbers of a string "#rrggbb", which is sRGB. Any other value stays as it is.
Value expand_color(const Value& value);

/// A JSON object that has been checked against its form.
class Fields {
 public:
  Fields(const Value& object, const Form& form);

  const Value& object() const { return object_; }
  /// Whether the user wrote the key.
  bool has(std::string_view name) const { return object_.find(name) != nullptr; }
  /// What the user wrote, or else the fallback.
  const Value& operator[](std::string_view name) const;

  double number(std::string_view name) const { return (*this)[name].number(); }
  int whole(std::string_view name) const { return static_cast<int>(number(name)); }
  /// These two also read "#rrggbb", and one number that stands for all.
  double component(std::string_view name, size_t index) const;
  Eigen::Vector3d vector(std::string_view name) const {
    return {component(name, 0), component(name, 1), component(name, 2)};
  }
  /// Refuses the zero vector.
  Eigen::Vector3d unit_vector(std::string_view name) const;

  /// The enumerator at the position of the string among the rule's choices.
  template <class Enum> Enum choice(std::string_view name) const {
    const auto& choices = key(name).rule.choices;
    return static_cast<Enum>(std::ranges::find(choices, (*this)[name].text()) - choices.begin());
  }

  [[noreturn]] void fail(std::string_view name, const std::string& message) const;

 private:
  const Key& key(std::string_view name) const;

  const Value& object_;
  const Form& form_;
};

/// Throws the Fault of an object whose "type" is missing or is none of `names`.
[[noreturn]] void fail_type(const Value& object, const std::vector<std::string_view>& names);

/// The entry of `types` whose `name` is the object's "type".
template <class Type> const Type& type_of(const Value& object, const std::vector<Type>& types) {
  const Value* given = object.find("type");
  if (given != nullptr && given->kind() == Value::Kind::text) {
    const auto type = std::ranges::find(types, given->text(), &Type::name);
    if (type != types.end()) return *type;
  }
  std::vector<std::string_view> names(types.size());
  std::ranges::transform(types, names.begin(), &Type::name);
  fail_type(object, names);
}

}  // namespace raylane
