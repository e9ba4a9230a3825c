// Python objects become a scene document. A fold over many shapes nests deeply, so nothing
// recurses.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <optional>
#include <unordered_set>

#include "binding.h"

namespace raylane::python {
namespace {

class Converter {
 public:
  Value convert(nb::handle root) {
    std::optional<Value> finished = enter(root);
    while (!open_.empty()) {
      Container& top = open_.back();
      if (finished) top.values.push_back(*std::move(finished));
      finished =
          top.values.size() < top.items.size() ? enter(top.items[top.values.size()]) : leave();
    }
    return std::move(finished).value_or(Value());
  }

 private:
  struct Container {
    nb::object source;
    std::optional<std::vector<std::string>> keys;
    nb::list items;
    List values;
  };

  /// Converts a leaf, or opens a container.
  std::optional<Value> enter(nb::handle given) {
    // NumPy's arrays and scalars have this method.
    const nb::object object = !is_builtin(given) && nb::hasattr(given, "tolist")
                                  ? given.attr("tolist")()
                                  : nb::borrow(given);
    if (object.is_none()) return Value();
    if (nb::isinstance<nb::bool_>(object)) return Value(object.is(Py_True));
    if (is_number(object)) return Value(static_cast<double>(nb::float_(object)));
    if (nb::isinstance<nb::str>(object)) return Value(text_of(object));
    if (nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object)) {
      open({object, std::nullopt, nb::list(object), {}});
    } else if (nb::isinstance<nb::dict>(object) || nb::isinstance(object, mapping_)) {
      open({object, keys_of(object), nb::list(object.attr("values")()), {}});
    } else if (nb::hasattr(object, "__fspath__")) {
      return Value(text_of(object));
    } else {
      refuse(std::string("a scene cannot hold a value of type ") + nb::inst_name(object).c_str());
    }
    return std::nullopt;
  }

  void open(Container container) {
    if (!ancestors_.insert(container.source.ptr()).second) refuse("the value contains itself");
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    open_.push_back(std::move(container));
  }

  Value leave() {
    Container top = std::move(open_.back());
    open_.pop_back();
    ancestors_.erase(top.source.ptr());
    if (!top.keys) return std::move(top.values);
    Record members;
    for (std::string& key : *top.keys)
      members.emplace_back(std::move(key), std::move(top.values.at(members.size())));
    return members;
  }

  std::vector<std::string> keys_of(nb::handle mapping) const {
    std::vector<std::string> keys;
    for (const nb::handle key : mapping) {
      if (!nb::isinstance<nb::str>(key))
        refuse(std::string("expected a string as a key, found ") + nb::repr(key).c_str());
      keys.push_back(text_of(key));
    }
    return keys;
  }

  static bool is_number(nb::handle object) {
    return PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr());
  }

  static bool is_builtin(nb::handle object) {
    return is_number(object) || nb::isinstance<nb::str>(object) ||
           nb::isinstance<nb::list>(object) || nb::isinstance<nb::dict>(object);
  }

  static std::string text_of(nb::handle text_or_path) {
    const nb::object text = nb::steal(PyOS_FSPath(text_or_path.ptr()));
    if (!text) throw nb::python_error();
    const nb::bytes bytes(text.attr("encode")("utf-8", "surrogateescape"));
    return {bytes.c_str(), bytes.size()};
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    std::string place;
    for (const Container& container : open_) {
      const size_t index = container.values.size();
      place += "/" + (container.keys ? container.keys->at(index) : std::to_string(index));
    }
    throw nb::type_error((place.empty() ? cause : place + ": " + cause).c_str());
  }

  nb::object mapping_ = nb::module_::import_("collections.abc").attr("Mapping");
  std::vector<Container> open_;
  std::unordered_set<PyObject*> ancestors_;
};

}  // namespace

void bind_values(nb::module_& module) {
  nb::class_<Value>(module, "Value")
      .def_static(
          "of", [](nb::handle object) { return Converter().convert(object); }, nb::arg().none())
      .def_static("parse", &Value::parse, WithoutGil())
      .def("json", &Value::json, WithoutGil());
}

}  // namespace raylane::python
