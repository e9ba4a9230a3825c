// A path tracer for matte things under an even sky and a sun, on the functions of an exported
// shader. A gang starts with the samples of one pixel, and the paths that go on are packed anew for
// each bounce.
#include "shader.inc"

#define QUEUE_PIXELS 64
#define QUEUE_PATHS (QUEUE_PIXELS * SAMPLES + programCount)

struct Path {
  vec3 origin, direction, throughput;
  float travelled;
  int sample;  // counted within the queue's pixels
};

struct Queue {
  float origin[3][QUEUE_PATHS], direction[3][QUEUE_PATHS], throughput[3][QUEUE_PATHS];
  float travelled[QUEUE_PATHS];
  int sample[QUEUE_PATHS];
  int count;
};

#define VECTOR_AT(columns, i) vec3(columns[0][i], columns[1][i], columns[2][i])
#define APPEND(column, value) packed_store_active((uniform int* uniform)&column[queue.count], intbits(value))
#define APPEND_VECTOR(columns, v) APPEND(columns[0], v.x); APPEND(columns[1], v.y); APPEND(columns[2], v.z)

static inline void push(uniform Queue& queue, const Path& path) {
  APPEND_VECTOR(queue.origin, path.origin);
  APPEND_VECTOR(queue.direction, path.direction);
  APPEND_VECTOR(queue.throughput, path.throughput);
  APPEND(queue.travelled, path.travelled);
  queue.count += packed_store_active(&queue.sample[queue.count], path.sample);
}

static inline unsigned int stir(unsigned int x) {
  x = (x ^ x >> 16) * 0x21f0aaad;
  x = (x ^ x >> 15) * 0x735a2d97;
  return x ^ x >> 15;
}

static inline vec2 two_fractions(unsigned int bits) {
  return vec2((int)(bits & 0xffff) * (1.0 / 65536), (int)(bits >> 16) * (1.0 / 65536));
}

// A unit normal plus a point of the unit sphere is distributed by the cosine.
static inline vec3 cosine_direction(vec3 n, vec2 roll) {
  float z = 1 - 2 * roll.x;
  float radius = sqrt(1.0 - z * z);
  float sine, cosine;
  sincos(roll.y * 6.2831853, &sine, &cosine);
  return unit(n + vec3(radius * cosine, radius * sine, z) * 0.9999);
}

static noinline bool blocked(vec3 origin, vec3 direction, float tolerance) {
  vec2 nearest = vec2(FAR, -1.0);
#define STOP_AT(i) nearest = hit##i(origin, direction, tolerance, nearest); if (nearest.y >= 0) nearest.x = -1;
  FOR_THINGS(STOP_AT)
  return nearest.y >= 0;
}

static noinline vec3 surface(float thing, vec3 p, float tolerance, vec3& albedo) {
  vec3 n = vec3(0.0, 0.0, 0.0);
#define DESCRIBE(i) if (thing == i) { n = normal##i(p, tolerance); albedo = albedo##i(p, n); }
  FOR_THINGS(DESCRIBE)
  return n;
}

// Follows a path to its next surface. Returns the light that it finds, and queues what goes on.
static inline vec3 advance(Path path, uniform int depth, uniform unsigned int seed, uniform Queue& next) {
  vec2 hit = trace(path.origin, path.direction, SPREAD * path.travelled);
  vec3 light = path.throughput * SKY;
  if (hit.y >= 0) {
    path.travelled += hit.x;
    float tolerance = SPREAD * path.travelled;
    vec3 p = path.origin + path.direction * hit.x, albedo;
    vec3 n = surface(hit.y, p, tolerance, albedo);
    path.origin = p + n * (4 * tolerance);
    path.throughput = path.throughput * albedo;
    float cosine = max(dot(n, TOWARD_SUN), 0.0);
    if (cosine > 0) {
      if (blocked(path.origin, TOWARD_SUN, tolerance)) cosine = 0;
    }
    light = path.throughput * SUN * cosine;

    unsigned int bits = stir((seed + path.sample) * 8 + depth + 1);
    path.direction = cosine_direction(n, two_fractions(bits));
    // The same Russian roulette as raylane's.
    float largest = max(max(path.throughput.x, path.throughput.y), path.throughput.z);
    float survival = depth < 2 ? 1.0 : min(4 * largest, 1.0);
    path.throughput = path.throughput * (1 / survival);
    vec2 fate = two_fractions(stir(bits));
    if (fate.x < survival) push(next, path);
  }
  return light;
}

static void draw_run(uniform int left, uniform int count, uniform int y, uniform float planes[]) {
  uniform Queue queues[2];
  uniform float sums[3][QUEUE_PATHS];
  uniform unsigned int seed = (y * WIDTH + left) * SAMPLES;
  queues[0].count = 0;
  foreach (i = 0 ... count * SAMPLES) {
    vec2 offset = two_fractions(stir((seed + i) * 8));
    Path path = {EYE, camera_ray(vec2(left + i / SAMPLES + offset.x, y + offset.y)), vec3(1.0, 1.0, 1.0), 0, i};
    vec3 light = advance(path, 0, seed, queues[0]);
    for (uniform int c = 0; c < 3; ++c) sums[c][i] = light[c];
  }
  for (uniform int depth = 1; depth <= BOUNCES; ++depth) {
    uniform Queue& queue = queues[(depth - 1) % 2];
    queues[depth % 2].count = 0;
    foreach (i = 0 ... queue.count) {
      Path path = {VECTOR_AT(queue.origin, i), VECTOR_AT(queue.direction, i),
                   VECTOR_AT(queue.throughput, i), queue.travelled[i], queue.sample[i]};
      vec3 light = path.throughput * SKY;
      if (depth < BOUNCES) light = advance(path, depth, seed, queues[depth % 2]);
      else if (blocked(path.origin, path.direction, SPREAD * path.travelled)) light = 0;
      for (uniform int c = 0; c < 3; ++c) sums[c][path.sample] += light[c];
    }
  }
  for (uniform int x = 0; x < count; ++x) {
    for (uniform int c = 0; c < 3; ++c) {
      float sum = 0;
      foreach (i = 0 ... SAMPLES) sum += sums[c][x * SAMPLES + i];
      planes[(c * HEIGHT + y) * WIDTH + left + x] = reduce_add(sum) / SAMPLES;
    }
  }
}

export void draw_block(uniform int left, uniform int right, uniform int bottom, uniform int top,
                       uniform float planes[]) {
  for (uniform int y = bottom; y < top; ++y) {
    for (uniform int x = left; x < right; x += QUEUE_PIXELS)
      draw_run(x, min(right - x, QUEUE_PIXELS), y, planes);
  }
}
