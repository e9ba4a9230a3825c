// How a surface scatters light: a matte lobe, a glossy reflection and a refraction, mixed from
// glTF's parameters. All directions point away from the surface.
#pragma once

#include "simd/light/ggx.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// The refraction of a ray at a facet. `eta` is the index of refraction on its side over the
/// other's.
struct Refraction {
  Float cosine;       ///< on the far side
  Float reflectance;  ///< by Fresnel's equations

  HWY_INLINE Refraction(Float incident, Float eta)
      : cosine(root(mul_add(eta * eta, mul_add(incident, incident, -1.0F), 1.0F))) {
    const Float across = (eta * incident - cosine) / max(mul_add(eta, incident, cosine), 1e-18F);
    const Float along = (incident - eta * cosine) / max(mul_add(eta, cosine, incident), 1e-18F);
    reflectance = mul_add(across, across, along * along) * 0.5F;
  }
};

/// A direction in which a path goes on.
struct Bounce {
  Float3 direction;
  Float3 weight;  ///< the lobe's value times the cosine, over the chance of this choice
  Float density;  ///< within its lobe; kCertain where no light is aimed at in its place
  Mask refracted;
};

/// The glossy lobe's value times π and the cosine, and the density with which it is sampled.
struct Highlight {
  Float3 value;
  Float density;
};

struct Bsdf {
  /// Below this alpha a surface is a mirror.
  static constexpr float kSmooth = 4e-4F;

  Float3 normal;
  Float3 matte;
  /// Whether coat() has set the rest. A matte lane gives the same bits either way.
  bool glossy;
  Float3 head_on, rim;  ///< an opaque facet reflects head_on + rim · glancing()
  Float3 tint;          ///< of refracted light
  Float alpha, glass, eta, spreading;

  /// Makes a matte surface glossy. `finish` and `glassiness` are the channels of those names.
  /// `index` is that of the ray's medium, or 0 if the path has not yet shown it.
  HWY_INLINE void coat(const Float3& view, const Float3& finish, const Float3& glassiness,
                       Mask inside, Float index) {
    glossy = true;
    const Float roughness = clamp(finish.x, 0.0F, 1.0F);
    const Float metal = clamp(finish.y, 0.0F, 1.0F);
    const Float ior = max(glassiness.y, 1.0F);
    tint = min(matte, broadcast({1, 1, 1}));
    alpha = zero_unless(roughness * roughness >= kSmooth, roughness * roughness);
    glass = min(glassiness.x, 1.0F) * (1.0F - metal);
    eta = select(inside, ior, 1.0F / ior);
    // Radiance is denser in glass, by the square of the index. Going by the path's own index keeps
    // the balance where it passes from one glass straight into another.
    spreading = power(select(index > 0.0F, select(inside, index, index * eta), eta), 2);

    // What facets shadow from each other bounces on. Scaling the lobe gives that back (Turquin,
    // Practical Multiple Scattering Compensation, 2019), so a white metal loses nothing.
    const auto [total, grazing] = SingleScattering::table()(view_cosine(view), roughness);
    const Float lost = 1.0F / total - 1.0F;
    const Float plastic = max(1.0F - metal - glass, 0.0F);
    const Float sheen = power((ior - 1.0F) / (ior + 1.0F), 2);
    const Float varnish = min(finish.z, 1.0F) * mul_add(sheen, lost, 1.0F);
    for (int channel = 0; channel < 3; ++channel) {
      const Float polish = metal * mul_add(tint[channel], lost, 1.0F);
      head_on[channel] = mul_add(polish, tint[channel], plastic * varnish * sheen);
      rim[channel] = mul_add(plastic, varnish, polish) - head_on[channel];
    }
    // The matte base gets the light that the varnish does not reflect.
    matte = matte * (plastic * max(1.0F - varnish * lerp(grazing, total, sheen), 0.0F));
  }

  HWY_INLINE Float view_cosine(const Float3& view) const {
    return clamp(dot(normal, view), 1e-4F, 1.0F);
  }

  HWY_INLINE Highlight highlight(const Float3& view, const Float3& light) const {
    const Float3 facet = unit(view + light);
    const Float3 aside = mul_add(normal, -dot(facet, normal), facet);
    const Float cosine = view_cosine(view);
    const Float density = reflection_density(cosine, dot(aside, aside), alpha);
    const Float incident = max(dot(view, facet), 0.0F);
    const Float lit = unshadowed(cosine, max(dot(normal, light), 0.0F), alpha);
    return {reflectance(incident, Refraction(incident, eta)) * (density * lit * kHalfTurn),
            density};
  }

  HWY_INLINE Bounce bounce_matte(const Roll& roll) const {
    const Float3 local = cosine_direction(roll);
    return {Basis(normal).to_world(local), matte, local.z * (1 / kHalfTurn), first_lanes(0)};
  }

  /// `lot` picks a lobe, in proportion to what it carries. The matte one takes part if
  /// `with_matte`.
  HWY_INLINE Bounce bounce(const Float3& view, const Roll& roll, Float lot, bool with_matte) const {
    const Basis basis(normal);
    Float3 eye = basis.to_local(view);
    eye.z = view_cosine(view);
    const Float3 facet = visible_facet(eye, alpha, roll);
    const Float incident = max(dot(eye, facet), 0.0F);
    const Refraction refraction(incident, eta);
    const Float3 mirrored_share = reflectance(incident, refraction);
    const Float passed_share = glass * (1.0F - refraction.reflectance);

    const Float to_reflect = largest(mirrored_share);
    const Float to_matte = with_matte ? largest(matte) : 0.0F;
    const Float total = to_reflect + passed_share + to_matte;
    const Mask reflects = lot * total < to_reflect;
    const Mask refracts = but_not(lot * total < to_reflect + passed_share, reflects);
    const Mask by_facet = reflects | refracts;

    const Float3 local =
        select(by_facet,
               unit(select(reflects, reflected(eye, facet),
                           mul_add(facet, mul_add(eta, incident, -refraction.cosine), eye * -eta))),
               cosine_direction(roll));
    const Float lit = unshadowed(eye.z, max(select(refracts, -local.z, local.z), 0.0F), alpha);
    const Float3 carried = select(
        by_facet, select(reflects, mirrored_share, tint * (passed_share * spreading)) * lit, matte);
    const Float chosen = select(by_facet, select(reflects, to_reflect, passed_share), to_matte);
    const Float tilt = mul_add(facet.x, facet.x, facet.y * facet.y);
    const Float glossy_density =
        select(reflects & (alpha > 0.0F), reflection_density(eye.z, tilt, alpha), Float(kCertain));
    return {basis.to_world(local), carried * zero_unless(chosen > 0.0F, total / chosen),
            select(by_facet, glossy_density, local.z * (1 / kHalfTurn)), refracts};
  }

 private:
  HWY_INLINE Float3 reflectance(Float incident, const Refraction& refraction) const {
    const Float clear = glass * refraction.reflectance;
    return max(mul_add(rim, glancing(incident), head_on) + Float3{clear, clear, clear}, 0.0F);
  }
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
