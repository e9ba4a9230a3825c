// A seed with the parts of the language that the example scenes lack.
struct Part { vec3 center; float sizes[2]; int kind; };
const Part parts[2] = Part[](Part(vec3(0.5), float[](0.3, 0.4), 0), Part(vec3(-0.5), float[](0.5, 0.2), 2));
float total = 0.0;

bool fold(inout vec3 q, out float whole) {
  q.x = modf(q.x, whole);
  return q.y > 0.0 && q.z < 1.0 || whole == 2.0;
}

float shape(vec3 p, Part part) {
  switch (part.kind) {
    case 0: return length(p - part.center) - part.sizes[int(p.y)];
    case 1: total += 1.0;
    case 2: if (p.x > 1.0) break; return p[part.kind] + part.sizes[1];
    default: p = p.zxy;
  }
  return distance(p, part.center) - 0.5;
}

float map(vec3 p) {
  mat3 turn = inverse(mat3(1.0) + outerProduct(p, vec3(0.1)));
  uint hash = floatBitsToUint(p.x) * 747796405u >> 9;
  float d = 9.0, whole, seen[3];
  int i = 0;
  do {
    if (!fold(p, whole)) continue;
    seen[i % 3] = shape(turn * p, parts[i & 1]);
    for (int j = i; j < 4; ++j) { if (seen[j] < -1.0) return d; d = min(d, seen[j]); }
  } while (++i < int(p.z) + 2 && i < 5);
  return mix(d, total, float(hash % 7u) / 1e4) + texture(iChannel0, p.xy).x;
}
