// Enough GLSL for an exported shader, in the language that ISPC and C++ share.
#ifdef ISPC
#define FOR_PIXELS foreach_tiled (y = bottom ... top, x = left ... right)
#define EXPORT export
#define FUNCTION static inline
#define roundEven round
// Structs would be assigned through memory, with masked stores.
typedef float<2> vec2;
typedef float<3> vec3;
#else
#include <algorithm>
#include <cmath>
using std::abs, std::atan2, std::clamp, std::cos, std::floor, std::max, std::min, std::pow;
using std::sin, std::sqrt;
#define uniform
#define FOR_PIXELS for (int y = bottom; y < top; ++y) for (int x = left; x < right; ++x)
#define EXPORT extern "C"
#define FUNCTION [[gnu::always_inline]] static inline
#define roundEven std::nearbyint
struct vec2 { float x, y; };
struct vec3 { float x, y, z; };
inline vec3 operator+(vec3 a, vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline vec3 operator-(vec3 a, vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline vec3 operator*(vec3 a, vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline vec3 operator/(vec3 a, vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
inline vec3 operator*(vec3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
#endif

struct vec4 { vec3 rgb; };

FUNCTION vec2 make_vec2(float x, float y) { vec2 v = {x, y}; return v; }
FUNCTION vec3 make_vec3(float x, float y, float z) { vec3 v = {x, y, z}; return v; }
#define vec2(x, y) make_vec2(x, y)
#define vec3(x, y, z) make_vec3(x, y, z)
#define float(x) ((float)(x))
#define atan atan2

FUNCTION vec3 min(vec3 a, vec3 b) { return vec3(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)); }
FUNCTION vec3 max(vec3 a, vec3 b) { return vec3(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)); }
FUNCTION vec3 abs(vec3 a) { return vec3(abs(a.x), abs(a.y), abs(a.z)); }
FUNCTION float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FUNCTION float length(vec2 a) { return sqrt(a.x * a.x + a.y * a.y); }
FUNCTION float length(vec3 a) { return sqrt(dot(a, a)); }
FUNCTION float mix(float a, float b, float share) { return a + (b - a) * share; }

// Ten bits a channel, so that a texel takes one gather. Both sides are powers of two.
uniform int packed_texels[TEXTURE_WIDTH * TEXTURE_HEIGHT];

FUNCTION vec3 texel(int index) {
  int bits = packed_texels[index];
  return vec3(float(bits & 1023), float(bits >> 10 & 1023), float(bits >> 20));
}

#define textureLod(channel, uv, level) filtered(uv)
FUNCTION vec4 filtered(vec2 uv) {
  float x = (uv.x - floor(uv.x)) * TEXTURE_WIDTH + (TEXTURE_WIDTH - 0.5);
  float y = (uv.y - floor(uv.y)) * TEXTURE_HEIGHT + (TEXTURE_HEIGHT - 0.5);
  int column = (int)x, row = (int)y;
  float across = x - column, up = (y - row) * (1.0 / 1023);
  float down = 1.0 / 1023 - up;
  int left = column & (TEXTURE_WIDTH - 1), right = (column + 1) & (TEXTURE_WIDTH - 1);
  int below = (row & (TEXTURE_HEIGHT - 1)) * TEXTURE_WIDTH;
  int above = ((row + 1) & (TEXTURE_HEIGHT - 1)) * TEXTURE_WIDTH;
  vec4 color = {texel(below + left) * (down - down * across) + texel(below + right) * (down * across) +
                texel(above + left) * (up - up * across) + texel(above + right) * (up * across)};
  return color;
}

#define LINEAR_IO
struct Size { float x, y; };
static const uniform Size iResolution = {WIDTH, HEIGHT};
#include "scene.inc"

#ifndef SAMPLES
EXPORT void draw_block(uniform int left, uniform int right, uniform int bottom, uniform int top,
                       uniform float planes[]) {
  FOR_PIXELS {
    vec3 color = pixel_color(vec2(x + 0.5, y + 0.5));
    int at = y * WIDTH + x;
    planes[at] = color.x;
    planes[at + WIDTH * HEIGHT] = color.y;
    planes[at + 2 * WIDTH * HEIGHT] = color.z;
  }
}
#endif
