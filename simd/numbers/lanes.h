// One number for each lane of a SIMD register, with the operators of a plain number.
// Only correctly rounded operations are offered, so all targets with FMA give the same bits.
#pragma once

#include <array>
#include <cstdint>

#include "simd/numbers/vec3.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(FloatTag{}));

// The overloads below would otherwise hide those for floats and vectors.
using raylane::abs, raylane::min, raylane::max, raylane::mul_add;
using raylane::operator+, raylane::operator-, raylane::operator*;

struct Mask {
  hn::Mask<FloatTag> raw;
};

struct Float {
  hn::Vec<FloatTag> raw;

  Float() = default;
  HWY_INLINE Float(hn::Vec<FloatTag> vector) : raw(vector) {}
  HWY_INLINE Float(float value) : raw(hn::Set(FloatTag{}, value)) {}
};

struct Int {
  hn::Vec<IntTag> raw;

  Int() = default;
  HWY_INLINE Int(hn::Vec<IntTag> vector) : raw(vector) {}
  HWY_INLINE Int(int32_t value) : raw(hn::Set(IntTag{}, value)) {}
};

using Float3 = Vec3<Float>;

/// For a type that is made of Floats alone.
template <class T> constexpr int kFloatsIn = sizeof(T) / (kLanes * sizeof(float));

HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
HWY_INLINE Mask but_not(Mask a, Mask b) { return {hn::AndNot(b.raw, a.raw)}; }
HWY_INLINE Mask first_lanes(int count) { return {hn::FirstN(FloatTag{}, count)}; }
HWY_INLINE bool any(Mask a) { return !hn::AllFalse(FloatTag{}, a.raw); }
HWY_INLINE bool all(Mask a) { return hn::AllTrue(FloatTag{}, a.raw); }
HWY_INLINE int count_true(Mask a) { return static_cast<int>(hn::CountTrue(FloatTag{}, a.raw)); }
/// Bit i is lane i.
HWY_INLINE uint16_t to_bits(Mask a) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(FloatTag{}, a.raw, bytes.data());
  return static_cast<uint16_t>(bytes[0] | bytes[1] << 8);
}

HWY_INLINE Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Float operator-(Float a) { return hn::Neg(a.raw); }
HWY_INLINE Mask operator<(Float a, Float b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator<=(Float a, Float b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Float a, Float b) { return b < a; }
HWY_INLINE Mask operator>=(Float a, Float b) { return b <= a; }
HWY_INLINE Mask equal(Float a, Float b) { return {hn::Eq(a.raw, b.raw)}; }

/// Targets disagree on the minimum and maximum of a NaN: let none reach a lane that matters.
HWY_INLINE Float min(Float a, Float b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Float max(Float a, Float b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Float abs(Float a) { return hn::Abs(a.raw); }
HWY_INLINE Float sqrt(Float a) { return hn::Sqrt(a.raw); }
HWY_INLINE Float floor(Float a) { return hn::Floor(a.raw); }
HWY_INLINE Float round(Float a) { return hn::Round(a.raw); }
HWY_INLINE Float mul_add(Float a, Float b, Float c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
HWY_INLINE Float lerp(Float a, Float b, Float share) { return mul_add(b - a, share, a); }
HWY_INLINE Float hypot(Float x, Float y) { return sqrt(mul_add(x, x, y * y)); }
HWY_INLINE Float hypot(Float x, Float y, Float z) {
  return sqrt(mul_add(x, x, mul_add(y, y, z * z)));
}

HWY_INLINE Float select(Mask mask, Float yes, Float no) {
  return hn::IfThenElse(mask.raw, yes.raw, no.raw);
}
HWY_INLINE Float3 select(Mask mask, const Float3& yes, const Float3& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
HWY_INLINE Float zero_unless(Mask mask, Float a) { return hn::IfThenElseZero(mask.raw, a.raw); }
HWY_INLINE Float is_less(Float a, Float b) { return zero_unless(a < b, 1.0F); }
HWY_INLINE Float3 broadcast(const Vec3f& a) { return {a.x, a.y, a.z}; }

HWY_INLINE float lowest_lane(Float a) { return hn::GetLane(hn::MinOfLanes(FloatTag{}, a.raw)); }
HWY_INLINE float highest_lane(Float a) { return hn::GetLane(hn::MaxOfLanes(FloatTag{}, a.raw)); }

HWY_INLINE Int operator+(Int a, Int b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Int operator*(Int a, Int b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Mask operator<(Int a, Int b) {
  return {hn::RebindMask(FloatTag{}, hn::Lt(a.raw, b.raw))};
}
HWY_INLINE Mask equal(Int a, Int b) { return {hn::RebindMask(FloatTag{}, hn::Eq(a.raw, b.raw))}; }
HWY_INLINE Int select(Mask mask, Int yes, Int no) {
  return hn::IfThenElse(hn::RebindMask(IntTag{}, mask.raw), yes.raw, no.raw);
}

HWY_INLINE Float to_float(Int a) { return hn::ConvertTo(FloatTag{}, a.raw); }
HWY_INLINE Int to_bits(Float a) { return hn::BitCast(IntTag{}, a.raw); }
HWY_INLINE Float from_bits(Int a) { return hn::BitCast(FloatTag{}, a.raw); }

/// For whole numbers below 2^22 in size: adding 1.5·2^23 leaves them in the low bits of a float.
HWY_INLINE Int to_int(Float whole) { return to_bits(whole + 0x1.8p23F) + -0x4b400000; }

HWY_INLINE Float load(const float* from) { return hn::LoadU(FloatTag{}, from); }
HWY_INLINE void store(Float a, float* to) { hn::StoreU(a.raw, FloatTag{}, to); }

HWY_INLINE std::array<float, kLanes> to_array(Float a) {
  std::array<float, kLanes> lanes;
  store(a, lanes.data());
  return lanes;
}
HWY_INLINE std::array<int32_t, kLanes> to_array(Int a) {
  std::array<int32_t, kLanes> lanes;
  hn::StoreU(a.raw, IntTag{}, lanes.data());
  return lanes;
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
