#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding.h"

namespace raylane::python {

void bind_scenes(nb::module_& module) {
  using Path = std::filesystem::path;
  nb::class_<Scene>(module, "Scene")
      .def_static(
          "read",
          [](const Value& document, const Path& folder, const Textures& textures) {
            return Scene(document, folder, textures);
          },
          WithoutGil())
      .def_static(
          "load",
          [](const Path& file, const Value& changes, const Textures& textures) {
            return Scene::load(file, changes.record(), textures);
          },
          WithoutGil())
      .def(
          "with_changes",
          [](const Scene& scene, const Value& changes) { return scene.with(changes.record()); },
          WithoutGil())
      .def(
          "with_parameters",
          [](const Scene& scene, const Value& values) {
            return scene.with_parameters(values.record());
          },
          WithoutGil())
      .def("with_textures", &Scene::with_textures, WithoutGil())
      .def("at", &Scene::at, WithoutGil())
      .def("prepare", &Scene::prepare, WithoutGil())
      .def("to_glsl", to_glsl, WithoutGil())
      .def("camera",
           [](const Scene& scene) {
             const CameraMatrices camera = scene.camera();
             return std::tuple(camera.intrinsics, camera.camera_to_world, camera.world_to_camera);
           })
      .def_prop_ro("document", &Scene::document)
      .def_prop_ro("time", &Scene::time)
      .def_prop_ro("frames", &Scene::frames)
      .def_prop_ro("fps", &Scene::fps)
      .def_prop_ro("width", &Scene::width)
      .def_prop_ro("height", &Scene::height)
      .def_prop_ro("samples", &Scene::samples);
}

}  // namespace raylane::python
