#include "core/glsl/operations.h"

namespace raylane::glsl {
namespace {

using S = Scalar;

S remainder(S a, S b, Op divide) {
  return a.then(Op::int_subtract, a.then(divide, b).then(Op::int_multiply, b));
}

S to_unsigned(S a) {
  const S large = (a - 0x1p31F).then(Op::to_int).then(Op::bit_xor, 0x80000000);
  return select(a < 0x1p31F, a.then(Op::to_int), large);
}

/// Both halves are exact, so the sum rounds once.
S from_unsigned(S a) {
  const S high = a.then(Op::shift_right, 16).then(Op::from_int) * 65536.0F;
  return high + a.then(Op::bit_and, 0xffff).then(Op::from_int);
}

Components transposed(const Components& matrix, size_t rows_after) {
  Components result;
  const size_t rows_before = matrix.size() / rows_after;
  for (size_t i = 0; i < matrix.size(); ++i)
    result.push_back(matrix[i % rows_after * rows_before + i / rows_after]);
  return result;
}

/// Of two matrices, where a vector is one column on the right and one row on the left.
Components product(const Components& a, const Components& b, size_t rows) {
  const size_t inner = a.size() / rows;
  Components result;
  for (size_t column = 0; column < b.size(); column += inner) {
    for (size_t row = 0; row < rows; ++row) {
      S sum = a[row] * b[column];
      for (size_t i = 1; i < inner; ++i) sum = sum + a[i * rows + row] * b[column + i];
      result.push_back(sum);
    }
  }
  return result;
}

S bit_count(S a) {
  constexpr std::array<uint32_t, 5> kHalves{0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0xffff};
  for (uint32_t i = 0; i < kHalves.size(); ++i) {
    const S upper = a.then(Op::shift_right, 1U << i).then(Op::bit_and, kHalves[i]);
    a = a.then(Op::bit_and, kHalves[i]).then(Op::int_add, upper);
  }
  return a;
}

S bit_reverse(S a) {
  for (uint32_t width = 16, lower = 0xffff; width > 0; width /= 2, lower ^= lower << width) {
    const S down = a.then(Op::shift_right, width).then(Op::bit_and, lower);
    a = a.then(Op::bit_and, lower).then(Op::shift_left, width).then(Op::bit_or, down);
  }
  return a;
}

/// Moves the field to the top, and back down with `shift`.
S bit_field(S a, S offset, S count, Op shift) {
  const S spare = a.whole(32).then(Op::int_subtract, count);
  const S field = a.then(Op::shift_left, spare.then(Op::int_subtract, offset)).then(shift, spare);
  return select(count.then(Op::int_equal, 0), count, field);
}

S bit_insert(S base, S insert, S offset, S count) {
  const S mask = bit_field(base.whole(kTrue), base.whole(0), count, Op::shift_right)
                     .then(Op::shift_left, offset);
  const S changes = insert.then(Op::shift_left, offset).then(Op::bit_xor, base);
  return changes.then(Op::bit_and, mask).then(Op::bit_xor, base);
}

}  // namespace

std::optional<Components> compute_bits(spv::Op op, std::span<const Components> in) {
  const auto binary = [&](Op how) {
    return each([&](S a, S b) { return a.then(how, b); }, in[0], in[1]);
  };
  const auto extract = [&](Op shift) {
    return each([&](S a) { return bit_field(a, in[1][0], in[2][0], shift); }, in[0]);
  };
  switch (op) {
    case spv::OpBitcast: return in[0];
    case spv::OpNot: return each([](S a) { return a.then(Op::bit_xor, kTrue); }, in[0]);
    case spv::OpBitwiseAnd: return binary(Op::bit_and);
    case spv::OpBitwiseOr: return binary(Op::bit_or);
    case spv::OpBitwiseXor: return binary(Op::bit_xor);
    case spv::OpShiftLeftLogical: return binary(Op::shift_left);
    case spv::OpShiftRightLogical: return binary(Op::shift_right);
    case spv::OpShiftRightArithmetic: return binary(Op::shift_right_signed);
    case spv::OpBitCount: return each(bit_count, in[0]);
    case spv::OpBitReverse: return each(bit_reverse, in[0]);
    case spv::OpBitFieldUExtract: return extract(Op::shift_right);
    case spv::OpBitFieldSExtract: return extract(Op::shift_right_signed);
    case spv::OpBitFieldInsert: return each(bit_insert, in[0], in[1], in[2], in[3]);
    default: return std::nullopt;
  }
}

std::optional<Components> compute_operator(spv::Op op, std::span<const Components> in,
                                           uint32_t rows) {
  const auto unary = [&](auto function) { return each(function, in[0]); };
  const auto pairs = [&](auto function) { return each(function, in[0], in[1]); };
  const auto binary = [&](Op how) { return pairs([&](S a, S b) { return a.then(how, b); }); };
  const auto swapped = [&](Op how) { return pairs([&](S a, S b) { return b.then(how, a); }); };
  const auto negated = [](const Components& all) { return each([](S a) { return !a; }, all); };
  const auto every = [](const Components& conditions) {
    S all = conditions[0];
    for (const S condition : std::span(conditions).subspan(1))
      all = select(all, condition, all.whole(0));
    return Components{all};
  };
  switch (op) {
    case spv::OpFNegate: return unary([](S a) { return -a; });
    case spv::OpFAdd: return binary(Op::add);
    case spv::OpFSub: return binary(Op::subtract);
    case spv::OpFMul:
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar: return binary(Op::multiply);
    case spv::OpFDiv: return binary(Op::divide);
    case spv::OpFMod: return pairs([](S a, S b) { return a - b * floor(a / b); });

    case spv::OpSNegate: return unary([](S a) { return a.whole(0).then(Op::int_subtract, a); });
    case spv::OpIAdd: return binary(Op::int_add);
    case spv::OpISub: return binary(Op::int_subtract);
    case spv::OpIMul: return binary(Op::int_multiply);
    case spv::OpSDiv: return binary(Op::int_divide);
    case spv::OpUDiv: return binary(Op::uint_divide);
    case spv::OpSMod: return pairs([](S a, S b) { return remainder(a, b, Op::int_divide); });
    case spv::OpUMod: return pairs([](S a, S b) { return remainder(a, b, Op::uint_divide); });

    case spv::OpConvertFToS: return unary([](S a) { return a.then(Op::to_int); });
    case spv::OpConvertSToF: return unary([](S a) { return a.then(Op::from_int); });
    case spv::OpConvertFToU: return unary(to_unsigned);
    case spv::OpConvertUToF: return unary(from_unsigned);

    case spv::OpFOrdEqual: return binary(Op::equal);
    case spv::OpFOrdNotEqual:
    case spv::OpFUnordNotEqual: return negated(binary(Op::equal));
    case spv::OpFOrdLessThan: return binary(Op::less);
    case spv::OpFOrdGreaterThan: return swapped(Op::less);
    case spv::OpFOrdLessThanEqual: return binary(Op::less_equal);
    case spv::OpFOrdGreaterThanEqual: return swapped(Op::less_equal);
    case spv::OpIsNan: return unary([](S a) { return !a.then(Op::equal, a); });
    case spv::OpIsInf: return unary([](S a) { return a.whole(0x7f7fffff) < abs(a); });
    case spv::OpIEqual:
    case spv::OpLogicalEqual: return binary(Op::int_equal);
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual: return negated(binary(Op::int_equal));
    case spv::OpSLessThan: return binary(Op::int_less);
    case spv::OpSGreaterThan: return swapped(Op::int_less);
    case spv::OpSLessThanEqual: return negated(swapped(Op::int_less));
    case spv::OpSGreaterThanEqual: return negated(binary(Op::int_less));
    case spv::OpULessThan: return pairs(unsigned_less);
    case spv::OpUGreaterThan: return each(unsigned_less, in[1], in[0]);
    case spv::OpULessThanEqual: return negated(each(unsigned_less, in[1], in[0]));
    case spv::OpUGreaterThanEqual: return negated(pairs(unsigned_less));

    case spv::OpLogicalNot: return negated(in[0]);
    case spv::OpLogicalAnd: return pairs([](S a, S b) { return select(a, b, a.whole(0)); });
    case spv::OpLogicalOr: return pairs([](S a, S b) { return select(a, a.whole(kTrue), b); });
    case spv::OpAll: return every(in[0]);
    case spv::OpAny: return negated(every(negated(in[0])));
    case spv::OpSelect:
      return each([](S yes, S no, S test) { return select(test, yes, no); }, in[1], in[2], in[0]);

    case spv::OpDot: return Components{dot(in[0], in[1])};
    case spv::OpTranspose: return transposed(in[0], rows);
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
    case spv::OpOuterProduct: return product(in[0], in[1], rows);
    case spv::OpVectorTimesMatrix: {
      Components result;
      for (size_t column = 0; column < in[1].size(); column += in[0].size())
        result.push_back(dot(in[0], std::span(in[1]).subspan(column, in[0].size())));
      return result;
    }
    default: return compute_bits(op, in);
  }
}

}  // namespace raylane::glsl
