// A bolt: a few exact distances, and a thread that is only nearly one.

float hexagon(vec2 p, float apothem) {
  p = abs(p);
  return max(p.x, dot(p, vec2(0.5, 0.8660254))) - apothem;
}

float extrude(float profile, float y, float halfHeight) {
  vec2 d = vec2(profile, abs(y) - halfHeight);
  return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0);
}

float map(vec3 p) {
  float head = extrude(hexagon(p.xz, 0.55), p.y - 0.7, 0.17) - 0.04;
  head = max(head, -extrude(hexagon(p.xz, 0.25), p.y - 0.9, 0.2));
  float turns = p.y * 7.0 + atan(p.z, p.x) / 6.2831853;
  float thread = abs(fract(turns) - 0.5) * 0.11;
  float shank = extrude(length(p.xz) - 0.28 - thread, p.y + 0.15, 0.75) * 0.8;
  return min(head, shank);
}
