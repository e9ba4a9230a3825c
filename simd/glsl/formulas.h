// The machine's instructions. Starting one costs as much as several operations do, so the idioms
// of distance functions get one each. An instruction rounds just as its operations would alone.
#pragma once

#include "simd/glsl/formula.h"

namespace raylane::glsl {
namespace notation {

constexpr Formula square(F a) { return a * a; }
constexpr Formula length(F a, F b) { return sqrt(square(a) + square(b)); }
constexpr Formula length(F a, F b, F c) { return sqrt(square(a) + square(b) + square(c)); }
constexpr Formula fract(F a) { return a - floor(a); }
constexpr Formula clamp(F a) { return min(max(a, k), l); }
constexpr Formula saturate(F a) { return min(max(a, 0.0F), 1.0F); }
constexpr Formula mix(F a, F b, F share) { return a * (1.0F - share) + b * share; }
constexpr Formula hermite(F a) { return a * a * (a * -2.0F + 3.0F); }
constexpr Formula positive(F a) { return max(a, 0.0F); }
constexpr Formula outside(F a, F b, F c) { return length(positive(a), positive(b), positive(c)); }
constexpr Formula corner(F a, F b) {
  return length(positive(a), positive(b)) + min(max(a, b), 0.0F);
}
constexpr Formula corner(F a, F b, F c) { return outside(a, b, c) + min(max(max(a, b), c), 0.0F); }
constexpr Formula turned_corner(F a, F b, F c) {
  return outside(a, b, c) + min(max(a, max(b, c)), 0.0F);
}
constexpr Formula overlap = positive(k - abs(x - y));
constexpr Formula bulge(F share) { return share * m * (1.0F - share); }
constexpr Formula weight = saturate((x - y) * k + l);
constexpr Formula modulo = x - floor(x * k) * l;
constexpr Formula sin(F a) { return Formula(Op::sin, a); }
constexpr Formula cos(F a) { return Formula(Op::cos, a); }
constexpr Formula hash_sin(F a) { return Formula(Op::hash_sin, a); }
constexpr Formula exp2(F a) { return Formula(Op::exp2, a); }
constexpr Formula log2(F a) { return Formula(Op::log2, a); }

/// The graph holds x − k as x + k, and mostly x / k as x·k. Of two with as many operations, the one
/// with fewer operands in registers is taken. Only a single operation accepts a number in place of
/// x, y or z.
// clang-format off
constexpr auto kFormulas = std::to_array<Formula>({
    x, k, select(x, y, z),
    // Single operations.
    x + k, x + y, k - x, x - y, x * k, square(x), x * y, x / k, k / x, x / y,
    -x, abs(x), floor(x), sqrt(x), min(x, k), min(x, y), max(x, k), max(x, y),
    x < k, k < x, x < y, x <= k, k <= x, x <= y, Formula(Op::equal, x, y),
    select(x, k, l), select(x, y, k), select(x, k, y),
    Formula(Op::round, x), Formula(Op::to_int, x), Formula(Op::from_int, x),
    Formula(Op::bit_and, x, k), Formula(Op::bit_and, x, y), Formula(Op::bit_or, x, y),
    Formula(Op::bit_xor, x, k), Formula(Op::bit_xor, x, y),
    Formula(Op::int_add, x, k), Formula(Op::int_add, x, y), Formula(Op::int_subtract, x, y),
    Formula(Op::int_multiply, x, k), Formula(Op::int_multiply, x, y),
    Formula(Op::int_equal, x, k), Formula(Op::int_equal, x, y),
    Formula(Op::int_less, x, k), Formula(Op::int_less, x, y),
    Formula(Op::shift_left, x, k), Formula(Op::shift_left, x, y),
    Formula(Op::shift_right, x, k), Formula(Op::shift_right, x, y),
    Formula(Op::shift_right_signed, x, y),
    // Lengthy ones.
    Formula(Op::int_divide, x, y), Formula(Op::uint_divide, x, y),
    Formula(Op::look_up, x, k), Formula(Op::sample, x, y, k), Formula(Op::atan2, x, y),
    sin(x), sin(x * k), sin(x + y), sin(x * k + l), sin(x) * k + y,
    cos(x), cos(x * k), cos(x * k + l),
    exp2(x), exp2(x * k), log2(x), exp2(log2(x) * k),
    hash_sin(x), Formula(Op::hash_cos, x), hash_sin(x + y) * k,
    fract(hash_sin(x) * k), fract(hash_sin(x + k) * l), fract(hash_sin(x + y) * k),
    // Sums of products.
    x * k + l, x * k + y, x * y + k, x * y + z, x * k - y, x - y * k, k - x * l, x - y * z,
    x * y - z, (x + k) * l, (x + k) * y, (x - y) * k, (x + y) * k, (x - y) * z, x * y * k,
    x * k * y, x * y * z, x + y + k, x - y + k, x + y + z, (x * k + l) * y, x * k + y + l,
    x * k * y + l, z - x * y * k, x * k + y * l, x * k - y * l, x * y + z * w, x * y - z * w,
    x * k + y * l + m, x * k + y * l + z * m, x * k + y * l + z * m + n, x * u + y * v + z * w,
    square(x) + y, square(x) + square(y), square(x) - square(y), square(x) + square(y) + square(z),
    // Lengths and boxes.
    sqrt(x) + k, length(x, y), length(x, y) + k, length(x + k, y + l), length(x + k, y) + l,
    length(x, y, z), length(x, y, z) + k, length(x, y, z) - w,
    length(x + k, y + l, z + m), length(x + k, y + l, z + m) + n,
    length(x * k, y * l, z * m), length(x * k, y * l, z * m) + n,
    length(w * k + x, w * l + y), length(w * k + x, w * l + y, w * m + z),
    abs(x) + k, abs(x + k), abs(x + k) + l, abs(x * k + l), abs(x) - y, abs(abs(x) * k + l),
    outside(x, y, z), corner(x, y), corner(x, y, z), turned_corner(x, y, z),
    corner(abs(x) + k, abs(y) + l), outside(abs(x) + k, abs(y) + l, abs(z) + m),
    corner(abs(x) + k, abs(y) + l, abs(z) + m), turned_corner(abs(x) + k, abs(y) + l, abs(z) + m),
    // Unions and blends.
    min(x + k, y), max(x + k, y), max(x + k, l), max(k - x, l), max(-x, y), min(x * k, y),
    min(min(x, y), z), max(max(x, y), z), min(max(x, y), z), overlap,
    min(x, y) - square(overlap) * l, max(x, y) + square(overlap) * l,
    min(x, y) - square(overlap * l) * m, max(x, y) + square(overlap * l) * m,
    weight, saturate((x + y) * k + l), mix(x, y, z) - bulge(z), mix(x, y, z) + bulge(z),
    mix(x, y, weight) - bulge(weight), mix(x, y, weight) + bulge(weight),
    mix(y, x, weight) + bulge(weight),
    // Ramps and repetition.
    clamp(x), saturate(x * k), saturate((x + k) * l), mix(x, y, z), mix(k, l, x),
    hermite(x), hermite(saturate(x * k)), hermite(saturate((x + k) * l)),
    fract(x), fract(x * k), fract(x * y), x - floor(x / k) * l, modulo, modulo + m, abs(modulo + m),
    select(x < k, l, m), select(x < y, k, l),
});
// clang-format on

}  // namespace notation

using notation::kFormulas;
constexpr int kCopyFormula = 0;
constexpr int kFillFormula = 1;
constexpr int kSelectFormula = 2;

/// A formula with one of its operands taken from the result of the instruction before, which is
/// still in the processor's registers.
struct Variant {
  static constexpr int kNone = -1;
  int formula;
  int accumulated;  ///< the operand, or kNone
};

template <class Visit> constexpr void for_each_variant(const Visit& visit) {
  constexpr int kMostAccumulated = 3;
  for (int row = 0; row < static_cast<int>(kFormulas.size()); ++row) {
    const Formula& formula = kFormulas[row];
    visit(Variant{row, Variant::kNone});
    for (int i = 0, count = 0; i < formula.size && !formula.lengthy(); ++i) {
      if (formula.terms[i].op == Op::input && !formula.terms[i].immediate &&
          ++count <= kMostAccumulated)
        visit(Variant{row, formula.inputs_before(i)});
    }
  }
}

constexpr int kVariantCount = [] {
  int count = 0;
  for_each_variant([&](Variant /*variant*/) { ++count; });
  return count;
}();

/// By instruction code. The variants of a formula lie together.
constexpr auto kVariants = [] {
  std::array<Variant, kVariantCount> variants{};
  int count = 0;
  for_each_variant([&](Variant variant) { variants[count++] = variant; });
  return variants;
}();

}  // namespace raylane::glsl
