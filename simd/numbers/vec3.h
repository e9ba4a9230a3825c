// Vectors and affine maps over any number type.
#pragma once

#include "simd/numbers/scalar.h"

HWY_BEFORE_NAMESPACE();
namespace raylane {

template <class T> struct Vec3 {
  T x, y, z;

  HWY_INLINE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  HWY_INLINE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T, class U> HWY_INLINE Vec3<T> convert(const Vec3<U>& a) {
  return {static_cast<T>(a.x), static_cast<T>(a.y), static_cast<T>(a.z)};
}

template <class T, class U> HWY_INLINE Vec3<T> operator+(const Vec3<T>& a, const Vec3<U>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T, class U> HWY_INLINE Vec3<T> operator-(const Vec3<T>& a, const Vec3<U>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T, class U> HWY_INLINE Vec3<T> operator*(const Vec3<T>& a, const Vec3<U>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class T, class U> HWY_INLINE Vec3<T> operator*(const Vec3<T>& a, const U& factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
template <class T> HWY_INLINE Vec3<T> operator-(const Vec3<T>& a) { return {-a.x, -a.y, -a.z}; }

template <class T> HWY_INLINE Vec3<T> abs(const Vec3<T>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}
template <class T> HWY_INLINE Vec3<T> min(const Vec3<T>& a, const Vec3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T> HWY_INLINE Vec3<T> max(const Vec3<T>& a, const Vec3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class T> HWY_INLINE Vec3<T> max(const Vec3<T>& a, float b) {
  return {max(a.x, b), max(a.y, b), max(a.z, b)};
}
template <class T> HWY_INLINE T largest(const Vec3<T>& a) { return max(a.x, max(a.y, a.z)); }
template <class T> HWY_INLINE T smallest(const Vec3<T>& a) { return min(a.x, min(a.y, a.z)); }
template <class T> HWY_INLINE T length(const Vec3<T>& a) { return hypot(a.x, a.y, a.z); }
template <class T> HWY_INLINE Vec3<T> normalize(const Vec3<T>& a) { return a * (1.0F / length(a)); }

template <class T, class U> HWY_INLINE T dot(const Vec3<T>& a, const Vec3<U>& b) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

/// a·b + c.
template <class T, class U, class V>
HWY_INLINE T dot_add(const Vec3<T>& a, const Vec3<U>& b, const V& c) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, mul_add(a.z, b.z, c)));
}

/// a·factor + b.
template <class T, class U>
HWY_INLINE Vec3<T> mul_add(const Vec3<T>& a, const U& factor, const Vec3<T>& b) {
  return {mul_add(a.x, factor, b.x), mul_add(a.y, factor, b.y), mul_add(a.z, factor, b.z)};
}

/// A 3×3 matrix, as its rows.
struct Matrix {
  Vec3f x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& v) const {
    return {dot(v, x), dot(v, y), dot(v, z)};
  }
};

HWY_INLINE Matrix transposed(const Matrix& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

HWY_INLINE Matrix operator*(const Matrix& a, const Matrix& b) {
  const Matrix columns = transposed(b);
  return {columns(a.x), columns(a.y), columns(a.z)};
}

struct Affine {
  Matrix linear;
  Vec3f shift{};

  template <class T> HWY_INLINE Vec3<T> operator()(const Vec3<T>& p) const {
    return {dot_add(p, linear.x, shift.x), dot_add(p, linear.y, shift.y),
            dot_add(p, linear.z, shift.z)};
  }
};

/// The map that applies b, then a.
HWY_INLINE Affine operator*(const Affine& a, const Affine& b) {
  return {a.linear * b.linear, a(b.shift)};
}

struct Bounds {
  Vec3f low, high;
};

/// What is known of a field before it is evaluated.
struct Outline {
  /// The field is at least the signed distance to this box around the origin.
  Vec3f half_size{kInfinity, kInfinity, kInfinity};
  float steepness = 1;  ///< its Lipschitz bound
  float lowest = -kInfinity, highest = kInfinity;
};

}  // namespace raylane
HWY_AFTER_NAMESPACE();
