// The package packs the inputs and makes the outputs, so these only hand over the addresses.
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "binding.h"

namespace raylane::python {
namespace {

template <class Item> using Packed = nb::ndarray<Item, nb::c_contig, nb::device::cpu>;
template <class Item> using Optional = std::optional<Packed<Item>>;

template <class Item> Item* items(const Packed<Item>& array, size_t count) {
  if (array.size() != count) throw Error("the arrays of a query differ in length");
  return array.data();
}

template <class Item> Item* items(const Optional<Item>& array, size_t count) {
  return array ? items(*array, count) : nullptr;
}

struct RayArrays {
  Packed<const float> origins, directions;
  Optional<const float> t_min, t_max;

  Rays rays(size_t count) const {
    return {count, items(origins, 3 * count), items(directions, 3 * count), items(t_min, count),
            items(t_max, count)};
  }
};

void find_hits(const Scene& scene, const RayArrays& arrays, const Packed<float>& distances,
               const Optional<float>& normals, const Optional<uint32_t>& ids, int threads,
               const std::string& simd) {
  const size_t count = distances.size();
  const nb::gil_scoped_release others_may_run;
  intersect(scene, arrays.rays(count),
            {distances.data(), items(normals, 3 * count), items(ids, count)}, {threads, simd});
}

void find_blocked(const Scene& scene, const RayArrays& arrays, const Packed<uint8_t>& blocked,
                  int threads, const std::string& simd) {
  const nb::gil_scoped_release others_may_run;
  occluded(scene, arrays.rays(blocked.size()), blocked.data(), {threads, simd});
}

void find_field(const Scene& scene, const Packed<const float>& points,
                const Packed<float>& distances, const Optional<float>& gradients, int threads,
                const std::string& simd) {
  const size_t count = distances.size();
  const nb::gil_scoped_release others_may_run;
  distance(scene, count, items(points, 3 * count), distances.data(), items(gradients, 3 * count),
           {threads, simd});
}

}  // namespace

void bind_queries(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<RayArrays>(module, "Rays")
      .def(nb::init<Packed<const float>, Packed<const float>, Optional<const float>,
                    Optional<const float>>(),
           "origins"_a, "directions"_a, "t_min"_a.none(), "t_max"_a.none());
  module.def("intersect", find_hits, "scene"_a, "rays"_a, "distances"_a, "normals"_a.none(),
             "ids"_a.none(), "threads"_a, "simd"_a);
  module.def("occluded", find_blocked, "scene"_a, "rays"_a, "blocked"_a, "threads"_a, "simd"_a);
  module.def("distance", find_field, "scene"_a, "points"_a, "distances"_a, "gradients"_a.none(),
             "threads"_a, "simd"_a);
}

}  // namespace raylane::python
