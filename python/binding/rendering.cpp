#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <thread>

#include "binding.h"

namespace raylane::python {
namespace {

using Clock = std::chrono::steady_clock;
using Crop = std::optional<std::array<int, 4>>;
using Progress = std::optional<nb::callable>;

/// Lets Python handle signals and hear of progress. It does so on the calling thread, the only one
/// that can do the first, and seldom, since the whole render waits while it takes the GIL.
class Watcher {
 public:
  explicit Watcher(const Progress& progress)
      : progress_(&progress), due_(progress ? Clock::now() : Clock::now() + kInterval) {}

  bool operator()(double share) {
    if (std::this_thread::get_id() != caller_ || share == 1 || Clock::now() < due_) return true;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::object answer = *progress_ ? (**progress_)(share) : nb::none();
    const bool go_on = answer.is_none() || nb::bool_(answer);
    due_ = Clock::now() + kInterval;
    return go_on;
  }

 private:
  static constexpr std::chrono::milliseconds kInterval{50};
  const Progress* progress_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point due_;
};

void warn(const std::string& message) {
  const nb::gil_scoped_acquire gil;
  if (PyErr_WarnEx(PyExc_RuntimeWarning, message.c_str(), 2) != 0) throw nb::python_error();
}

/// From a raylane.LongRender, which must outlive the options.
RenderOptions options_of(nb::handle given) {
  const auto path = [&](const char* name) {
    return nb::cast<std::optional<std::filesystem::path>>(given.attr(name)).value_or("");
  };
  RenderOptions options;
  options.time_limit = nb::cast<double>(given.attr("time_limit"));
  options.checkpoint = path("checkpoint");
  options.preview = path("preview");
  options.checkpoint_interval = nb::cast<double>(given.attr("checkpoint_interval"));
  options.preview_interval = nb::cast<double>(given.attr("preview_interval"));
  options.resume = nb::cast<bool>(given.attr("resume"));
  if (given.attr("notify").is_none()) return options;
  options.notify = [given](const std::string& message) {
    const nb::gil_scoped_acquire gil;
    given.attr("notify")(nb::steal(PyUnicode_DecodeFSDefault(message.c_str())));
  };
  return options;
}

RenderOptions options_of(const Crop& crop, int threads, const std::string& simd,
                         const Progress& progress, nb::handle long_render) {
  RenderOptions options = long_render.is_none() ? RenderOptions() : options_of(long_render);
  if (long_render.is_none()) options.notify = warn;
  if (crop) options.crop = Region{(*crop)[0], (*crop)[1], (*crop)[2], (*crop)[3]};
  options.threads = threads;
  options.simd = simd;
  options.progress = Watcher(progress);
  return options;
}

/// Holds a caller's array open for writing. nb::ndarray would refuse a stride that is no whole
/// number of items, such as that of a field in packed records.
class Target {
 public:
  explicit Target(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_RECORDS) != 0) throw nb::python_error();
  }
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target() { PyBuffer_Release(&view_); }

  Buffer buffer(const std::string& name, const Region& region) const {
    const Layer layer = layer_named(name);
    std::vector<Py_ssize_t> expected{region.height, region.width, channel_count(layer)};
    if (expected.back() == 1 && view_.ndim != 3) expected.pop_back();
    const std::span shape(view_.shape, view_.ndim);
    if (!std::ranges::equal(shape, expected))
      throw Error(name + ": expected the shape " + text(expected) + ", found " + text(shape));
    for (int axis = 0; axis < view_.ndim; ++axis) {
      // The library would read this stride as "packed", and write past the array.
      if (view_.strides[axis] == 0 && shape[axis] > 1)
        throw Error(name + ": the array is broadcast, so its pixels overlap");
    }
    return {layer,
            view_.buf,
            type(name),
            view_.strides[0],
            view_.strides[1],
            view_.ndim == 3 ? view_.strides[2] : 0};
  }

 private:
  PixelType type(const std::string& name) const {
    const std::string_view format = view_.format;
    if (format == "f" || format == "=f" || format == "<f") return PixelType::float32;
    if (format == "B" || format == "<B") return PixelType::uint8;
    throw nb::type_error((name + ": expected an array of float32 or uint8").c_str());
  }

  static std::string text(std::span<const Py_ssize_t> shape) {
    nb::list extents;
    for (const Py_ssize_t extent : shape) extents.append(extent);
    return nb::repr(nb::tuple(extents)).c_str();
  }

  Py_buffer view_{};
};

Image render(const Scene& scene, const std::vector<std::string>& names, PixelType type,
             const Crop& crop, int threads, const std::string& simd, const Progress& progress,
             nb::handle long_render) {
  const RenderOptions options = options_of(crop, threads, simd, progress, long_render);
  const nb::gil_scoped_release others_may_run;
  return scene.render(layers_named(names), options, type);
}

int render_into(const Scene& scene, const std::map<std::string, nb::object>& arrays,
                const Crop& crop, int threads, const std::string& simd, const Progress& progress,
                nb::handle long_render) {
  const RenderOptions options = options_of(crop, threads, simd, progress, long_render);
  std::list<Target> targets;
  std::vector<Buffer> buffers;
  buffers.reserve(arrays.size());
  for (const auto& [name, array] : arrays)
    buffers.push_back(targets.emplace_back(array).buffer(name, scene.region(options)));
  const nb::gil_scoped_release others_may_run;
  return scene.render(buffers, options);
}

}  // namespace

void bind_rendering(nb::module_& module) {
  using namespace nb::literals;
  module.def("render", render, "scene"_a, "layers"_a, "dtype"_a, "crop"_a.none(), "threads"_a,
             "simd"_a, "progress"_a.none(), "long"_a.none());
  module.def("render_into", render_into, "scene"_a, "arrays"_a, "crop"_a.none(), "threads"_a,
             "simd"_a, "progress"_a.none(), "long"_a.none());
}

}  // namespace raylane::python
