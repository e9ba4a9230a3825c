// Runs compiled GLSL.
#pragma once

#include <span>

#include "simd/glsl/scripted.h"
#include "simd/numbers/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Packets that one instruction runs over. Fewer take nearly as long.
constexpr int kGroupPackets = 8;

/// A lane's value depends on its point alone.
void run_glsl(const glsl::Program& program, const Float3* points, Float* values, int count);
void run_glsl_at(const glsl::Program& program, std::span<const Vec3f> points, float* values);

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
