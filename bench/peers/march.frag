// What a shader's author would write around a distance function: one march from its box for the
// camera, four values for the normal, and one march for the shadow. The benchmark puts the function
// and the scene's constants before this.

/// The distance along the ray to the surface, or -1. `behind` is the way that led to the origin.
float peerMarch(vec3 origin, vec3 direction, float behind) {
  vec3 toLow = (PEER_LOW - origin) / direction, toHigh = (PEER_HIGH - origin) / direction;
  vec3 near = min(toLow, toHigh), far = max(toLow, toHigh);
  float t = max(max(near.x, near.y), max(near.z, 0.0)), end = min(far.x, min(far.y, far.z));
  for (int i = 0; i < 512 && t < end; i++) {
    float d = PEER_FIELD(origin + t * direction);
    if (d < 1e-4 * (behind + t)) return t;
    t += d;
  }
  return -1.0;
}

void mainImage(out vec4 color, vec2 pixel) {
  vec3 ahead = normalize(PEER_TARGET - PEER_EYE), right = normalize(cross(ahead, vec3(0, 1, 0)));
  vec2 at = (2.0 * pixel - iResolution) / iResolution.y * tan(radians(PEER_FOV) / 2.0);
  vec3 direction = normalize(ahead + at.x * right + at.y * cross(right, ahead));
  color = vec4(PEER_SKY, 1);
  float t = peerMarch(PEER_EYE, direction, 0.0);
  if (t < 0.0) return;

  vec3 p = PEER_EYE + t * direction;
  vec2 e = vec2(1, -1) * 1e-4 * t;
  vec3 normal = normalize(e.xyy * PEER_FIELD(p + e.xyy) + e.yyx * PEER_FIELD(p + e.yyx) +
                          e.yxy * PEER_FIELD(p + e.yxy) + e.xxx * PEER_FIELD(p + e.xxx));
  float facing = dot(normal, normalize(-PEER_LIGHT));
  if (facing > 0.0 && peerMarch(p + 4e-4 * t * normal, normalize(-PEER_LIGHT), t) < 0.0)
    color.rgb += facing * PEER_SUN;
  color.rgb *= 0.8;
}
