/* raylane's C interface, for C99 and later. It wraps the C++ one in raylane.hpp.

   A call that fails sets its result handle to NULL. Strings are UTF-8 and end in a zero. In every
   struct, zero is the default of a field. */
#ifndef RAYLANE_RAYLANE_H
#define RAYLANE_RAYLANE_H

/* NOLINTBEGIN(modernize-use-using) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum raylane_status {
  RAYLANE_OK = 0,
  RAYLANE_ERROR = 1,     /* bad input, or a file that cannot be read or written */
  RAYLANE_CANCELLED = 2, /* by the progress callback */
  RAYLANE_OUT_OF_MEMORY = 3,
  RAYLANE_UNEXPECTED = 4 /* a fault in raylane, or an exception from a callback */
} raylane_status;

/* Why this thread's latest failed call failed. It lasts until the thread's next failure. */
const char* raylane_last_error(void);

const char* raylane_version(void);

/* ---- Pixels ---- */

typedef enum raylane_type {
  RAYLANE_FLOAT32 = 0,
  RAYLANE_UINT8 = 1,
  RAYLANE_UINT16 = 2 /* for textures only */
} raylane_type;

/* A picture that the caller owns. Row 0 is the top. */
typedef struct raylane_pixels {
  const void* data; /* the first channel of the top left pixel */
  raylane_type type;
  int width, height;
  int channels; /* 1 or 2: grey; 3 (the default) or 4: RGB. Alpha is ignored. */
  /* In bytes, and of either sign. 0 means tightly packed. */
  ptrdiff_t row_stride, pixel_stride, channel_stride;
} raylane_pixels;

/* Room for one layer of a render. Its strides are those of raylane_pixels. */
typedef struct raylane_buffer {
  const char* layer; /* "color" (the default), "depth", "normal", ... */
  void* data;
  raylane_type type;
  ptrdiff_t row_stride, pixel_stride, channel_stride;
} raylane_buffer;

raylane_status raylane_layer_channels(const char* layer, int* channels);

/* ---- Textures from memory ---- */

/* Pictures by the names that materials use. A scene does not need the set to outlive the call. */
typedef struct raylane_textures raylane_textures;

raylane_status raylane_textures_create(raylane_textures** result);
/* Copies the pixels. No other thread may use the set meanwhile. */
raylane_status raylane_textures_set(raylane_textures* textures, const char* name,
                                    const raylane_pixels* pixels);
void raylane_textures_free(raylane_textures* textures);

/* ---- Scenes ---- */

/* The JSON Schema of scene files. The library owns the text. */
raylane_status raylane_scene_schema(const char** json);

/* A scene never changes, so any number of threads may use it at once. */
typedef struct raylane_scene raylane_scene;

/* `textures` and `folder`, which paths in the text are relative to, may be NULL. */
raylane_status raylane_scene_load(const char* file, const raylane_textures* textures,
                                  raylane_scene** result);
raylane_status raylane_scene_parse(const char* json, const char* folder,
                                   const raylane_textures* textures, raylane_scene** result);
void raylane_scene_free(raylane_scene* scene);

/* Each of these makes a new scene, which shares the textures and acceleration that still hold.
   The two scenes may be freed in either order. */

/* `changes` is a JSON object whose keys are JSON pointers: {"/camera/fov": 30}. */
raylane_status raylane_scene_with(const raylane_scene* scene, const char* changes,
                                  raylane_scene** result);
/* Puts one number, or a list of any other count, at a JSON pointer. */
raylane_status raylane_scene_with_numbers(const raylane_scene* scene, const char* pointer,
                                          const double* numbers, size_t count,
                                          raylane_scene** result);
/* `values` is a JSON object of declared parameters: {"radius": 2}. */
raylane_status raylane_scene_with_parameters(const raylane_scene* scene, const char* values,
                                             raylane_scene** result);
raylane_status raylane_scene_with_textures(const raylane_scene* scene,
                                           const raylane_textures* textures,
                                           raylane_scene** result);
raylane_status raylane_scene_at(const raylane_scene* scene, double seconds, raylane_scene** result);

typedef struct raylane_scene_info {
  int width, height, samples, frames;
  double fps, time;
  /* The camera in OpenCV's convention, as lists of rows. */
  double intrinsics[3][3], camera_to_world[4][4];
} raylane_scene_info;

raylane_status raylane_scene_get_info(const raylane_scene* scene, raylane_scene_info* info);

/* Builds the acceleration now, which the first render would otherwise do. */
raylane_status raylane_scene_prepare(const raylane_scene* scene, int threads);

/* ---- Rendering. Options may be NULL. ---- */

typedef struct raylane_region {
  int x, y, width, height;
} raylane_region;

typedef struct raylane_render_options {
  const raylane_region* crop;
  int threads;      /* 0: all that the process may use */
  const char* simd; /* "auto" (the default), "scalar", "avx2", ... */
  /* Called with the finished share, by one thread at a time. Returning 0 cancels. */
  int (*progress)(double share, void* user);
  void* user; /* for both callbacks */

  /* For long renders. Times are in seconds. */
  double time_limit;      /* takes fewer samples where all would take longer; 0: none */
  int* samples;           /* if not NULL, receives the samples a pixel that were taken */
  const char* checkpoint; /* files that are written now and then, and removed on success */
  const char* preview;
  double checkpoint_interval, preview_interval; /* 60 and 10 by default */
  int resume; /* continue from the checkpoint, if it is of this render */
  void (*notify)(const char* message, void* user); /* hears of checkpoints and of limits met */
} raylane_render_options;

/* Each buffer has the size of the crop, or else of the image. */
raylane_status raylane_render(const raylane_scene* scene, const raylane_buffer* buffers,
                              size_t count, const raylane_render_options* options);
/* Writes .png, .jpg, .hdr or .exr. With a count of 0 the file holds the colour. */
raylane_status raylane_render_file(const raylane_scene* scene, const char* file,
                                   const char* const* layers, size_t count,
                                   const raylane_render_options* options);

/* ---- Queries. Vectors are packed x, y, z. Options may be NULL. ---- */

typedef struct raylane_rays {
  size_t count;
  const float* origins;
  const float* directions; /* of any length */
  const float* t_min;      /* one for each ray, or NULL for 0 */
  const float* t_max;      /* one for each ray, or NULL for infinity */
} raylane_rays;

/* Each may be NULL. */
typedef struct raylane_hits {
  float* distance; /* infinity on a miss */
  float* normal;
  uint32_t* id;
} raylane_hits;

typedef struct raylane_query_options {
  int threads;
  const char* simd;
} raylane_query_options;

raylane_status raylane_intersect(const raylane_scene* scene, const raylane_rays* rays,
                                 const raylane_hits* hits, const raylane_query_options* options);
raylane_status raylane_occluded(const raylane_scene* scene, const raylane_rays* rays,
                                uint8_t* blocked, const raylane_query_options* options);
/* The field at each point. `gradients` may be NULL. */
raylane_status raylane_distance(const raylane_scene* scene, size_t count, const float* points,
                                float* distances, float* gradients,
                                const raylane_query_options* options);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using) */

#endif
