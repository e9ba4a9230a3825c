// Reads any text as a scene, and renders and exports what is accepted.
#include <random>

#include "core/document/pointer.h"
#include "core/scene/description.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/every_type.h"

namespace raylane::test {
namespace {

/// Changes a document so that it often stays a scene, as changes to its bytes seldom do.
class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  Value mutate(const Value& document) {
    std::string pointer;
    const Value* part = &document;
    const Form* form = &scene_form();
    const Rule* rule = nullptr;
    while (child_count(*part) > 0 && below(8) > 0) {
      const size_t index = below(child_count(*part));
      const bool in_list = part->kind() == Value::Kind::list;
      const std::string key = in_list ? std::to_string(index) : part->record()[index].first;
      pointer += pointer_step(key);
      part = &child(*part, index);
      rule = rule_within(rule, form, key);
      form = form_of(rule, *part);
    }
    if (form != nullptr && below(4) > 0) {
      const Key& key = (*form)[below(form->size())];
      return document.with(pointer + pointer_step(key.name), value_for(key.rule));
    }
    if (below(10) == 0) return document.with(pointer, {});
    return document.with(pointer, rule != nullptr ? value_for(*rule) : Value(number()));
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  static const Rule* rule_within(const Rule* rule, const Form* form, const std::string& key) {
    if (form == nullptr)
      return rule != nullptr && !rule->each.empty() ? rule->each.data() : nullptr;
    const auto found = std::ranges::find(*form, key, &Key::name);
    return found != form->end() ? &found->rule : nullptr;
  }

  static const Form* form_of(const Rule* rule, const Value& object) {
    if (rule == nullptr || object.kind() != Value::Kind::record) return nullptr;
    if (rule->form != nullptr) return &rule->form();
    if (rule->types == nullptr || object.find("type") == nullptr) return nullptr;
    for (const TypedForm& type : rule->types()) {
      if (*object.find("type") == Value(type.name)) return type.form;
    }
    return nullptr;
  }

  double number() {
    const double sign = below(4) == 0 ? -1 : 1;
    if (below(3) == 0) return sign * std::pow(10.0, static_cast<double>(below(83)) - 46);
    return sign * static_cast<double>(below(2) == 0 ? below(3) : below(400)) /
           (below(2) == 0 ? 1 : 100);
  }

  Value value_for(const Rule& rule) {
    if (!rule.alternatives.empty())
      return value_for(rule.alternatives[below(rule.alternatives.size())]);
    if (!rule.choices.empty()) return rule.choices[below(rule.choices.size())];
    if (rule.kind == Value::Kind::boolean) return below(2) == 0;
    if (rule.types != nullptr) return EveryType(random_()).any(static_cast<int>(below(3)));
    if (rule.kind == Value::Kind::record) return Record{};
    if (rule.kind == Value::Kind::list && !rule.each.empty())
      return List{value_for(rule.each[0]), value_for(rule.each[0])};
    if (below(20) == 0) return Record{{"keys", List{Value(0, number()), Value(1, number())}}};
    List numbers;
    for (int i = 0; i < std::max(rule.length, 1); ++i)
      numbers.emplace_back(std::clamp(number(), rule.low, rule.high));
    return rule.length == 0 ? numbers[0] : numbers;
  }

  std::mt19937 random_;
};

/// In place of the files, which take long to decode.
Textures small_pictures_for(const Value& document) {
  static const std::array<float, 6> kGreys{0, 1, 0.5F, 9, 0.25F, 0};
  static const Texture picture(
      Pixels{.data = kGreys.data(), .width = 3, .height = 2, .channels = 1});
  Textures pictures;
  const Value* named = document.find("textures");
  if (named == nullptr) return pictures;
  for (const auto& [name, texture] : named->record()) {
    if (texture.find("file") != nullptr) pictures.emplace(name, picture);
  }
  return pictures;
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  try {
    if (seed % 5 > 0)
      return hand_back(Mutator(seed).mutate(Value::parse(text_of(data, size))).json(), data, size,
                       max_size);
  } catch (const Error&) {
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    const Value document = Value::parse(text_of(data, size));
    const Scene scene(document, RAYLANE_SCENES "/gallery", small_pictures_for(document));
    render_a_little(scene.frames() > 1 ? scene.at(0.4) : scene);
    to_glsl(scene);
  } catch (const Error&) {
  }
  return 0;
}

}  // namespace raylane::test
