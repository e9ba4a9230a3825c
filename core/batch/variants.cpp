#include "core/batch/variants.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "core/document/words.h"
#include "core/system/files.h"

namespace raylane {
namespace {

/// The key that labels a line of overrides, and need be no parameter.
constexpr std::string_view kLabel = "name";

}  // namespace

void check_image_count(int64_t count) {
  if (count > kMaxBatchImages)
    throw Error(fmt::format("the batch is over the limit of {} images", kMaxBatchImages));
}

Variants::Variants(const Batch& batch) : batch_(batch) {
  if (!batch.overrides.empty()) read_lines();
  for (const Sweep& sweep : batch.sweeps) {
    if (sweep.values.empty())
      throw Error(fmt::format("the sweep of {} has no values", quote(sweep.name)));
    if (std::ranges::count(batch.sweeps, sweep.name, &Sweep::name) > 1)
      throw Error(fmt::format("{} is swept twice", quote(sweep.name)));
    count_ *= std::ssize(sweep.values);
    check_image_count(count_);
  }
  check_image_count(count_ * std::ssize(batch.scenes));
}

void Variants::read_lines() {
  std::istringstream lines(read_text(batch_.overrides, uintmax_t{1} << 30));
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    const size_t start = line.find_first_not_of(" \t\r");
    if (start == std::string::npos || line.compare(start, 2, "//") == 0) continue;
    try {
      lines_.push_back({number, Value::parse(line).record()});
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", batch_.overrides.string(), number, error.what()));
    }
    check_image_count(std::ssize(lines_));
  }
  if (lines_.empty()) throw Error(fmt::format("{} has no lines", batch_.overrides.string()));
  count_ = std::ssize(lines_);
}

Record Variants::swept(int64_t number) const {
  Record values(batch_.sweeps.size());
  for (size_t i = values.size(); i-- > 0;) {
    const auto& [name, choices] = batch_.sweeps[i];
    values[i] = {name, choices[number % std::ssize(choices)]};
    number /= std::ssize(choices);
  }
  return values;
}

Record Variants::operator[](int64_t number) const {
  Record values = lines_.empty() ? Record{} : line_of(number).values.record();
  for (auto& value : swept(number)) {
    std::erase_if(values, [&](const auto& other) { return other.first == value.first; });
    values.push_back(std::move(value));
  }
  return values;
}

std::string Variants::describe(int64_t number) const {
  std::vector<std::string> parts;
  if (!lines_.empty())
    parts.push_back(fmt::format("{}:{}", batch_.overrides.string(), line_of(number).number));
  for (const auto& [name, value] : swept(number))
    parts.push_back(fmt::format("{}={}", name, shorten(value.json())));
  return fmt::format("{}", fmt::join(parts, ", "));
}

SceneSource Variants::apply(int64_t number, SceneSource source) const {
  const Value* parameters = source.document.find("parameters");
  const bool label_is_parameter = parameters != nullptr && parameters->find(kLabel) != nullptr;
  for (const auto& value : (*this)[number]) {
    if (value.first.starts_with('/')) {
      source = source.with({value});
    } else if (value.first != kLabel || label_is_parameter) {
      source = source.with_parameters({value});
    }
  }
  return source;
}

}  // namespace raylane
