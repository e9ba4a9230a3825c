#include "core/document/pointer.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "core/document/words.h"

namespace raylane {
namespace {

using JsonPointer = nlohmann::json::json_pointer;

std::vector<std::string> steps_of(std::string_view pointer) {
  std::vector<std::string> steps;
  try {
    for (JsonPointer rest{std::string(pointer)}; !rest.empty(); rest.pop_back())
      steps.push_back(rest.back());
  } catch (const nlohmann::json::exception&) {
    throw Error(fmt::format("{} is not a JSON pointer such as /camera/fov", quote(pointer)));
  }
  return {steps.rbegin(), steps.rend()};
}

/// "-" is the place after the last item.
size_t index_in(const List& items, const std::string& step) {
  if (step == "-") return items.size();
  size_t index = 0;
  const auto [end, failure] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (failure != std::errc{} || end != step.data() + step.size() || index >= items.size()) {
    throw Error(fmt::format("there is no item {} in a list of {}", quote(step), items.size()));
  }
  return index;
}

Value member_at(const Value& parent, const std::string& step) {
  if (parent.kind() == Value::Kind::list) {
    const size_t index = index_in(parent.list(), step);
    return index < parent.list().size() ? parent.list()[index] : Value();
  }
  if (parent.kind() != Value::Kind::record && parent.kind() != Value::Kind::null) {
    throw Error(fmt::format("{} has no part {}", describe(parent), quote(step)));
  }
  const Value* member = parent.find(step);
  return member != nullptr ? *member : Value();
}

template <class Entries>
Value replaced(Entries entries, size_t index, typename Entries::value_type entry, bool remove) {
  entries.resize(std::max(entries.size(), index + 1));
  entries[index] = std::move(entry);
  if (remove) entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(index));
  return entries;
}

Value with_member(const Value& parent, const std::string& step, const Value& value) {
  const bool remove = value.kind() == Value::Kind::null;
  if (parent.kind() == Value::Kind::list)
    return replaced(parent.list(), index_in(parent.list(), step), value, remove);
  const Record members = parent.kind() == Value::Kind::record ? parent.record() : Record{};
  const auto place = std::ranges::find(members, step, &Record::value_type::first);
  return replaced(members, static_cast<size_t>(place - members.begin()), {step, value}, remove);
}

}  // namespace

Value Value::with(std::string_view pointer, const Value& value) const {
  const std::vector<std::string> steps = steps_of(pointer);
  std::vector<Value> parents{*this};
  try {
    for (const std::string& step : steps) parents.push_back(member_at(parents.back(), step));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot set {}: {}", pointer, error.what()));
  }
  Value changed = value;
  for (size_t depth = steps.size(); depth-- > 0;)
    changed = with_member(parents[depth], steps[depth], changed);
  return changed;
}

std::string pointer_step(std::string_view key) {
  return (JsonPointer() / std::string(key)).to_string();
}

size_t child_count(const Value& value) {
  if (value.kind() == Value::Kind::list) return value.list().size();
  return value.kind() == Value::Kind::record ? value.record().size() : 0;
}

const Value& child(const Value& value, size_t index) {
  return value.kind() == Value::Kind::list ? value.list()[index] : value.record()[index].second;
}

bool same_storage(const Value& a, const Value& b) {
  return child_count(a) > 0 && child_count(b) > 0 && &child(a, 0) == &child(b, 0);
}

std::string pointer_to(const Value& root, const Value* target) {
  struct Visit {
    const Value* value;
    size_t next;
  };
  std::vector<Visit> path{{&root, 0}};
  while (!path.empty() && path.back().value != target) {
    Visit& visit = path.back();
    if (visit.next == child_count(*visit.value)) {
      path.pop_back();
    } else {
      path.push_back({&child(*visit.value, visit.next++), 0});
    }
  }
  std::string pointer;
  for (const auto& [value, next] : path) {
    if (value == target) break;
    pointer += pointer_step(value->kind() == Value::Kind::list ? std::to_string(next - 1)
                                                               : value->record()[next - 1].first);
  }
  return pointer;
}

}  // namespace raylane
