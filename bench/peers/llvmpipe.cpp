// Draws the shader in SHADER_FILE with Mesa's llvmpipe, through EGL and with no display.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "peer.h"

namespace {

void attach(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (compiled == 0) throw std::runtime_error(log.data());
  glAttachShader(program, shader);
}

GLuint bind_new_texture(int width, int height, const float* texels) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, height, 0, GL_RGB, GL_FLOAT, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  return texture;
}

void draw_rows(int bottom, int rows) {
  glScissor(0, bottom, WIDTH, rows);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace

void prepare(const std::vector<float>& texels, int threads) {
  setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("EGL_PLATFORM", "surfaceless", 1);
  EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, version.data());
  if (context == EGL_NO_CONTEXT) throw std::runtime_error("Mesa gave no OpenGL 3.3 context");
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);

  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER,
         "#version 330\n"
         "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1,"
         "                                 0, 1); }");
  std::ostringstream shader;
  shader << std::ifstream(SHADER_FILE).rdbuf();
  attach(program, GL_FRAGMENT_SHADER, shader.str());
  glLinkProgram(program);
  glUseProgram(program);

  GLuint framebuffer = 0;
  GLuint vertices = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const std::vector<float> undrawn(size_t{3} * WIDTH * HEIGHT, NAN);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                       bind_new_texture(WIDTH, HEIGHT, undrawn.data()), 0);
  bind_new_texture(TEXTURE_WIDTH, TEXTURE_HEIGHT, texels.data());
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  glViewport(0, 0, WIDTH, HEIGHT);
  glEnable(GL_SCISSOR_TEST);
  draw({0});  // the first draw compiles the shader
}

void draw(const std::vector<int>& bands) {
  if (bands.size() * kBandRows >= HEIGHT) {
    draw_rows(0, HEIGHT);
  } else {
    for (const int bottom : bands) draw_rows(bottom, kBandRows);
  }
  glFinish();
}

std::vector<float> pixels() {
  constexpr size_t kPlane = size_t{WIDTH} * HEIGHT;
  std::vector<float> planes(3 * kPlane);
  for (int channel = 0; channel < 3; ++channel)
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RED + channel, GL_FLOAT, &planes[channel * kPlane]);
  return planes;
}
