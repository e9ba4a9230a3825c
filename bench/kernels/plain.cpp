// The same work as lanes.cpp, as anyone would write it for one point at a time.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/kernels/batch.h"

namespace raylane::bench {
namespace {

float norm(float x, float y, float z = 0) { return std::sqrt(x * x + y * y + z * z); }
float positive(float x) { return std::max(x, 0.0F); }

float plane(const Batch& batch, Vec3f p, Vec3f d) {
  const Vec3f& n = batch.plane.normal;
  const float height = n.x * p.x + n.y * p.y + n.z * p.z + batch.plane.offset;
  return positive(-height / (n.x * d.x + n.y * d.y + n.z * d.z));
}

float sphere(const Batch& batch, Vec3f p) { return norm(p.x, p.y, p.z) - batch.sphere.radius; }

float box(const Batch& batch, Vec3f p) {
  const float x = std::abs(p.x) - batch.box.half_size.x;
  const float y = std::abs(p.y) - batch.box.half_size.y;
  const float z = std::abs(p.z) - batch.box.half_size.z;
  return norm(positive(x), positive(y), positive(z)) + std::min(std::max({x, y, z}), 0.0F) -
         batch.box.rounding;
}

float cylinder(const Batch& batch, Vec3f p) {
  const float out = norm(p.x, p.z) - batch.cylinder.radius;
  const float up = std::abs(p.y) - batch.cylinder.half_height;
  return norm(positive(out), positive(up)) + std::min(std::max(out, up), 0.0F);
}

float torus(const Batch& batch, Vec3f p) {
  return norm(norm(p.x, p.z) - batch.torus.major_radius, p.y) - batch.torus.minor_radius;
}

float capsule(const Batch& batch, Vec3f p) {
  const float reach = batch.capsule.half_length;
  return norm(p.x, p.y - std::clamp(p.y, -reach, reach), p.z) - batch.capsule.radius;
}

/// Sphere tracing within the torus's box.
float march(const Batch& batch, Vec3f /*p*/, Vec3f d) {
  const Vec3f eye = convert<float>(batch.view.eye);
  float t = 0;
  float end = kInfinity;
  for (int axis = 0; axis < 3; ++axis) {
    const float half = batch.torus.minor_radius + (axis == 1 ? 0 : batch.torus.major_radius);
    const float a = (-half - eye[axis]) / d[axis];
    const float b = (half - eye[axis]) / d[axis];
    t = std::max(t, std::min(a, b));
    end = std::min(end, std::max(a, b));
  }
  while (t < end) {
    const float distance = torus(batch, eye + d * t);
    if (distance < batch.view.spread * t) return t;
    t += distance;
  }
  return 0;
}

float bilinear(const Batch& batch, float u, float v) {
  const int side = batch.texture_side;  // a power of two
  const float x = u * static_cast<float>(side) - 0.5F;
  const float y = v * static_cast<float>(side) - 0.5F;
  const float across = x - std::floor(x);
  const float up = y - std::floor(y);
  const auto texel = [&](int right, int above) {
    const int column = (static_cast<int>(std::floor(x)) + right) & (side - 1);
    const int row = (static_cast<int>(std::floor(y)) + above) & (side - 1);
    return batch.texels[row * side + column];
  };
  const Vec3f color = (texel(0, 0) * (1 - across) + texel(1, 0) * across) * (1 - up) +
                      (texel(0, 1) * (1 - across) + texel(1, 1) * across) * up;
  return color.x + color.y + color.z;
}

float triplanar(const Batch& batch, Vec3f p, Vec3f n) {
  const Vec3f w{std::abs(n.x), std::abs(n.y), std::abs(n.z)};
  return (w.x * bilinear(batch, p.z, p.y) + w.y * bilinear(batch, p.x, p.z) +
          w.z * bilinear(batch, p.x, p.y)) /
         (w.x + w.y + w.z);
}

float angle(const Batch& /*batch*/, Vec3f p) { return std::atan2(p.z, p.x); }

float polar(const Batch& batch, Vec3f p) {
  return bilinear(batch, angle(batch, p) * (0.5F * std::numbers::inv_pi_v<float>)+0.5F, p.y);
}

template <auto kFunction> [[gnu::flatten]] void each(const Batch& batch, Column& results) {
  const Vec3<Column>& points = batch.points;
  const Vec3<Column>& directions = batch.directions;
  for (int i = 0; i < kBatchSize; ++i) {
    const Vec3f p{points.x[i], points.y[i], points.z[i]};
    if constexpr (std::invocable<decltype(kFunction), const Batch&, Vec3f>) {
      results[i] = kFunction(batch, p);
    } else {
      results[i] = kFunction(batch, p, {directions.x[i], directions.y[i], directions.z[i]});
    }
  }
}

}  // namespace

const KernelSet kPlainKernels{each<plane>, each<sphere>,  each<box>,   each<cylinder>,
                              each<torus>, each<capsule>, each<march>, each<triplanar>,
                              each<polar>, each<angle>};

}  // namespace raylane::bench
