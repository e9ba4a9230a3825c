#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "binding.h"

namespace raylane::python {
namespace {

template <class Thrown>
nb::handle bind_error(nb::module_& module, const char* name, nb::handle base) {
  nb::exception<Thrown> type(module, name, base);
  // Takes over from nanobind's own translator, as a message may quote bytes that are not UTF-8.
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Thrown& error) {
          PyErr_Format(static_cast<PyObject*>(raised), "%s", error.what());
        }
      },
      type.ptr());
  return type;
}

std::vector<std::string> simd_names() {
  std::vector<std::string> names;
  for (const SimdTarget& target : simd_targets()) names.push_back(target.name);
  return names;
}

}  // namespace
}  // namespace raylane::python

NB_MODULE(_native, module) {
  using namespace raylane;
  using namespace raylane::python;
  bind_error<Cancelled>(module, "Cancelled", bind_error<Error>(module, "Error", PyExc_Exception));
  module.def("version", version);
  module.def("scene_schema", scene_schema);
  module.def("default_threads", default_threads, "The processors that this process may use.");
  module.def("simd_targets", simd_names, "This processor's instruction sets, best first.");
  bind_values(module);
  bind_images(module);
  bind_scenes(module);
  bind_rendering(module);
  bind_queries(module);
}
