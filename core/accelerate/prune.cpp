// Two passes. Up from the primitives, interval arithmetic bounds each term over the box. Down from
// the root, each term learns the window of values in which it can still move the surface; an
// operand whose range misses its window is dropped.
#include "core/accelerate/prune.h"

#include <numbers>
#include <utility>

namespace raylane {
namespace {

Interval combine_ranges(const Term& term, Interval a, Interval b) {
  // Every operator rises with both operands.
  return {combine(term.combine, a.low, b.low, term.blend),
          combine(term.combine, a.high, b.high, term.blend)};
}

/// The fold of a range that spans several copies: half a spacing each way, and any overhang.
Interval fold_range(const Row& row, Interval x) {
  const Interval copies = row.nearest_copy(x);
  const Interval ends{row(x.low), row(x.high)};
  if (copies.low == copies.high) return ends;
  return {min(ends.low, -row.spacing / 2), max(ends.high, row.spacing / 2)};
}

}  // namespace

const Pruner::Neighbourhood& Pruner::neighbourhood_in(const Solid& solid, int32_t space) {
  if (space == kObjectSpace) return neighbourhoods_[0];
  const Warp& warp = solid.warps[space];
  Neighbourhood& inner = neighbourhoods_[warp.depth];
  if (std::exchange(spaces_[warp.depth], space) == space) return inner;
  const Neighbourhood& outer = neighbourhood_in(solid, warp.parent);
  const Vec3<Interval> unfolded = warp.frame(outer.box);
  inner.center = warp.fold(warp.frame(outer.center));
  inner.radius = outer.radius;
  for (int axis = 0; axis < 3; ++axis) {
    const Row& row = warp.fold.rows[axis];
    inner.box[axis] = fold_range(row, unfolded[axis]);
    if (row.nearest_copy(unfolded[axis].low) != row.nearest_copy(unfolded[axis].high))
      inner.radius = kInfinity;
  }
  return inner;
}

Interval Pruner::range_of(const Solid& solid, const Primitive& primitive) {
  const Neighbourhood& near = primitive.space == kObjectSpace
                                  ? neighbourhoods_[0]
                                  : neighbourhood_in(solid, primitive.space);
  return std::visit(
      [&](const auto& shape) {
        if (primitive.only_shifted) return shape(near.box + primitive.frame.shift) * primitive.gain;
        // Turning widens a box. It then often says more that a distance changes no faster than the
        // point moves, or, in a large box, that the primitive lies in a ball.
        const float middle = shape(primitive.frame(near.center)) * primitive.gain;
        const Interval range = tighter(shape(primitive.frame(near.box)) * primitive.gain,
                                       {middle - near.radius, middle + near.radius});
        if (near.radius <= primitive.radius) return range;
        const Interval outside{length(near.box - primitive.center).low - primitive.radius,
                               kInfinity};
        return tighter(range, primitive.gain > 0 ? outside : -outside);
      },
      primitive.shape);
}

bool Pruner::may_hold_surface(const Solid& solid, const Expression& expression, const Bounds& box) {
  // In a huge box a distance and the radius nearly cancel, so the radius allows for their rounding.
  neighbourhoods_[0] = {{{box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}},
                        (box.low + box.high) * 0.5F,
                        length(box.high - box.low) * 0.50001F};
  spaces_.fill(kObjectSpace);
  ranges_.resize(expression.size());
  for (size_t i = 0; i < expression.size(); ++i) {
    const Term& term = expression[i];
    ranges_[i] = term.is_primitive() ? range_of(solid, solid.primitives[term.index])
                                     : combine_ranges(term, ranges_[term.index], ranges_[i - 1]);
  }
  return ranges_.back().low <= 0 && ranges_.back().high >= 0;
}

/// Along a chain of blends of width k, a change in the running fold shrinks by at least e^2.45 for
/// each k that the fold descends, so an operand n widths above the surface is worth about
/// k·e^(−2.45·n). Returns how far above its window the fold must be right.
float Pruner::chain_reach(float width) {
  if (last_reach_.first != width) {
    // Whole powers of two keep this free of the C library's rounding.
    const auto halvings = static_cast<float>(-std::ilogb(max(tolerance_ / width, kChainError)));
    last_reach_ = {width, max(halvings * (std::numbers::ln2_v<float> / 2.45F) - 1, 0.5F) * width};
  }
  return last_reach_.second;
}

/// A maximum is a minimum seen in a mirror.
template <bool kMirrored>
void Pruner::pass_influence_down(const Expression& expression, uint32_t index) {
  const Term& term = expression[index];
  const auto as_minimum = [](Interval range) { return kMirrored ? -range : range; };
  const Influence own = influences_[index];
  const Interval window = as_minimum(own.window);
  const float k = term.blend.width;

  // The fold is the operand that may be a long chain.
  uint32_t fold = term.index;
  uint32_t other = index - 1;
  if (expression[fold].is_primitive()) std::swap(fold, other);
  const Interval a = as_minimum(ranges_[fold]);
  const Interval b = as_minimum(ranges_[other]);
  const float ceiling = min(own.ceiling, window.high + (k > 0 ? chain_reach(k) : 0));
  const auto hand_down = [&](uint32_t operand, float high) {
    const Term& next = expression[operand];
    const bool continues_chain =
        operand == fold && next.combine == term.combine && next.blend.width == k;
    influences_[operand] = {true, as_minimum({window.low, max(high, window.low)}),
                            continues_chain ? ceiling : kInfinity};
  };

  // A cap leaves the sign alone, but without it a ray could step across a fold into the next copy.
  if (term.caps_jumps && spans_fold_[term.index] != 0 &&
      as_minimum(ranges_[index - 1]).low < as_minimum(ranges_[term.index]).high) {
    hand_down(fold, window.high);
    return hand_down(other, window.high);
  }

  // An operand that stays k above the window, or k above the other operand, has no effect.
  const float a_limit = min(window.high, b.high) + k;
  const float b_limit = min(window.high, a.high) + k;
  if (b.low >= b_limit) return hand_down(fold, window.high);
  if (a.low >= a_limit) return hand_down(other, window.high);
  // The blend is below the window's top w only while √(a − w) + √(b − w) < √k.
  const float room = sqrt(k) - sqrt(max(b.low - window.high, 0.0F));
  hand_down(fold, min(min(a_limit, window.high + room * room), ceiling));
  hand_down(other, b_limit);
}

void Pruner::find_folds(const Solid& solid, const Expression& expression) {
  spans_fold_.resize(expression.size());
  for (size_t i = 0; i < expression.size(); ++i) {
    const Term& term = expression[i];
    const bool spans =
        term.is_primitive()
            ? neighbourhood_in(solid, solid.primitives[term.index].space).radius == kInfinity
            : spans_fold_[term.index] != 0 || spans_fold_[i - 1] != 0;
    spans_fold_[i] = spans ? 1 : 0;
  }
}

Expression Pruner::prune(const Solid& solid, const Expression& expression, const Bounds& box,
                         float tolerance) {
  if (!may_hold_surface(solid, expression, box)) return {};
  tolerance_ = tolerance;
  last_reach_ = {};
  const auto size = static_cast<uint32_t>(expression.size());
  if (!solid.warps.empty()) find_folds(solid, expression);
  influences_.assign(size, {});
  influences_.back() = {true, {0, 0}, kInfinity};
  size_t primitives = 0;
  for (uint32_t i = size; i-- > 0;) {
    if (!influences_[i].matters) continue;
    if (expression[i].is_primitive()) {
      ++primitives;
    } else if (expression[i].combine == Combine::max ||
               expression[i].combine == Combine::smooth_max) {
      pass_influence_down<true>(expression, i);
    } else {
      pass_influence_down<false>(expression, i);
    }
  }

  Expression kept;
  kept.reserve(2 * primitives - 1);
  positions_.resize(size);
  for (uint32_t i = 0; i < size; ++i) {
    if (!influences_[i].matters) continue;
    const Term& term = expression[i];
    if (term.is_primitive()) {
      kept.push_back(term);
    } else if (influences_[term.index].matters && influences_[i - 1].matters) {
      kept.push_back({term.combine, positions_[term.index], term.blend, term.caps_jumps});
    }
    positions_[i] = static_cast<uint32_t>(kept.size()) - 1;
  }
  return kept;
}

}  // namespace raylane
