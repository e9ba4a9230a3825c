// The C interface to scenes and their textures.
#include <algorithm>

#include "core/c/boundary.h"

using namespace raylane;
using namespace raylane::c;

struct raylane_textures {
  Textures textures;
};

namespace {

Textures textures_of(const raylane_textures* handle) {
  return handle != nullptr ? handle->textures : Textures{};
}

decltype(Pixels::data) typed_data(const raylane_pixels& pixels) {
  switch (pixels.type) {
    case RAYLANE_FLOAT32: return static_cast<const float*>(pixels.data);
    case RAYLANE_UINT8: return static_cast<const uint8_t*>(pixels.data);
    case RAYLANE_UINT16: return static_cast<const uint16_t*>(pixels.data);
  }
  throw Error("there is no pixel type " + std::to_string(pixels.type));
}

Record record_in(const char* json, const char* name) {
  const std::string_view text = required(json, name);
  try {
    return Value::parse(text).record();
  } catch (const Error& error) {
    throw Error(std::string(name) + ": " + error.what());
  }
}

template <class Rows, class Matrix> void copy_rows(const Rows& rows, Matrix& matrix) {
  for (size_t row = 0; row < rows.size(); ++row) std::ranges::copy(rows[row], matrix[row]);
}

}  // namespace

raylane_status raylane_textures_create(raylane_textures** result) {
  return create(result, [] { return Textures{}; });
}

raylane_status raylane_textures_set(raylane_textures* textures, const char* name,
                                    const raylane_pixels* pixels) {
  return guarded([&] {
    const raylane_pixels& given = *required(pixels, "pixels");
    const Texture texture({typed_data(given), given.width, given.height,
                           given.channels != 0 ? given.channels : Pixels().channels,
                           given.row_stride, given.pixel_stride, given.channel_stride});
    required(textures, "textures")->textures.insert_or_assign(required(name, "name"), texture);
  });
}

void raylane_textures_free(raylane_textures* textures) { delete textures; }

raylane_status raylane_scene_load(const char* file, const raylane_textures* textures,
                                  raylane_scene** result) {
  return create(result,
                [&] { return Scene::load(required(file, "file"), {}, textures_of(textures)); });
}

raylane_status raylane_scene_parse(const char* json, const char* folder,
                                   const raylane_textures* textures, raylane_scene** result) {
  return create(result, [&] {
    return Scene::parse(required(json, "json"), given_or(folder, ""), textures_of(textures));
  });
}

void raylane_scene_free(raylane_scene* scene) { delete scene; }

raylane_status raylane_scene_with(const raylane_scene* scene, const char* changes,
                                  raylane_scene** result) {
  return create(result, [&] { return scene_of(scene).with(record_in(changes, "changes")); });
}

raylane_status raylane_scene_with_numbers(const raylane_scene* scene, const char* pointer,
                                          const double* numbers, size_t count,
                                          raylane_scene** result) {
  return create(result, [&] {
    const std::span given = array_of(numbers, count, "numbers");
    const List list(given.begin(), given.end());
    return scene_of(scene).with(required(pointer, "pointer"), count == 1 ? list[0] : Value(list));
  });
}

raylane_status raylane_scene_with_parameters(const raylane_scene* scene, const char* values,
                                             raylane_scene** result) {
  return create(result,
                [&] { return scene_of(scene).with_parameters(record_in(values, "values")); });
}

raylane_status raylane_scene_with_textures(const raylane_scene* scene,
                                           const raylane_textures* textures,
                                           raylane_scene** result) {
  return create(result, [&] { return scene_of(scene).with_textures(textures_of(textures)); });
}

raylane_status raylane_scene_at(const raylane_scene* scene, double seconds,
                                raylane_scene** result) {
  return create(result, [&] { return scene_of(scene).at(seconds); });
}

raylane_status raylane_scene_get_info(const raylane_scene* scene, raylane_scene_info* info) {
  return guarded([&] {
    const Scene& own = scene_of(scene);
    *required(info, "info") = {
        own.width(), own.height(), own.samples(), own.frames(), own.fps(), own.time(), {}, {}};
    const CameraMatrices camera = own.camera();
    copy_rows(camera.intrinsics, info->intrinsics);
    copy_rows(camera.camera_to_world, info->camera_to_world);
  });
}

raylane_status raylane_scene_prepare(const raylane_scene* scene, int threads) {
  return guarded([&] { scene_of(scene).prepare(threads); });
}

raylane_status raylane_scene_schema(const char** json) {
  return guarded([&] { *required(json, "json") = scene_schema().c_str(); });
}
