#include "tests/glsl/evaluate.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <random>

#include "core/glsl/shader.h"
#include "simd/kernels.h"

namespace raylane::test {
namespace {

bool same(float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }

bool start_llvmpipe() {
  for (const auto& [name, value] : {std::pair{"GALLIUM_DRIVER", "llvmpipe"},
                                    {"LIBGL_ALWAYS_SOFTWARE", "1"},
                                    {"EGL_PLATFORM", "surfaceless"},
                                    {"MESA_SHADER_CACHE_DISABLE", "true"}})
    setenv(name, value, 1);
  EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  const std::array core{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  return eglInitialize(display, nullptr, nullptr) != 0 && eglBindAPI(EGL_OPENGL_API) != 0 &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        eglCreateContext(display, nullptr, EGL_NO_CONTEXT, core.data())) != 0 &&
         eglGetCurrentContext() != EGL_NO_CONTEXT;
}

}  // namespace

std::vector<float> values_of(const std::string& source, const std::vector<Vec3f>& points) {
  const auto field = glsl::specialize({"test.glsl", source, "", {}}, {}).field;
  std::vector<float> best;
  for (const Kernels* kernels : supported_kernels()) {
    std::vector<float> values(points.size());
    kernels->run_glsl(field->distance, points, values.data());
    if (best.empty()) best = values;
    size_t off = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      const bool near = !kernels->fused_multiply_add &&
                        std::abs(values[i] - best[i]) < 1e-2F * (1 + std::abs(best[i]));
      off += same(values[i], best[i]) || near ? 0 : 1;
    }
    INFO(kernels->name);
    CHECK(off <= (kernels->fused_multiply_add ? 0 : points.size() / 20));

    float alone = 0;
    kernels->run_glsl(field->distance, std::span(points).last(1), &alone);
    CHECK(same(alone, values.back()));
  }
  return best;
}

std::vector<float> llvmpipe_values_of(const std::string& source, const std::vector<Vec3f>& points) {
  static const bool started = start_llvmpipe();
  REQUIRE_MESSAGE(started, "Mesa gave no OpenGL 4.5 context");
  const std::string text = "#version 450\n" + source + R"(
    layout(local_size_x = 8) in;
    layout(std430, binding = 0) buffer Numbers { float numbers[]; };
    void main() {
      uint at = 3u * gl_GlobalInvocationID.x;
      numbers[at] = map(vec3(numbers[at], numbers[at + 1u], numbers[at + 2u]));
    })";
  const char* start = text.c_str();
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &start);
  GLint linked = 0;
  std::array<char, 2048> log{};
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  REQUIRE_MESSAGE(linked != 0, std::string(log.data()));

  std::vector<Vec3f> numbers = points;
  numbers.resize((points.size() + 7) / 8 * 8);
  const auto bytes = static_cast<GLsizeiptr>(numbers.size() * sizeof(Vec3f));
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, bytes, numbers.data(), GL_DYNAMIC_READ);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glUseProgram(program);
  glDispatchCompute(numbers.size() / 8, 1, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glGetNamedBufferSubData(buffer, 0, bytes, numbers.data());
  glDeleteBuffers(1, &buffer);
  glDeleteProgram(program);

  std::vector<float> values(points.size());
  for (size_t i = 0; i < points.size(); ++i) values[i] = numbers[i].x;
  return values;
}

std::vector<Vec3f> random_points(int count, float size) {
  std::mt19937 random(7);
  const auto coordinate = [&] { return size * (static_cast<float>(random() >> 8) * 0x1p-23F - 1); };
  std::vector<Vec3f> points(count);
  for (Vec3f& point : points) point = {coordinate(), coordinate(), coordinate()};
  return points;
}

}  // namespace raylane::test
