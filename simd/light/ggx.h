// A rough surface as many small mirrors, with the GGX distribution of slopes. Vectors are in a
// basis whose z is the surface's normal, and point away from it. `alpha` is the roughness squared.
#pragma once

#include "simd/numbers/gather.h"
#include "simd/sample/directions.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// The area of the facets that face a direction at this cosine, doubled, less the cosine.
HWY_INLINE Float slant(Float cosine, Float alpha) {
  return sqrt(lerp(alpha * alpha, 1.0F, cosine * cosine));
}

/// Of the facets that the viewer sees, the share that the light reaches too (Smith's, correlated
/// by height).
HWY_INLINE Float unshadowed(Float view_cosine, Float light_cosine, Float alpha) {
  const Float view_slant = slant(view_cosine, alpha);
  return light_cosine * (view_cosine + view_slant) /
         max(mul_add(light_cosine, view_slant, view_cosine * slant(light_cosine, alpha)), 1e-18F);
}

/// A facet's normal, in proportion to the area that the viewer sees of it (Dupuy and Benyoub,
/// Sampling Visible GGX Normals with Spherical Caps, 2023).
HWY_INLINE Float3 visible_facet(const Float3& view, Float alpha, const Roll& roll) {
  const Float3 stretched = unit({view.x * alpha, view.y * alpha, view.z});
  const Float3 sum = cone_direction(roll, 1.0F + stretched.z) + stretched;
  return unit({sum.x * alpha, sum.y * alpha, max(sum.z, 1e-9F)});
}

/// The density of the direction that a visible facet reflects the view into. The facet is tilted
/// by an angle with this squared sine.
HWY_INLINE Float reflection_density(Float view_cosine, Float tilt, Float alpha) {
  const Float width = lerp(alpha * alpha, 1.0F, tilt);
  return alpha * alpha /
         max(width * width * (view_cosine + slant(view_cosine, alpha)) * (2 * kHalfTurn), 1e-30F);
}

HWY_INLINE Float3 reflected(const Float3& view, const Float3& facet) {
  return mul_add(facet, 2.0F * dot(view, facet), -view);
}

/// Schlick's share of the way from the reflectance head on to total reflection.
HWY_INLINE Float glancing(Float cosine) { return power(max(1.0F - cosine, 0.0F), 5); }

/// What one bounce among the facets reflects, of light from all sides.
class SingleScattering {
 public:
  struct Shares {
    Float total;     ///< by perfect mirrors
    Float glancing;  ///< the same, weighted by glancing()
  };

  static HWY_INLINE const SingleScattering& table() {
    static const SingleScattering computed;
    return computed;
  }

  HWY_INLINE Shares operator()(Float view_cosine, Float roughness) const {
    constexpr float kLast = kSide - 1.001F;
    const Float x = sqrt(view_cosine) * kLast;
    const Float y = roughness * kLast;
    const Offsets at = to_array(to_int(mul_add(floor(y), float{kSide}, floor(x)) * 2.0F));
    const auto row = [&](int above) HWY_ATTR {
      const float* left = &shares_[size_t{2} * kSide * above];
      const Float3 first = gather3(left, at);
      return mul_add(gather3(left + 2, at) - first, x - floor(x), first);
    };
    const Float3 shares = mul_add(row(1) - row(0), y - floor(y), row(0));
    return {shares.x, shares.y};
  }

 private:
  static constexpr int kSide = 32;
  static constexpr int kFacets = 512;

  SingleScattering() {
    for (int first = 0; first < kSide * kSide; first += kLanes) {
      const Float entry = to_float(Int(hn::Iota(IntTag{}, first)));
      const Float y = floor(entry * (1.0F / kSide));
      const Float x = max(mul_add(y, -float{kSide}, entry), 0.1F);
      const Shares shares =
          integrate(power(x * (1.0F / (kSide - 1)), 2), power(y * (1.0F / (kSide - 1)), 2));
      hn::StoreInterleaved2(shares.total.raw, shares.glancing.raw, FloatTag{},
                            &shares_[size_t{2} * first]);
    }
  }

  static HWY_INLINE Shares integrate(Float cosine, Float alpha) {
    const Float3 view{root(1.0F - cosine * cosine), 0.0F, cosine};
    Shares sum{0.0F, 0.0F};
    for (uint32_t i = 0; i < kFacets; ++i) {
      const Roll roll{to_fraction(i * 0x9e3779b9U), (static_cast<float>(i) + 0.5F) / kFacets};
      const Float3 facet = visible_facet(view, alpha, roll);
      const Float share =
          unshadowed(cosine, max(reflected(view, facet).z, 0.0F), alpha) * (1.0F / kFacets);
      sum = {sum.total + share, mul_add(share, glancing(dot(view, facet)), sum.glancing)};
    }
    return sum;
  }

  std::array<float, size_t{2} * kSide * kSide + 2> shares_{};
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
