// What a GLSL function comes down to: operations on 32-bit scalars. A condition is a scalar with
// all bits set or none, and logic on conditions is made of `select`.
#pragma once

#include <cstdint>

namespace raylane::glsl {

enum class Op : uint8_t {
  // No operands.
  constant,
  input,
  // One operand.
  abs,
  negate,
  floor,
  round,
  sqrt,
  to_int,
  from_int,
  sin,
  cos,
  hash_sin,  ///< for a result whose last bits are magnified
  hash_cos,
  exp2,
  log2,
  // Two operands, in either order.
  add,
  multiply,
  min,
  max,
  equal,
  bit_and,
  bit_or,
  bit_xor,
  int_add,
  int_multiply,
  int_equal,
  // Two operands.
  subtract,
  divide,
  less,
  less_equal,
  int_subtract,
  int_less,
  shift_left,
  shift_right,
  shift_right_signed,
  atan2,
  int_divide,
  uint_divide,
  look_up,   ///< (index, start) in the program's table
  carried,   ///< (first value, value in the next turn) of a loop's variable
  captured,  ///< (value, running): the value in the last turn of a loop that a lane ran
  // Three operands.
  select,
  sample,  ///< (u, v, 4·texture + channel)
};
constexpr int kOpCount = static_cast<int>(Op::sample) + 1;

constexpr int operand_count(Op op) {
  return op < Op::abs ? 0 : op < Op::add ? 1 : op < Op::select ? 2 : 3;
}

constexpr bool commutes(Op op) { return op >= Op::add && op < Op::subtract; }

constexpr bool is_hash(Op op) { return op == Op::hash_sin || op == Op::hash_cos; }
constexpr bool is_wave(Op op) { return op >= Op::sin && op <= Op::hash_cos; }

/// Too long to be written out for each vector of a group.
constexpr bool is_lengthy(Op op) {
  return (op >= Op::sin && op <= Op::log2) || (op >= Op::atan2 && op <= Op::look_up) ||
         op == Op::sample;
}

constexpr uint32_t kTrue = 0xffffffff;

}  // namespace raylane::glsl
