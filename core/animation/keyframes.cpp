#include "core/animation/keyframes.h"

#include <fmt/format.h>

#include <cmath>

#include "core/document/words.h"

namespace raylane {
namespace {

const Rule& easing_rule() {
  static const Rule rule = rules::one_of({"linear", "step", "ease_in", "ease_out", "ease_in_out"});
  return rule;
}

bool is_number(const Value& value) { return value.kind() == Value::Kind::number; }

bool is_vector(const Value& value) {
  return value.kind() == Value::Kind::list && std::ranges::all_of(value.list(), is_number);
}

/// Null unless both are numbers, or vectors of one length.
Value mixed(const Value& from, const Value& to, double share) {
  if (is_number(from) && is_number(to)) return std::lerp(from.number(), to.number(), share);
  if (!is_vector(from) || !is_vector(to) || from.list().size() != to.list().size()) return {};
  List mix;
  for (size_t i = 0; i < from.list().size(); ++i)
    mix.emplace_back(std::lerp(from.list()[i].number(), to.list()[i].number(), share));
  return mix;
}

}  // namespace

const Form& keyframes_form() {
  static const Form form{
      required({"keys", rules::list, "[seconds, value] or [seconds, value, easing], in order."}),
      {"easing", easing_rule(), "How the value moves from one key to the next.", "linear"},
  };
  return form;
}

bool Keyframes::are(const Value& value) {
  // A material or a texture may be named "keys", but is no list.
  const Value* keys = value.find("keys");
  return keys != nullptr && keys->kind() == Value::Kind::list;
}

Keyframes::Keyframes(const Value& object) {
  const Fields fields(object, keyframes_form());
  if (fields["keys"].list().empty()) fields.fail("keys", "expected at least one key, found none");
  for (const Value& key : fields["keys"].list()) {
    if (key.kind() != Value::Kind::list || key.list().size() < 2 || key.list().size() > 3) {
      throw Fault(key,
                  fmt::format("expected [seconds, value] or [seconds, value, easing], found {}",
                              describe(key)));
    }
    const List& parts = key.list();
    check(parts[0], rules::number);
    if (!keys_.empty() && parts[0].number() <= keys_.back().seconds) {
      throw Fault(parts[0], fmt::format("expected a time after {}, found {}", keys_.back().seconds,
                                        parts[0].number()));
    }
    const Value& easing = parts.size() == 3 ? parts[2] : fields["easing"];
    check(easing, easing_rule());
    const auto& names = easing_rule().choices;
    keys_.push_back({parts[0].number(), &parts[1],
                     static_cast<Easing>(std::ranges::find(names, easing.text()) - names.begin())});
  }
}

// Polynomials, because libraries round sines differently.
double Keyframes::eased(double share, Easing easing) {
  switch (easing) {
    case Easing::ease_in: return share * share;
    case Easing::ease_out: return share * (2 - share);
    case Easing::ease_in_out: return share * share * (3 - 2 * share);
    default: return share;
  }
}

Value Keyframes::at(double seconds, const Lookup& lookup) const {
  const auto next = std::ranges::upper_bound(keys_, seconds, {}, &Keyframe::seconds);
  if (next == keys_.begin()) return lookup(*next->value);
  const Keyframe& last = *(next - 1);
  if (next == keys_.end() || last.easing == Easing::step) return lookup(*last.value);

  const Value from = lookup(*last.value);
  const Value to = lookup(*next->value);
  const double share = (seconds - last.seconds) / (next->seconds - last.seconds);
  Value mix = mixed(expand_color(from), expand_color(to), eased(share, last.easing));
  if (mix.kind() != Value::Kind::null) return mix;
  throw Fault(*next->value,
              fmt::format("cannot move from {} to {}: expected two numbers, two vectors of one "
                          "length, or the easing \"step\"",
                          describe(from), describe(to)));
}

void Keyframes::check_all(const Lookup& lookup) const {
  for (const Keyframe& key : keys_) at(key.seconds, lookup);
}

}  // namespace raylane
