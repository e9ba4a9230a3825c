// Turns the reader's forms into a JSON Schema (draft 7, which editors know best).
#include <fmt/format.h>

#include <map>

#include "core/animation/timeline.h"
#include "core/scene/description.h"
#include "raylane/scene.hpp"

namespace raylane {
namespace {

Value any_of(List schemas) { return Record{{"anyOf", std::move(schemas)}}; }

Value reference_to(const std::string& name) { return Record{{"$ref", "#/definitions/" + name}}; }

Value number_schema(const Rule& rule) {
  const bool open_below = rule.open && rule.low > -kLargestNumber;
  const bool open_above = rule.open && rule.high < kLargestNumber;
  return Record{{"type", rule.whole ? "integer" : "number"},
                {open_below ? "exclusiveMinimum" : "minimum", rule.low},
                {open_above ? "exclusiveMaximum" : "maximum", rule.high}};
}

Value text_schema(const std::vector<std::string_view>& choices) {
  if (choices.empty()) return Record{{"type", "string"}};
  return Record{{"enum", List(choices.begin(), choices.end())}};
}

Value list_schema(Value items, int least, int most) {
  return Record{
      {"type", "array"}, {"items", std::move(items)}, {"minItems", least}, {"maxItems", most}};
}

Value closed_object(Record properties, List required) {
  return Record{{"type", "object"},
                {"properties", std::move(properties)},
                {"required", std::move(required)},
                {"additionalProperties", false}};
}

/// Recurses over the declarations, whose depth is fixed, and never over a scene.
class SchemaWriter {
 public:
  Value scene() {
    const Value value = any_of(
        {Record{{"type", List{"number", "string", "boolean"}}},
         list_schema(Record{{"type", List{"number", "string", "boolean"}}}, 0, kLongestParameter)});
    const Value parameters =
        Record{{"type", "object"}, {"additionalProperties", any_of({value, keyframes_of(value)})}};
    // One parameter cannot refer to another, which no rule can say.
    Form form = scene_form();
    std::ranges::find(form, "parameters", &Key::name)->rule = rules::flag;
    const Value top = object(form).with("/properties/parameters/allOf/0", parameters);
    return top.with("/$schema", "http://json-schema.org/draft-07/schema#")
        .with("/title", "raylane scene")
        .with("/allowComments", true)
        .with("/definitions", definitions_);
  }

 private:
  /// A reference to a definition that is yet to be filled, and its place.
  std::pair<Value, size_t> reserve(std::string_view name) {
    const int number = ++uses_[name];
    definitions_.emplace_back(number == 1 ? std::string(name) : fmt::format("{}-{}", name, number),
                              Value());
    return {reference_to(definitions_.back().first), definitions_.size() - 1};
  }

  /// Equal schemas share a definition, which is named after the first key that needs it.
  Value define(std::string_view name, const Value& schema) {
    if (schema.find("$ref") != nullptr) return schema;
    const auto same = std::ranges::find(definitions_, schema, &Record::value_type::second);
    if (same != definitions_.end()) return reference_to(same->first);
    const auto [reference, place] = reserve(name);
    definitions_[place].second = schema;
    return reference;
  }

  /// The reference is known before `make` runs, so a form may contain itself.
  template <class Source, class Make>
  Value define_once(std::string_view name, Source* source, const Make& make) {
    const auto address = reinterpret_cast<uintptr_t>(source);
    if (const auto known = known_.find(address); known != known_.end()) return known->second;
    const auto [reference, place] = reserve(name);
    known_[address] = reference;
    const Value schema = make();
    definitions_[place].second = schema;
    return reference;
  }

  Value object(const Form& form) {
    Record properties;
    List required;
    for (const Key& key : form) {
      const Value schema =
          Record{{"description", key.help}, {"allOf", List{varying(key.name, key.rule)}}};
      properties.emplace_back(key.name, key.fallback.kind() == Value::Kind::null
                                            ? schema
                                            : schema.with("/default", key.fallback));
      if (key.required) required.emplace_back(key.name);
    }
    return closed_object(std::move(properties), std::move(required));
  }

