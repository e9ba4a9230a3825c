// The SPIR-V instructions that only compute, as scalar operations.
#pragma once

#include <optional>

#include "core/glsl/module.h"
#include "core/glsl/scalar.h"

namespace raylane::glsl {

/// Operators and conversions. `rows` is the size of the result's columns, or of a vector result.
/// Gives nothing for any other instruction.
std::optional<Components> compute_operator(spv::Op op, std::span<const Components> in,
                                           uint32_t rows);

/// Instructions on the bits of integers, likewise.
std::optional<Components> compute_bits(spv::Op op, std::span<const Components> in);

/// The functions of GLSL.std.450, likewise. A function with two results gives both, in turn.
std::optional<Components> compute_builtin(uint32_t function, std::span<const Components> in);

}  // namespace raylane::glsl
