// Value noise in the plane, from 0 to 1.

float hash(vec2 cell) { return fract(sin(dot(cell, vec2(41.37, 17.91))) * 9137.71); }

float valueNoise(vec2 p) {
  vec2 cell = floor(p), t = fract(p);
  t = t * t * (3.0 - 2.0 * t);
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x),
             mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), t.x), t.y);
}
