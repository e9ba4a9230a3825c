// GLSL's built-in functions, by the formulas of its specification.
#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>
#include <numbers>

#include "core/glsl/operations.h"

namespace raylane::glsl {
namespace {

using S = Scalar;
using std::numbers::ln2_v, std::numbers::log2e_v, std::numbers::pi_v;

S with_sign_of(S sign, S size) { return size.then(Op::bit_or, sign.then(Op::bit_and, 0x80000000)); }
S truncated(S x) { return with_sign_of(x, floor(abs(x))); }
S exp(S x) { return (x * log2e_v<float>).then(Op::exp2); }
S log(S x) { return x.then(Op::log2) * ln2_v<float>; }
S co_side(S x) { return sqrt((1 - x) * (x + 1)); }

/// A small whole exponent only multiplies, which also gives negative bases their powers.
S power(S base, S exponent) {
  const Graph& graph = *base.graph;
  const float fixed = graph.is_constant(exponent.id) ? graph.value(exponent.id) : 0.25F;
  if (fixed == 0.5F) return sqrt(base);
  if (!(std::abs(fixed) <= 32) || fixed != std::floor(fixed))
    return (base.then(Op::log2) * exponent).then(Op::exp2);
  S result = base.number(1);
  for (auto left = static_cast<int>(std::abs(fixed)); left > 0; left /= 2) {
    if (left % 2 == 1) result = result * base;
    base = base * base;
  }
  return fixed < 0 ? 1 / result : result;
}

/// Near 0 the exponentials cancel, so there an odd function is x + a·x³ + b·x⁵.
S odd_function(S x, float a, float b, S elsewhere) {
  const S square = x * x;
  return select(abs(x) < 0.1F, (square * b + a) * square * x + x, elsewhere);
}

S half_exp(S x) { return (x * log2e_v<float> - 1).then(Op::exp2); }
S hyperbolic_sine(S x) { return odd_function(x, 1.0F / 6, 1.0F / 120, half_exp(x) - half_exp(-x)); }
S hyperbolic_tangent(S x) {
  return odd_function(x, -1.0F / 3, 2.0F / 15, 1 - 2 / (exp(x * 2) + 1));
}

/// log(x + root) for a root of about x² ± 1, with no overflow.
S area(S x, S root) { return select(x < 1e9F, log(x + root), log(x) + ln2_v<float>); }

S smoothstep(S x, S low, S high) {
  const S t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - t * 2);
}

/// The number of the highest set bit, or −1.
S highest_bit(S a) {
  const S alone = a.then(Op::shift_right, 1).then(Op::bit_xor, kTrue).then(Op::bit_and, a);
  const S exponent = abs(alone.then(Op::from_int)).then(Op::shift_right, 23);
  const S found = exponent.then(Op::int_subtract, 127);
  return select(a.then(Op::int_less, 0), a.whole(31),
                select(a.then(Op::int_equal, 0), a.whole(kTrue), found));
}

S int_negative(S a) { return a.whole(0).then(Op::int_subtract, a); }
S signed_less(S a, S b) { return a.then(Op::int_less, b); }
template <S (*kLess)(S, S)> S int_min(S a, S b) { return select(kLess(b, a), b, a); }
template <S (*kLess)(S, S)> S int_max(S a, S b) { return select(kLess(a, b), b, a); }
template <S (*kLess)(S, S)> S int_clamp(S a, S low, S high) {
  return int_min<kLess>(int_max<kLess>(a, low), high);
}

Components joined(Components first, const Components& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Components fraction_and_exponent(const Components& x) {
  const auto fraction = [](S a) {
    return select(a.then(Op::equal, 0), a,
                  a.then(Op::bit_and, 0x807fffff).then(Op::bit_or, 0x3f000000));
  };
  const auto exponent = [](S a) {
    return select(a.then(Op::equal, 0), a.whole(0),
                  abs(a).then(Op::shift_right, 23).then(Op::int_subtract, 126));
  };
  return joined(each(fraction, x), each(exponent, x));
}

S times_power_of_two(S x, S exponent) {
  const S whole = exponent.then(Op::from_int);
  const S half = floor(whole * 0.5F);
  return x * half.then(Op::exp2) * (whole - half).then(Op::exp2);
}

Components scaled(const Components& a, S factor) {
  return each([&](S x) { return x * factor; }, a);
}

Components cross(const Components& a, const Components& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Components refracted(const Components& incident, const Components& normal, S ratio) {
  const S cosine = dot(normal, incident);
  const S square = 1 - ratio * ratio * (1 - cosine * cosine);
  const S along = ratio * cosine + sqrt(square);
  return each([&](S i, S n) { return select(square < 0, i.number(0), ratio * i - along * n); },
              incident, normal);
}

size_t side_of(const Components& matrix) { return std::lround(std::sqrt(matrix.size())); }

S determinant(const Components& matrix);

S cofactor(const Components& matrix, size_t entry) {
  const size_t side = side_of(matrix);
  Components minor;
  for (size_t i = 0; i < matrix.size(); ++i) {
    if (i / side != entry / side && i % side != entry % side) minor.push_back(matrix[i]);
  }
  return (entry / side + entry % side) % 2 == 0 ? determinant(minor) : -determinant(minor);
}

S determinant(const Components& matrix) {
  if (matrix.size() == 1) return matrix[0];
  S sum = matrix[0].number(0);
  for (size_t row = 0; row < side_of(matrix); ++row)
    sum = sum + matrix[row] * cofactor(matrix, row);
  return sum;
}

Components inverse(const Components& matrix) {
  const size_t side = side_of(matrix);
  Components adjugate;
  for (size_t i = 0; i < matrix.size(); ++i)
    adjugate.push_back(cofactor(matrix, i % side * side + i / side));
  return scaled(adjugate, 1 / determinant(matrix));
}

/// Fixed-point numbers in [low, 1], side by side in one integer.
struct Packing {
  uint32_t width;
  float low;

  float scale() const { return static_cast<float>((1U << (low < 0 ? width - 1 : width)) - 1); }

  Components pack(const Components& parts) const {
    S packed = parts[0].whole(0);
    for (uint32_t i = 0; i < parts.size(); ++i) {
      const S level = (clamp(parts[i], low, 1) * scale()).then(Op::round).then(Op::to_int);
      packed = level.then(Op::bit_and, (1U << width) - 1)
                   .then(Op::shift_left, i * width)
                   .then(Op::bit_or, packed);
    }
    return {packed};
  }

  Components unpack(S packed) const {
    Components parts;
    for (uint32_t end = width; end <= 32; end += width) {
      const S level = packed.then(Op::shift_left, 32 - end)
                          .then(low < 0 ? Op::shift_right_signed : Op::shift_right, 32 - width);
      parts.push_back(clamp(level.then(Op::from_int) / level.number(scale()), low, 1));
    }
    return parts;
  }
};

std::optional<Components> compute_on_vectors(uint32_t function, std::span<const Components> in) {
  const Components& a = in[0];
  switch (function) {
    case GLSLstd450Length: return Components{length(a)};
    case GLSLstd450Distance:
      return Components{length(each([](S x, S y) { return x - y; }, a, in[1]))};
    case GLSLstd450Normalize: return scaled(a, 1 / length(a));
    case GLSLstd450Cross: return cross(a, in[1]);
    case GLSLstd450Reflect:
      return each([twice = dot(in[1], a) * 2](S i, S n) { return i - twice * n; }, a, in[1]);
    case GLSLstd450Refract: return refracted(a, in[1], in[2][0]);
    case GLSLstd450FaceForward:
      return each([facing = dot(in[2], in[1]) < 0](S n) { return select(facing, n, -n); }, a);
    case GLSLstd450Determinant: return Components{determinant(a)};
    case GLSLstd450MatrixInverse: return inverse(a);
    case GLSLstd450PackSnorm4x8: return Packing{8, -1}.pack(a);
    case GLSLstd450PackUnorm4x8: return Packing{8, 0}.pack(a);
    case GLSLstd450PackSnorm2x16: return Packing{16, -1}.pack(a);
    case GLSLstd450PackUnorm2x16: return Packing{16, 0}.pack(a);
    case GLSLstd450UnpackSnorm4x8: return Packing{8, -1}.unpack(a[0]);
    case GLSLstd450UnpackUnorm4x8: return Packing{8, 0}.unpack(a[0]);
    case GLSLstd450UnpackSnorm2x16: return Packing{16, -1}.unpack(a[0]);
    case GLSLstd450UnpackUnorm2x16: return Packing{16, 0}.unpack(a[0]);
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Components> compute_builtin(uint32_t function, std::span<const Components> in) {
  const auto one = [&](auto formula) { return each(formula, in[0]); };
  const auto two = [&](auto formula) { return each(formula, in[0], in[1]); };
  const auto three = [&](auto formula) { return each(formula, in[0], in[1], in[2]); };
  const auto plain = [&](Op op) { return one([&](S x) { return x.then(op); }); };
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return plain(Op::round);
    case GLSLstd450Trunc: return one(truncated);
    case GLSLstd450Floor: return plain(Op::floor);
    case GLSLstd450Ceil: return one([](S x) { return -floor(-x); });
    case GLSLstd450Fract: return one([](S x) { return x - floor(x); });
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
      return joined(one([](S x) { return x - truncated(x); }), one(truncated));
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return fraction_and_exponent(in[0]);
    case GLSLstd450Ldexp: return two(times_power_of_two);
    case GLSLstd450FAbs: return plain(Op::abs);
    case GLSLstd450FSign:
      return one([](S x) {
        return select(x.number(0) < x, x.number(1), select(x < 0, x.number(-1), x.number(0)));
      });
    case GLSLstd450FMin: return two([](S x, S y) { return min(x, y); });
    case GLSLstd450FMax: return two([](S x, S y) { return max(x, y); });
    case GLSLstd450FClamp: return three([](S x, S low, S high) { return min(max(x, low), high); });
    case GLSLstd450FMix: return three([](S x, S y, S t) { return x * (1 - t) + y * t; });
    case GLSLstd450Step:
      return two([](S edge, S x) { return select(x < edge, x.number(0), x.number(1)); });
    case GLSLstd450SmoothStep: return each(smoothstep, in[2], in[0], in[1]);
    case GLSLstd450Fma: return three([](S x, S y, S z) { return x * y + z; });

    case GLSLstd450Radians: return one([](S x) { return x * (pi_v<float> / 180); });
    case GLSLstd450Degrees: return one([](S x) { return x * (180 / pi_v<float>); });
    case GLSLstd450Sin: return plain(Op::sin);
    case GLSLstd450Cos: return plain(Op::cos);
    case GLSLstd450Tan: return one([](S x) { return x.then(Op::sin) / x.then(Op::cos); });
    case GLSLstd450Asin: return one([](S x) { return x.then(Op::atan2, co_side(x)); });
    case GLSLstd450Acos: return one([](S x) { return co_side(x).then(Op::atan2, x); });
    case GLSLstd450Atan: return one([](S x) { return x.then(Op::atan2, x.number(1)); });
    case GLSLstd450Atan2: return two([](S y, S x) { return y.then(Op::atan2, x); });
    case GLSLstd450Sinh: return one(hyperbolic_sine);
    case GLSLstd450Cosh: return one([](S x) { return half_exp(x) + half_exp(-x); });
    case GLSLstd450Tanh: return one(hyperbolic_tangent);
    case GLSLstd450Asinh:
      return one([](S x) {
        return odd_function(x, -1.0F / 6, 3.0F / 40,
                            with_sign_of(x, area(abs(x), sqrt(x * x + 1))));
      });
    case GLSLstd450Acosh: return one([](S x) { return area(x, sqrt(x - 1) * sqrt(x + 1)); });
    case GLSLstd450Atanh:
      return one(
          [](S x) { return odd_function(x, 1.0F / 3, 0.2F, log((x + 1) / (1 - x)) * 0.5F); });
    case GLSLstd450Pow: return two(power);
    case GLSLstd450Exp: return one(exp);
    case GLSLstd450Log: return one(log);
    case GLSLstd450Exp2: return plain(Op::exp2);
    case GLSLstd450Log2: return plain(Op::log2);
    case GLSLstd450Sqrt: return plain(Op::sqrt);
    case GLSLstd450InverseSqrt: return one([](S x) { return 1 / sqrt(x); });

    case GLSLstd450SAbs: return one([](S x) { return int_max<signed_less>(x, int_negative(x)); });
    case GLSLstd450SSign:
      return one([](S x) { return int_clamp<signed_less>(x, x.whole(kTrue), x.whole(1)); });
    case GLSLstd450SMin: return two(int_min<signed_less>);
    case GLSLstd450SMax: return two(int_max<signed_less>);
    case GLSLstd450SClamp: return three(int_clamp<signed_less>);
    case GLSLstd450UMin: return two(int_min<unsigned_less>);
    case GLSLstd450UMax: return two(int_max<unsigned_less>);
    case GLSLstd450UClamp: return three(int_clamp<unsigned_less>);
    case GLSLstd450FindUMsb: return one(highest_bit);
    case GLSLstd450FindSMsb:
      return one([](S x) { return highest_bit(x.then(Op::int_less, 0).then(Op::bit_xor, x)); });
    case GLSLstd450FindILsb:
      return one([](S x) { return highest_bit(int_negative(x).then(Op::bit_and, x)); });
    default: return compute_on_vectors(function, in);
  }
}

}  // namespace raylane::glsl
