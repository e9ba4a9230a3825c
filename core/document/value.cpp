// A document may be nested far deeper than a stack allows, so nothing here recurses.
#include "raylane/value.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/document/words.h"

namespace raylane {
namespace {

Value& value_of(Value& item) { return item; }
Value& value_of(Record::value_type& member) { return member.second; }

/// While a container is being freed, the containers in it wait here for their turn.
thread_local std::vector<Value>* waiting_to_be_freed = nullptr;

template <class Contents> void free_without_recursion(Contents* contents) {
  std::vector<Value> queue;
  const bool outermost = waiting_to_be_freed == nullptr;
  if (outermost) waiting_to_be_freed = &queue;
  for (auto& entry : *contents) {
    if (value_of(entry).kind() >= Value::Kind::list)
      waiting_to_be_freed->push_back(std::move(value_of(entry)));
  }
  delete contents;
  while (!queue.empty()) {
    const Value last = std::move(queue.back());
    queue.pop_back();
  }
  if (outermost) waiting_to_be_freed = nullptr;
}

}  // namespace

template <class Contents> std::shared_ptr<Contents> Value::share(Contents contents) {
  return {new Contents(std::move(contents)), free_without_recursion<Contents>};
}

Value::Value(List items) : data_(share(std::move(items))) {}
Value::Value(Record members) : data_(share(std::move(members))) {}

template <class T> const T& Value::get(const char* expected) const {
  if (const T* held = std::get_if<T>(&data_)) return *held;
  throw Error(fmt::format("expected {}, found {}", expected, describe(*this)));
}

bool Value::flag() const { return get<bool>("true or false"); }
double Value::number() const { return get<double>("a number"); }
const std::string& Value::text() const { return get<std::string>("a string"); }
const List& Value::list() const { return *get<std::shared_ptr<List>>("a list"); }
const Record& Value::record() const { return *get<std::shared_ptr<Record>>("an object"); }

const Value* Value::find(std::string_view key) const {
  if (kind() != Kind::record) return nullptr;
  const auto member = std::ranges::find(record(), key, &Record::value_type::first);
  return member == record().end() ? nullptr : &member->second;
}

bool operator==(const Value& a, const Value& b) {
  std::vector<std::pair<const Value*, const Value*>> pending{{&a, &b}};
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x->data_ == y->data_) continue;
    if (x->kind() != y->kind()) return false;
    if (x->kind() == Value::Kind::list && x->list().size() == y->list().size()) {
      for (size_t i = 0; i < x->list().size(); ++i)
        pending.emplace_back(&x->list()[i], &y->list()[i]);
    } else if (x->kind() == Value::Kind::record && x->record().size() == y->record().size()) {
      for (size_t i = 0; i < x->record().size(); ++i) {
        const auto& [key, member] = x->record()[i];
        const Value* other = y->record()[i].first == key ? &y->record()[i].second : y->find(key);
        if (other == nullptr) return false;
        pending.emplace_back(&member, other);
      }
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace raylane
