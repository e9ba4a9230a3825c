// Endless hills around lakes. The height above the ground is no distance, and need not be.
#include "noise.glsl"

float ground(vec2 p) {
  float height = 0.0, amplitude = 1.0;
  p *= 0.45;
  for (int octave = 0; octave < 6; octave++) {
    height += amplitude * valueNoise(p);
    p = mat2(1.6, 1.2, -1.2, 1.6) * p + 3.7;
    amplitude *= 0.44;
  }
  return height - 0.62;
}

float terrain(vec3 p) { return (p.y - max(ground(p.xz), 0.0)) * 0.6; }

// The second value picks water, grass or rock.
vec2 map(vec3 p) {
  float height = ground(p.xz);
  return vec2(terrain(p), height < 0.0 ? 0.0 : height < 0.45 + 0.25 * valueNoise(p.xz * 9.0) ? 1.0 : 2.0);
}
