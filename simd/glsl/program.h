// A GLSL function of a point, ready to run.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "simd/data/texture.h"

namespace raylane::glsl {

/// Turns of all loops in one evaluation.
constexpr int kMaxLoopTurns = 1 << 16;

/// The first three registers hold the point at the start.
constexpr uint16_t kInputRegisters = 3;
constexpr uint16_t kNoRegister = 0xffff;

/// The codes below kFirstVariantCode, and their operands.
constexpr uint16_t kFinishCode = 0;  ///< the result
/// A condition, bits to flip in it, a mask or kNoRegister, and where to go if no lane is left.
constexpr uint16_t kSkipCode = 1;
constexpr uint16_t kRepeatCode = 2;  ///< the loop's number, and where to go
constexpr uint16_t kFirstVariantCode = 3;

struct Instruction {
  uint16_t code;
  uint16_t result;                   ///< a register, or kNoRegister if only the next one reads it
  std::array<uint32_t, 7> operands;  ///< registers, or the bits of numbers
};

/// What instructions read besides their operands.
struct Resources {
  std::vector<float> table;
  std::vector<TexelView> pictures;
  /// Throws the error of a loop that has run past kMaxLoopTurns.
  std::function<void(uint32_t loop)> fail_endless;
};

struct Program {
  std::vector<Instruction> code;
  int registers = kInputRegisters;
  bool loops = false;
  const Resources* resources = nullptr;
};

}  // namespace raylane::glsl
