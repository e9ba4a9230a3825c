// The Mandelbulb. A scene may animate `power`.
uniform float power = 8.0;

float map(vec3 p) {
  vec3 z = p;
  float radius = length(z), growth = 1.0;
  for (int i = 0; i < 6 && radius < 2.0; i++) {
    float polar = atan(length(z.xz), z.y) * power, around = atan(z.x, z.z) * power;
    float stretch = pow(radius, power - 1.0);
    growth = stretch * power * growth + 1.0;
    z = p + stretch * radius * vec3(sin(polar) * sin(around), cos(polar), sin(polar) * cos(around));
    radius = length(z);
  }
  return 0.5 * log(radius) * radius / growth;
}
