// What the reports share.
#pragma once

#include <array>

#include "raylane/compare.hpp"

namespace raylane {

std::string_view name_of(Verdict verdict);

/// Any bytes as the text of an XML or HTML element or attribute.
std::string markup_text(std::string_view bytes);

/// Such as "12 images: 10 passed, 2 different".
std::string summary_of(const Comparison& comparison);

constexpr std::array kFigureNames{"layer", "differing", "max error", "RMSE", "PSNR", "SSIM"};
std::array<std::string, kFigureNames.size()> figures_of(const LayerComparison& layer);

std::string html_report(const Comparison& comparison);

}  // namespace raylane
