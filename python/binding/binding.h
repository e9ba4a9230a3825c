// raylane._native: the part of the package that needs C++. ../raylane/ gives it a Python manner.
#pragma once

#include <nanobind/nanobind.h>

#include <raylane/raylane.hpp>

namespace raylane::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

std::vector<Layer> layers_named(const std::vector<std::string>& names);

void bind_values(nb::module_& module);
void bind_images(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_rendering(nb::module_& module);
void bind_queries(nb::module_& module);

}  // namespace raylane::python