  Value typed_object(const std::vector<TypedForm>& types) {
    List names;
    List cases;
    for (const auto& [name, help, form] : types) {
      names.emplace_back(Record{{"const", name}, {"description", help}});
      const Value chosen = Record{{"properties", Record{{"type", Record{{"const", name}}}}},
                                  {"required", List{"type"}}};
      cases.emplace_back(Record{{"if", chosen}, {"then", define(name, object(*form))}});
    }
    return Record{{"type", "object"},
                  {"properties", Record{{"type", or_stand_ins("type", any_of(names))}}},
                  {"required", List{"type"}},
                  {"allOf", cases}};
  }

  Value vector(const Rule& rule) {
    const Value number = number_schema(rule);
    List ways{list_schema(or_stand_ins("number", number), rule.length, rule.length)};
    if (rule.one_for_all) ways.push_back(number);
    if (rule.color)
      ways.emplace_back(
          Record{{"type", "string"}, {"format", "color-hex"}, {"pattern", "^#[0-9a-fA-F]{6}$"}});
    return ways.size() == 1 ? ways[0] : any_of(ways);
  }

  Value plain(std::string_view name, const Rule& rule) {
    if (!rule.alternatives.empty()) {
      List ways;
      for (const Rule& alternative : rule.alternatives) ways.push_back(plain(name, alternative));
      return any_of(ways);
    }
    if (rule.form != nullptr)
      return define_once(name, rule.form, [&] { return object(rule.form()); });
    if (rule.types != nullptr)
      return define_once(name, rule.types, [&] { return typed_object(rule.types()); });
    const auto container = [&](const char* type, const char* contents) -> Value {
      if (rule.each.empty()) return Record{{"type", type}};
      return Record{{"type", type}, {contents, varying(name, rule.each[0])}};
    };
    switch (rule.kind) {
      case Value::Kind::boolean: return Record{{"type", "boolean"}};
      case Value::Kind::text: return text_schema(rule.choices);
      case Value::Kind::list: return container("array", "items");
      case Value::Kind::record: return container("object", "additionalProperties");
      default: return rule.length > 0 ? vector(rule) : number_schema(rule);
    }
  }

  /// Keyframes and references hold no further ones, so their forms are not for `object`.
  static Value stand_in(const Form& form, const Value& first) {
    Record properties;
    for (const Key& key : form) {
      const Value schema = properties.empty() ? first : text_schema(key.rule.choices);
      properties.emplace_back(key.name, schema.with("/description", key.help));
    }
    return closed_object(std::move(properties), {form[0].name});
  }

  Value keyframes_of(const Value& value) {
    const Value easing = define("easing", text_schema(keyframes_form()[1].rule.choices));
    const Value key = list_schema(List{Record{{"type", "number"}}, value, easing}, 2, 3);
    return stand_in(keyframes_form(), Record{{"type", "array"}, {"items", key}, {"minItems", 1}});
  }

  /// The value itself, a parameter, or keyframes of either.
  Value or_stand_ins(std::string_view name, const Value& schema) {
    const Value value = define(name, schema);
    const Value parameter = define("parameter", stand_in(reference_form(), text_schema({})));
    return define(name, any_of({value, parameter, keyframes_of(any_of({value, parameter}))}));
  }

  Value varying(std::string_view name, const Rule& rule) {
    // "$schema" would not do in a reference.
    name.remove_prefix(name.starts_with('$') ? 1 : 0);
    return or_stand_ins(name, plain(name, rule));
  }

  Record definitions_;
  std::map<std::string_view, int> uses_;
  std::map<uintptr_t, Value> known_;
};

}  // namespace

const std::string& scene_schema() {
  static const std::string schema = SchemaWriter().scene().json();
  return schema;
}

}  // namespace raylane
