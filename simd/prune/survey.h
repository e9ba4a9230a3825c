// Finds the terms of an expression that matter in each of a few boxes.
#pragma once

#include "simd/data/expression.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Returns a bit for each box that may hold the surface.
uint8_t run_survey(const Survey& survey);

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
