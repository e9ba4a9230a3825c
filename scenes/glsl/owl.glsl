// An owl on a branch. It turns its head with iTime.

const float PLUMAGE = 0.0, DOWN = 1.0, HORN = 2.0, PUPIL = 3.0, BARK = 4.0, LEAF = 5.0;

mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

float blend(float a, float b, float width) {
  float share = clamp(0.5 + 0.5 * (b - a) / width, 0.0, 1.0);
  return mix(b, a, share) - width * share * (1.0 - share);
}

float carve(float body, float tool, float width) { return -blend(-body, tool, width); }

float egg(vec3 p, vec3 radii) {
  return (length(p / radii) - 1.0) * min(radii.x, min(radii.y, radii.z));
}

float limb(vec3 p, vec3 from, vec3 to, float thick, float thin) {
  vec3 axis = to - from;
  p -= from;
  float along = clamp(dot(p, axis) / dot(axis, axis), 0.0, 1.0);
  return length(p - axis * along) - mix(thick, thin, along);
}

void add(inout vec2 nearest, float d, float material) {
  if (d < nearest.x) nearest = vec2(d, material);
}

vec2 head(vec3 p) {
  p.xz *= turn(0.25 + 0.6 * sin(iTime));
  p.xy *= turn(0.12);
  p.x = abs(p.x);
  float skull = egg(p, vec3(0.46, 0.36, 0.38));
  skull = blend(skull, limb(p, vec3(0.24, 0.22, 0.02), vec3(0.44, 0.5, -0.02), 0.1, 0.01), 0.08);
  skull = blend(skull, limb(p, vec3(0.02, 0.1, 0.35), vec3(0.34, 0.26, 0.22), 0.03, 0.05), 0.05);
  vec3 eye = p - vec3(0.18, 0.02, 0.27);
  float dish = length(eye - vec3(0.05, 0.0, 0.2)) - 0.23;
  vec2 nearest = vec2(carve(skull, dish, 0.04), dish < 0.015 ? DOWN : PLUMAGE);
  add(nearest, length(eye + vec3(0.0, 0.0, 0.04)) - 0.115, HORN);
  add(nearest, length(eye - vec3(0.005, 0.0, 0.015)) - 0.072, PUPIL);
  float beak = limb(p, vec3(0.0, -0.03, 0.34), vec3(0.0, -0.08, 0.43), 0.055, 0.035);
  add(nearest, blend(beak, limb(p, vec3(0.0, -0.08, 0.43), vec3(0.0, -0.18, 0.42), 0.03, 0.005), 0.02), HORN);
  return nearest;
}

float wing(vec3 p) {
  p -= vec3(0.4, 0.1, -0.02);
  p.xy *= turn(0.16);
  float d = egg(p + vec3(0.0, 0.1, 0.0), vec3(0.13, 0.33, 0.27));
  for (int i = 0; i < 5; i++) {
    float f = float(i);
    vec3 root = vec3(0.06 - 0.008 * f * (f - 3.0) - 0.02, -0.15, 0.15 - 0.08 * f);
    d = blend(d, limb(p, root, root - vec3(0.08, 0.3 + 0.05 * f, 0.06 + 0.02 * f), 0.07, 0.025), 0.02);
  }
  return d;
}

vec2 body(vec3 p) {
  p.x = abs(p.x);
  float trunk = egg(p + vec3(0.0, 0.1, 0.0), vec3(0.46, 0.56, 0.42));
  for (int i = 0; i < 3; i++) {
    float spread = 0.07 * float(i);
    trunk = blend(trunk, limb(p, vec3(spread, -0.4, -0.25), vec3(1.7 * spread, -0.85, -0.48), 0.07, 0.04), 0.03);
  }
  trunk = blend(trunk, limb(p, vec3(0.19, -0.45, 0.1), vec3(0.17, -0.63, 0.1), 0.12, 0.05), 0.06);
  vec2 nearest = vec2(blend(trunk, wing(p), 0.025), PLUMAGE);
  float breast = egg(p - vec3(0.0, -0.13, 0.13), vec3(0.34, 0.42, 0.33));
  add(nearest, breast - 0.006 * sin(42.0 * p.y + 2.5 * cos(30.0 * p.x)), DOWN);
  for (int i = -1; i <= 1; i++) {
    vec3 knuckle = vec3(0.17 + 0.06 * float(i), -0.68, 0.21);
    add(nearest, limb(p, vec3(0.17, -0.65, 0.1), knuckle, 0.035, 0.028), HORN);
    add(nearest, limb(p, knuckle, knuckle + vec3(0.0, -0.1, 0.025), 0.026, 0.008), HORN);
  }
  return nearest;
}

vec2 branch(vec3 p) {
  p -= vec3(0.0, -0.79, 0.1);
  p.y -= 0.06 * p.x * p.x;
  float wood = limb(p, vec3(-1.1, 0.0, 0.0), vec3(1.15, 0.0, 0.0), 0.13, 0.075);
  wood = blend(wood, limb(p, vec3(0.65, 0.0, 0.0), vec3(0.98, 0.42, -0.1), 0.05, 0.02), 0.05);
  vec2 nearest = vec2(wood + 0.005 * sin(60.0 * p.y + 3.0 * sin(7.0 * p.x)), BARK);
  for (int i = 0; i < 3; i++) {
    vec3 q = p - vec3(0.98, 0.42, -0.1);
    q.xy *= turn(0.9 - 1.1 * float(i));
    q.z += 2.0 * q.x * q.x;
    add(nearest, egg(q - vec3(0.0, 0.16, 0.0), vec3(0.075, 0.17, 0.025)), LEAF);
  }
  return nearest;
}

vec2 map(vec3 p) {
  vec2 above = head(p - vec3(0.0, 0.55, 0.04)), below = body(p), perch = branch(p);
  vec2 nearest = vec2(blend(above.x, below.x, 0.05), above.x < below.x ? above.y : below.y);
  add(nearest, perch.x, perch.y);
  return nearest;
}

float owl(vec3 p) { return map(p).x; }
