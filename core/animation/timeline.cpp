#include "core/animation/timeline.h"

#include <fmt/format.h>

#include <map>
#include <span>

#include "core/document/pointer.h"
#include "core/document/words.h"

namespace raylane {
namespace {

bool is_reference(const Value& value) {
  const Value* name = value.find("parameter");
  return name != nullptr && name->kind() == Value::Kind::text;
}

bool is_container(const Value& value) { return value.kind() >= Value::Kind::list; }

/// Small values only, so that a short file cannot stand for a huge scene.
Value checked_parameter(const Value& value) {
  const bool is_vector = value.kind() == Value::Kind::list &&
                         value.list().size() <= kLongestParameter &&
                         std::ranges::none_of(value.list(), is_container);
  if (is_vector || !is_container(value)) return value;
  throw Fault(value, fmt::format("expected a number, a vector, a string, a flag or keyframes of "
                                 "those, found {}",
                                 describe(value)));
}

/// The values of a document's parameters at one moment.
class Parameters {
 public:
  Parameters(const Value& document, double seconds) {
    const Value* declared = document.find("parameters");
    if (declared == nullptr) return;
    check(*declared, rules::record);
    for (const auto& [name, value] : declared->record()) {
      values_[name] = Keyframes::are(value) ? Keyframes(value).at(seconds, checked_parameter)
                                            : checked_parameter(value);
    }
  }

  /// The value with a reference replaced, or with the references among a vector's items.
  Value operator()(const Value& value) const {
    if (value.kind() != Value::Kind::list) return look_up(value);
    List items;
    for (const Value& item : value.list()) items.push_back(look_up(item));
    return items;
  }

 private:
  const Value& look_up(const Value& value) const {
    if (!is_reference(value)) return value;
    const Value& name = Fields(value, reference_form())["parameter"];
    if (const auto found = values_.find(name.text()); found != values_.end()) return found->second;
    std::vector<std::string_view> names;
    for (const auto& parameter : values_) names.push_back(parameter.first);
    throw Fault(name, unknown_name("parameter", name.text(), names));
  }

  std::map<std::string_view, Value> values_;
};

/// A copy of a list or a record, with new children at these indices.
Value with_children(const Value& parent, std::span<std::pair<size_t, Value>> children) {
  if (parent.kind() == Value::Kind::list) {
    List items = parent.list();
    for (auto& [index, value] : children) items[index] = std::move(value);
    return items;
  }
  Record members = parent.record();
  for (auto& [index, value] : children) members[index].second = std::move(value);
  return members;
}

/// Adds to the camera's orbit. A wrong camera is left for its reader to report.
Value with_orbit(const Value& document, double degrees) {
  const Value* camera = document.find("camera");
  if (camera == nullptr) return document.with("/camera/orbit", degrees);
  const Value* given = camera->find("orbit");
  if (camera->kind() != Value::Kind::record ||
      (given != nullptr && given->kind() != Value::Kind::number))
    return document;
  return document.with("/camera/orbit", degrees + (given != nullptr ? given->number() : 0));
}

}  // namespace

const Form& animation_form() {
  static const Form form{
      {"frames", rules::whole(1, 1e7), "How many; frame n shows the time n / fps.",
       Animation{}.frames},
      {"fps", {.low = 1e-6, .high = 1e9}, "Frames a second.", Animation{}.fps},
      {"shutter", {.low = 0, .high = 1}, "The share of a frame over which motion blurs.", 0},
      {"turntable", rules::number, "Whole turns of the camera around its target, over all frames.",
       0},
  };
  return form;
}

const Form& reference_form() {
  static const Form form{required({"parameter", rules::text, "A name from `parameters`."})};
  return form;
}

/// The keyframes and references in one top-level member, and the containers on the way to them.
class Timeline::Section {
 public:
  Section(Value source, bool may_vary) : source_(std::move(source)) {
    if (may_vary) search();
  }
  Section(const Section&) = delete;
  Section& operator=(const Section&) = delete;

