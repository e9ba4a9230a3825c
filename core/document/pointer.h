// JSON pointers (RFC 6901) name places in a document, for overrides and for error messages.
#pragma once

#include <string>

#include "raylane/value.hpp"

namespace raylane {

/// "/key", with the key escaped.
std::string pointer_step(std::string_view key);

/// The pointer from `root` to `target`, which is found by its address. Empty if it is not inside.
std::string pointer_to(const Value& root, const Value* target);

/// The items of a list or the members of a record, under one name. Other values have none.
size_t child_count(const Value& value);
const Value& child(const Value& value, size_t index);

/// Whether two lists or records are copies of one value. It takes no time, unlike ==.
bool same_storage(const Value& a, const Value& b);

}  // namespace raylane
