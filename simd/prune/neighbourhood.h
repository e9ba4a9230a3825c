// Follows a box through each kind of warp, with a different box in each lane.
#pragma once

#include "simd/formulas/warps.h"
#include "simd/numbers/functions.h"
#include "simd/numbers/interval.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

using Interval3 = Vec3<Interval>;

/// Holds where a warp takes a box.
struct WarpedBox {
  Interval3 box;
  Mask tame;  ///< the warp does not jump in the box, and keeps its Lipschitz bound
};

HWY_INLINE Mask all_lanes() { return first_lanes(kLanes); }

HWY_INLINE WarpedBox warp_box(const Fold& fold, const Interval3& box) {
  WarpedBox image{box, all_lanes()};
  for (int axis = 0; axis < 3; ++axis) {
    // A range that spans several copies folds to half a spacing each way, and any overhang.
    const Row& row = fold.rows[axis];
    const auto [low, high] = box[axis];
    const Mask one_copy = equal(row.nearest_copy(low), row.nearest_copy(high));
    image.box[axis] = {select(one_copy, row(low), min(row(low), -row.spacing / 2)),
                       select(one_copy, row(high), max(row(high), row.spacing / 2))};
    image.tame = image.tame & one_copy;
  }
  return image;
}

HWY_INLINE WarpedBox warp_box(const Sectors& sectors, const Interval3& box) {
  const SineCosine<Float> by = sectors.middle(middle(box.x), middle(box.z));
  const SineCosine<Float> border = sine_cosine_of_turns(Float(0.5F / sectors.count));
  Mask one_sector = all_lanes();
  for (int corner = 0; corner < 4; ++corner) {
    const Float3 p = turn_back(
        Float3{corner < 2 ? box.x.low : box.x.high, 0.0F, corner % 2 == 0 ? box.z.low : box.z.high},
        by);
    one_sector = one_sector & (abs(p.z) * border.cosine < p.x * border.sine);
  }
  const Interval3 turned = turn_back(box, by);
  const Interval radius = hypot(box.x, box.z);
  const Float side = radius.high * border.sine;
  return {{select(one_sector, turned.x, {radius.low * border.cosine, radius.high}), box.y,
           select(one_sector, turned.z, {-side, side})},
          one_sector};
}

HWY_INLINE WarpedBox warp_box(const Mirror& mirror, const Interval3& box) {
  return {mirror(box), all_lanes()};
}

HWY_INLINE WarpedBox warp_box(const Elongation& elongation, const Interval3& box) {
  const Float3 low = elongation(Float3{box.x.low, box.y.low, box.z.low});
  const Float3 high = elongation(Float3{box.x.high, box.y.high, box.z.high});
  return {{{low.x, high.x}, {low.y, high.y}, {low.z, high.z}}, all_lanes()};
}

/// The box as its middle layer is turned, and as far again as its other layers can swing.
HWY_INLINE WarpedBox warp_box(const Twist& twist, const Interval3& box) {
  const Interval3 turned = turn_back(box, sine_cosine_of_turns(middle(box.y) * -twist.turns));
  const Float radius = hypot(box.x, box.z).high;
  const Float swing = radius * min(half_width(box.y) * abs(twist.turns * kTurn), 2.0F);
  const Interval swings{-swing, swing};
  const Interval disc{-radius, radius};
  return {{tighter(turned.x + swings, disc), box.y, tighter(turned.z + swings, disc)},
          radius <= twist.reach};
}

HWY_INLINE WarpedBox warp_box(const Bend& bend, const Interval3& box) {
  const float k = bend.curvature;
  const Interval radius = hypot(box.x * k, mul_add(box.y, -k, 1.0F));
  const Float3 center = bend(Float3{middle(box.x), middle(box.y), 0.0F});
  const Float reach = hypot(half_width(box.x), half_width(box.y));
  const Float swing = reach / max(radius.low, 1e-9F);
  const float seam = kTurn / 2 / abs(k);
  const Mask unbroken = abs(center.x) + swing < seam;
  const Interval rounding{-1e-6F / abs(k), 1e-6F / abs(k)};
  return {
      {select(unbroken, Interval{center.x - swing, center.x + swing}, {-seam, seam}),
       tighter({center.y - reach, center.y + reach}, (radius - 1.0F) * (-1 / k) + rounding), box.z},
      unbroken & (radius.low >= bend.innermost)};
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