  const Value& source() const { return source_; }
  bool varies() const { return !places_.empty(); }

  void check_keys(const Parameters& parameters) const {
    for (const Place& place : places_) {
      if (place.keyframes) place.keyframes->check_all(std::cref(parameters));
    }
  }

  Value at(double seconds, const Parameters& parameters) const {
    std::vector<std::pair<size_t, Value>> done;
    for (const Place& place : places_) {
      Value value = place.varying_children > 0
                        ? with_children(*place.value, std::span(done).last(place.varying_children))
                    : place.keyframes ? place.keyframes->at(seconds, std::cref(parameters))
                                      : parameters(*place.value);
      done.resize(done.size() - place.varying_children);
      done.emplace_back(place.index, std::move(value));
    }
    return done[0].second;
  }

 private:
  struct Place {
    const Value* value;
    size_t index;  ///< in its parent
    size_t varying_children = 0;
    std::optional<Keyframes> keyframes{};
  };

  void search() {
    std::vector<std::pair<Place, size_t>> path{{{&source_, 0}, 0}};
    while (!path.empty()) {
      auto& [place, next] = path.back();
      const Value& value = *place.value;
      if (next == 0 && Keyframes::are(value)) place.keyframes.emplace(value);
      const bool stands_in = next == 0 && (place.keyframes || is_reference(value));
      if (!stands_in && next < child_count(value)) {
        const size_t index = next++;
        if (is_container(child(value, index))) path.push_back({{&child(value, index), index}, 0});
        continue;
      }
      if (stands_in || place.varying_children > 0) {
        places_.push_back(std::move(place));
        if (path.size() > 1) ++path[path.size() - 2].first.varying_children;
      }
      path.pop_back();
    }
  }

  Value source_;
  std::vector<Place> places_;  ///< children before their parents
};

Timeline::Timeline(Value source, const Timeline* earlier) : source_(std::move(source)) {
  if (source_.kind() != Value::Kind::record) return;
  const Parameters parameters(source_, 0);
  for (const auto& [name, member] : source_.record()) {
    std::shared_ptr<const Section> section;
    for (size_t i = 0; earlier != nullptr && i < earlier->sections_.size(); ++i) {
      if (earlier->source_.record()[i].first == name &&
          same_storage(earlier->sections_[i]->source(), member))
        section = earlier->sections_[i];
    }
    if (!section) {
      section =
          std::make_shared<const Section>(member, name != "parameters" && is_container(member));
      section->check_keys(parameters);
    }
    sections_.push_back(std::move(section));
  }
}

Still Timeline::at(double seconds) const {
  const Parameters parameters(source_, seconds);
  std::vector<std::pair<size_t, Value>> members;
  for (size_t i = 0; i < sections_.size(); ++i) {
    if (sections_[i]->varies()) members.emplace_back(i, sections_[i]->at(seconds, parameters));
  }
  Still still{members.empty() ? source_ : with_children(source_, members), {}};
  const Value* animation = still.document.find("animation");
  if (animation == nullptr) return still;
  double turns = 0;
  try {
    const Fields fields(*animation, animation_form());
    still.animation = {fields.whole("frames"), fields.number("fps"), fields.number("shutter")};
    turns = fields.number("turntable");
    const Value* camera = still.document.find("camera");
    if (turns != 0 && camera != nullptr && camera->find("pose") != nullptr)
      fields.fail("turntable", "a camera with a pose has no target to turn around");
  } catch (const Fault& fault) {
    throw Error(fmt::format("{}: {}", pointer_to(still.document, fault.where), fault.what()));
  }
  if (turns != 0) {
    still.document = with_orbit(
        still.document, 360 * turns * seconds * still.animation.fps / still.animation.frames);
  }
  return still;
}

}  // namespace raylane
