// Between JSON text and values.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/document/pointer.h"
#include "core/document/words.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

/// Receives the parser's events.
class Builder {
 public:
  using Json = nlohmann::json;

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(Json::number_integer_t number) { return add(number); }
  bool number_unsigned(Json::number_unsigned_t number) { return add(number); }
  bool number_float(double number, const std::string& /*text*/) { return add(number); }
  bool string(std::string& text) { return add(text); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(size_t /*size*/) { return open(true); }
  bool start_array(size_t /*size*/) { return open(false); }

  bool key(std::string& name) {
    entries_.emplace_back(name, Value());
    return true;
  }

  bool end_array() {
    List items;
    items.reserve(entries_.size() - open_.back().first);
    for (auto entry = first_entry(); entry != entries_.end(); ++entry)
      items.push_back(std::move(entry->second));
    return close(std::move(items));
  }

  bool end_object() {
    keys_.clear();
    for (auto entry = first_entry(); entry != entries_.end(); ++entry)
      keys_.emplace_back(entry->first);
    std::ranges::sort(keys_);
    if (const auto twin = std::ranges::adjacent_find(keys_); twin != keys_.end()) {
      throw Error(fmt::format("{}: the key {} is repeated", shorten(place() + pointer_step(*twin)),
                              quote(*twin)));
    }
    return close(
        Record(std::make_move_iterator(first_entry()), std::make_move_iterator(entries_.end())));
  }

  static bool parse_error(size_t /*position*/, const std::string& /*token*/,
                          const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(
        shorten(message.substr(message.find("] ") + 2)));  // past the library's error number
  }

  Value result() { return entries_.at(0).second; }

 private:
  static constexpr size_t kMaxDepth = 500'000;

  struct Container {
    size_t first;  ///< of its entries
    bool is_record;
  };

  Record::iterator first_entry() {
    return entries_.begin() + static_cast<std::ptrdiff_t>(open_.back().first);
  }

  bool add(Value value) {
    if (open_.empty() || !open_.back().is_record) entries_.emplace_back();
    entries_.back().second = std::move(value);
    return true;
  }

  bool open(bool is_record) {
    if (open_.size() == kMaxDepth)
      throw Error(fmt::format("nested more than {} levels deep", kMaxDepth));
    open_.push_back({entries_.size(), is_record});
    return true;
  }

  bool close(Value container) {
    entries_.erase(first_entry(), entries_.end());
    open_.pop_back();
    return add(std::move(container));
  }

  /// Of the innermost open container.
  std::string place() const {
    std::string pointer;
    for (size_t depth = 1; depth < open_.size(); ++depth) {
      const Container& parent = open_[depth - 1];
      const size_t end = open_[depth].first;
      pointer += pointer_step(parent.is_record ? entries_[end - 1].first
                                               : std::to_string(end - parent.first));
    }
    return pointer;
  }

  Record entries_;  ///< of all open containers, outermost first
  std::vector<Container> open_;
  std::vector<std::string_view> keys_;
};

std::string opening_of(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::boolean: return value.flag() ? "true" : "false";
    case Value::Kind::number:
      return std::isfinite(value.number()) ? fmt::format("{}", value.number()) : "null";
    case Value::Kind::text: return json_string(value.text());
    case Value::Kind::list: return "[";
    case Value::Kind::record: return "{";
    case Value::Kind::null: break;
  }
  return "null";
}

}  // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Value Value::parse(std::string_view json) {
  const DefaultFloatMode float_mode;  // strtod rounds as the thread does
  Builder builder;
  nlohmann::json::sax_parse(json, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.result();
}

std::string Value::json() const {
  std::string text = opening_of(*this);
  std::vector<std::pair<const Value*, size_t>> path{{this, 0}};
  while (!path.empty()) {
    const Value& parent = *path.back().first;
    const size_t index = path.back().second++;
    if (index == child_count(parent)) {
      if (parent.kind() >= Kind::list) text += parent.kind() == Kind::list ? ']' : '}';
      path.pop_back();
      continue;
    }
    if (index > 0) text += ", ";
    if (parent.kind() == Kind::record) text += json_string(parent.record()[index].first) + ": ";
    text += opening_of(child(parent, index));
    path.emplace_back(&child(parent, index), 0);
  }
  return text;
}

}  // namespace raylane
