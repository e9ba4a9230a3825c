// What the kernels need beside an environment map: its light on a surface, and where it is bright.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/nodes/geometry.h"
#include "core/texture/texture.h"
#include "simd/data/lighting.h"

namespace raylane {

/// The radiance from straight down, from the horizon and from straight up.
using Gradient = std::array<Vector3d, 3>;

/// Owns what its Environment points into, except for a map that it was given.
class Sky {
 public:
  explicit Sky(const TexelView& map);
  /// Linear in a direction's height.
  explicit Sky(const Gradient& gradient);
  Sky(const Sky&) = delete;
  Sky& operator=(const Sky&) = delete;

  /// With a white tint, and not turned.
  const Environment& environment() const { return environment_; }
  bool is_from(const TexelView& map) const { return map.texels == environment_.map.texels; }
  bool is_from(const Gradient& gradient) const { return gradient == gradient_; }

 private:
  template <class Paint> TexelView add_map(int width, int height, const Paint& paint);
  void find_irradiance();
  void find_importance();

  std::optional<Gradient> gradient_;
  std::vector<std::unique_ptr<TexturePicture>> maps_;
  std::vector<float> row_sums_, column_sums_;
  Environment environment_{.color = {1, 1, 1}};
};

/// Fills `sums`, which is one longer than `weights`, with running sums from 0 to 1. With no
/// weight at all, the entries are equally likely. Returns the total.
double sum_up(std::span<const double> weights, std::span<float> sums);

}  // namespace raylane
