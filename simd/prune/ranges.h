// Bounds each term of an expression over a box, with a different box in each lane.
#pragma once

#include <array>
#include <utility>

#include "simd/data/expression.h"
#include "simd/numbers/interval.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A box in one of a solid's spaces, and a ball that holds the same points.
struct Neighbourhood {
  Vec3<Interval> box;
  Float3 center;
  Float radius;  ///< in object space; infinite if the box spans a fold
};

template <size_t kShape>
Interval primitive_range(const Primitive& primitive, const Neighbourhood& near) {
  const auto& shape = *std::get_if<kShape>(&primitive.shape);
  if (primitive.only_shifted) return shape(near.box + primitive.frame.shift) * primitive.gain;
  // Turning widens a box. It then often says more that a distance changes no faster than the point
  // moves, or, in a large box, that the primitive lies in a ball.
  const Float middle = shape(primitive.frame(near.center)) * primitive.gain;
  const Interval range = tighter(shape(primitive.frame(near.box)) * primitive.gain,
                                 {middle - near.radius, middle + near.radius});
  const Interval outside{length(near.box - primitive.center).low - primitive.radius, kInfinity};
  return tighter(range, primitive.gain > 0 ? outside : -outside);
}

template <size_t... kShapes>
constexpr auto make_range_functions(std::index_sequence<kShapes...> /*shapes*/) {
  return std::array{&primitive_range<kShapes>...};
}

class RangeFinder {
 public:
  HWY_INLINE RangeFinder(const Solid& solid, const Float3& low, const Float3& high)
      : solid_(solid) {
    // In a huge box a distance and the radius nearly cancel, so the radius allows for their
    // rounding.
    near_[0] = {{{low.x, high.x}, {low.y, high.y}, {low.z, high.z}},
                (low + high) * 0.5F,
                length(high - low) * 0.50001F};
    spaces_.fill(kObjectSpace);
  }

  void find(std::span<const Term> terms, Interval* ranges) {
    static constexpr auto kRangeOf =
        make_range_functions(std::make_index_sequence<std::variant_size_v<Shape>>{});
    for (size_t i = 0; i < terms.size(); ++i) {
      const Term& term = terms[i];
      if (term.is_primitive()) {
        const Primitive& primitive = solid_.primitives[term.index];
        ranges[i] = kRangeOf[primitive.shape.index()](primitive, neighbourhood_in(primitive.space));
      } else {
        // Every operator rises with both operands.
        const Interval& a = ranges[term.index];
        const Interval& b = ranges[i - 1];
        ranges[i] = {combine(term.combine, a.low, b.low, term.blend),
                     combine(term.combine, a.high, b.high, term.blend)};
      }
    }
  }

  /// The lanes whose box spans a fold on the way to any of these terms' primitives.
  Mask spans_fold(std::span<const Term> terms) {
    Float radius = 0.0F;
    for (const Term& term : terms) {
      if (term.is_primitive())
        radius = max(radius, neighbourhood_in(solid_.primitives[term.index].space).radius);
    }
    return equal(radius, kInfinity);
  }

 private:
  HWY_INLINE const Neighbourhood& neighbourhood_in(int32_t space) {
    return space == kObjectSpace ? near_[0] : neighbourhood_in_warp(space);
  }

  const Neighbourhood& neighbourhood_in_warp(int32_t space) {
    const Warp& warp = solid_.warps[space];
    Neighbourhood& inner = near_[warp.depth];
    if (std::exchange(spaces_[warp.depth], space) == space) return inner;
    const Neighbourhood& outer =
        warp.parent == kObjectSpace ? near_[0] : neighbourhood_in_warp(warp.parent);
    const Vec3<Interval> unfolded = warp.frame(outer.box);
    inner.center = warp.fold(warp.frame(outer.center));
    inner.radius = outer.radius;
    for (int axis = 0; axis < 3; ++axis) {
      // A range that spans several copies folds to half a spacing each way, and any overhang.
      const Row& row = warp.fold.rows[axis];
      const auto [low, high] = unfolded[axis];
      const Mask one_copy = equal(row.nearest_copy(low), row.nearest_copy(high));
      inner.box[axis] = {select(one_copy, row(low), min(row(low), -row.spacing / 2)),
                         select(one_copy, row(high), max(row(high), row.spacing / 2))};
      inner.radius = select(one_copy, inner.radius, kInfinity);
    }
    return inner;
  }

  const Solid& solid_;
  std::array<Neighbourhood, kMaxWarpDepth + 1> near_;
  std::array<int32_t, kMaxWarpDepth + 1> spaces_;  ///< of those neighbourhoods
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
