#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "raylane/error.hpp"

namespace raylane {

/// A scene document or any part of one: what JSON can hold. A value never changes, and copies
/// share their contents, so a changed copy of a large scene is cheap.
///
///     Value ball = Record{{"type", "sphere"}, {"radius", 2}, {"translate", {0, 1, 0}}};
class RAYLANE_API Value {
 public:
  using List = std::vector<Value>;
  using Record = std::vector<std::pair<std::string, Value>>;
  enum class Kind { null, boolean, number, text, list, record };

  Value() = default;
  Value(bool flag) : data_(flag) {}
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Value(Number number) : data_(static_cast<double>(number)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(std::string_view text) : data_(std::string(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(List items);
  Value(Record members);
  /// `{x, y, z}` or `{u, v}`.
  Value(double x, double y, double z) : Value(List{x, y, z}) {}
  Value(double u, double v) : Value(List{u, v}) {}

  /// Reads JSON, with comments allowed. A repeated key is an error.
  static Value parse(std::string_view json);
  /// JSON on one line.
  std::string json() const;

  Kind kind() const { return static_cast<Kind>(data_.index()); }
  /// Each of these throws Error for a value of another kind.
  bool flag() const;
  double number() const;
  const std::string& text() const;
  const List& list() const;
  const Record& record() const;

  /// A record's member, or null if there is none or this is no record.
  const Value* find(std::string_view key) const;

  /// A copy with `value` at a JSON pointer such as "/objects/2/radius". Records missing on the way
  /// are made, the index "-" appends to a list, and a null removes what was there.
  Value with(std::string_view pointer, const Value& value) const;

  RAYLANE_API friend bool operator==(const Value& a, const Value& b);

 private:
  template <class Contents> static std::shared_ptr<Contents> share(Contents contents);
  template <class T> const T& get(const char* expected) const;

  std::variant<std::monostate, bool, double, std::string, std::shared_ptr<List>,
               std::shared_ptr<Record>>
      data_;
};

using List = Value::List;
using Record = Value::Record;

}  // namespace raylane
