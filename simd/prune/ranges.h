// Bounds each term of an expression over a box, with a different box in each lane.
#pragma once

#include <array>
#include <utility>

#include "simd/data/expression.h"
#include "simd/glsl/field.h"
#include "simd/numbers/gather.h"
#include "simd/prune/neighbourhood.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// A box in one of a solid's spaces, and a ball that holds the same points.
struct Neighbourhood {
  Vec3<Interval> box;
  Float3 center;
  Float radius;  ///< in object space; infinite if a warp is not tame in the box
};

/// From one value in the middle of the box, and how fast the field can change.
template <Outlined S>
HWY_INLINE Interval sampled_range(const S& shape, const Primitive& primitive,
                                  const Neighbourhood& near) {
  const Outline outline = shape.outline();
  const Interval3 box = primitive.frame(near.box);
  const Float3 center{middle(box.x), middle(box.y), middle(box.z)};
  // Turning widens a box, but not the ball.
  const Float change =
      min(hypot(half_width(box.x), half_width(box.y), half_width(box.z)) * outline.steepness,
          mul_add(length(center - primitive.frame(near.center)), outline.steepness,
                  near.radius * max(primitive.steepness / abs(primitive.gain), 1e-30F)));
  const Float value = shape(center);
  const Float lowest = max(Box{outline.half_size, 0}(box).low, outline.lowest);
  return tighter({value - change, value + change}, {lowest, outline.highest});
}

/// Without the primitive's bias.
template <size_t kShape>
Interval primitive_range(const Primitive& primitive, const Neighbourhood& near) {
  const auto& shape = *std::get_if<kShape>(&primitive.shape);
  Interval range;
  if constexpr (std::is_same_v<decltype(shape), const Scripted&>) {
    // All that is sure of GLSL is the box that it is cut to.
    const auto [low, high] = shape.field->bounds;
    const Interval cut =
        Box{(high - low) * 0.5F, 0}(primitive.frame(near.box) - (high + low) * 0.5F);
    range = Interval{cut.low, max(cut.high, glsl::kLargestValue)} * primitive.gain;
  } else if constexpr (Outlined<decltype(shape)>) {
    range = sampled_range(shape, primitive, near) * primitive.gain;
  } else {
    if (primitive.only_shifted) return shape(near.box + primitive.frame.shift) * primitive.gain;
    // Turning widens a box. It then often says more that a distance changes no faster than the
    // point moves, or, in a large box, that the primitive lies in a ball.
    const Float value = shape(primitive.frame(near.center)) * primitive.gain;
    const Float change = near.radius * primitive.steepness;
    range = tighter(shape(primitive.frame(near.box)) * primitive.gain,
                    {value - change, value + change});
  }
  const Interval outside{length(near.box - primitive.center).low - primitive.radius, kInfinity};
  return tighter(range, primitive.gain > 0 ? outside : -outside);
}

/// Where the right operand of a term that caps jumps is known to be the result.
HWY_INLINE Mask cap_prevails(const Term& term, Interval cap) {
  return term.combine == Combine::min ? cap.low > term.blend.factor : cap.high < term.blend.factor;
}

HWY_INLINE Interval operator_range(const Term& term, Interval a, Interval b) {
  if (term.combine == Combine::shell) return combine<Combine::shell>(a, b, term.blend);
  // Every other operator rises with both operands.
  const Interval range{combine(term.combine, a.low, b.low, term.blend),
                       combine(term.combine, a.high, b.high, term.blend)};
  return term.caps_jumps ? select(cap_prevails(term, b), b, range) : range;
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
        ranges[i] =
            kRangeOf[primitive.shape.index()](primitive, neighbourhood_in(primitive.space)) +
            primitive.bias;
      } else {
        ranges[i] = operator_range(term, ranges[term.index], ranges[i - 1]);
      }
    }
  }

  /// The lanes in whose box a warp is not tame, on the way to any of these terms' primitives.
  Mask meets_jumps(std::span<const Term> terms) {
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
    with_map(warp.map, [&](const auto& map) HWY_ATTR {
      const WarpedBox image = warp_box(map, warp.frame(outer.box));
      inner = {image.box, map(warp.frame(outer.center)),
               select(image.tame, outer.radius, kInfinity)};
    });
    return inner;
  }

  const Solid& solid_;
  std::array<Neighbourhood, kMaxWarpDepth + 1> near_;
  std::array<int32_t, kMaxWarpDepth + 1> spaces_;  ///< of those neighbourhoods
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
