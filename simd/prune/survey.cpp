// Finds the terms of an expression that matter in a box, with a different box in each lane.
//
// Up from the primitives, intervals bound each term. Down from the root, each term learns the
// window of values in which it can still move the surface, and an operand whose range misses its
// window is dropped.
#include "simd/prune/survey.h"

#include <bit>
#include <memory>
#include <numbers>

#include "simd/prune/ranges.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

/// How a term reaches the root's sign.
struct Influence {
  Interval window;  ///< only values in here need be right
  Interval core;    ///< the window as it was before the blends above widened it
  Mask matters;
  float widest;  ///< of those blends
  uint32_t term;
};

/// Through blends of width k, a change in an operand shrinks by at least e^2.45 for each k that the
/// result lies below it, so an operand n widths from the surface is worth up to 0.6·k·e^(−2.45·n).
/// Returns the distance beyond which an operand is not worth the tolerance.
HWY_INLINE float blend_reach(float width, float tolerance) {
  if (width == 0) return 0;
  // The exponent alone is logarithm enough, and is the same in every C library.
  const auto halvings =
      static_cast<float>(127 - (std::bit_cast<int32_t>(max(tolerance / width, kBlendError)) >> 23));
  return max(halvings * (std::numbers::ln2_v<float> / 2.45F) - 0.2F, 1.5F) * width;
}

class Surveyor {
 public:
  HWY_INLINE Surveyor(const Survey& survey, RangeFinder& finder, const Interval* ranges,
                      int first_box)
      : terms_(survey.terms),
        tolerance_(survey.tolerance),
        kept_(survey.kept),
        finder_(finder),
        ranges_(ranges),
        first_box_(first_box) {}

  void mark_terms(Mask has_surface) {
    // The smaller operand is visited first, so this many can be waiting at most.
    std::array<Influence, kDistanceRegisters + 1> pending;
    Influence* top = pending.data();
    hand_down(
        {{0.0F, 0.0F}, {0.0F, 0.0F}, has_surface, 0, static_cast<uint32_t>(terms_.size() - 1)},
        top);
    while (top != pending.data()) {
      const Influence own = *--top;
      const Combine how = terms_[own.term].combine;
      if (is_minimum(how)) {
        pass_down<false>(own, top);
      } else if (is_maximum(how)) {
        pass_down<true>(own, top);
      } else {
        pass_to_both(own, top);
      }
    }
  }

 private:
  HWY_INLINE void hand_down(const Influence& influence, Influence*& top) {
    const unsigned lanes = to_bits(influence.matters);
    kept_[influence.term] |= static_cast<uint8_t>(lanes << first_box_);
    if (lanes != 0 && !terms_[influence.term].is_primitive()) *top++ = influence;
  }

  /// A maximum is a minimum seen in a mirror.
  template <bool kMirrored> static HWY_INLINE Interval as_minimum(Interval range) {
    return kMirrored ? -range : range;
  }

  template <bool kMirrored> HWY_INLINE void pass_down(const Influence& own, Influence*& top) {
    const Term& term = terms_[own.term];
    const auto [larger, smaller] = operands_by_size(terms_, own.term);
    const Interval window = as_minimum<kMirrored>(own.window);
    const Interval a = as_minimum<kMirrored>(ranges_[larger]);
    const Interval b = as_minimum<kMirrored>(ranges_[smaller]);
    const float k = term.blend.width;

    // An operand that stays k above the window, or k above the other operand, has no effect.
    const Float a_limit = min(window.high, b.high) + k;
    const Float b_limit = min(window.high, a.high) + k;
    Mask keeps_b = b.low < b_limit;
    Mask keeps_a = (a.low < a_limit) | !keeps_b;
    if (term.caps_jumps) {
      // A cap leaves the sign alone, but without it a ray could step across a fold into the next
      // copy.
      const Mask needed = finder_.meets_jumps(subtree(terms_, term.index)) &
                          (as_minimum<kMirrored>(ranges_[own.term - 1]).low <
                           as_minimum<kMirrored>(ranges_[term.index]).high);
      keeps_a = keeps_a | needed;
      keeps_b = keeps_b | needed;
      const Mask only_cap = cap_prevails(term, ranges_[own.term - 1]);
      Mask& keeps_left = larger == term.index ? keeps_a : keeps_b;
      Mask& keeps_cap = larger == term.index ? keeps_b : keeps_a;
      keeps_left = but_not(keeps_left, only_cap);
      keeps_cap = keeps_cap | only_cap;
    }

    // A smooth blend is below the window's top w only while √(a − w) + √(b − w) < √k, and a chamfer
    // while (a − w) + (b − w) < k.
    const bool chamfered = is_chamfer(term.combine);
    const Float b_above = min(max(b.low - window.high, 0.0F), k);
    const Float room = sqrt(k) - sqrt(b_above);
    const Float a_top = chamfered ? window.high + (k - b_above) : mul_add(room, room, window.high);
    const Float a_high = select(keeps_b, min(a_limit, a_top), window.high);
    const Float b_high = select(keeps_a, b_limit, window.high);
    const float widest = max(own.widest, chamfered ? kChamferReach * k : k);
    const float reach = blend_reach(widest, tolerance_);
    hand_down({confine(as_minimum<kMirrored>({window.low, a_high}), own.core, reach, larger),
               own.core, own.matters & keeps_a, widest, larger},
              top);
    hand_down({confine(as_minimum<kMirrored>({window.low, b_high}), own.core, reach, smaller),
               own.core, own.matters & keeps_b, widest, smaller},
              top);
  }

  /// A morph, a displacement or a shell needs both operands. Each one's window is all that could
  /// bring the result into its own, whatever the other is.
  HWY_INLINE void pass_to_both(const Influence& own, Influence*& top) {
    const Term& term = terms_[own.term];
    const auto [larger, smaller] = operands_by_size(terms_, own.term);
    for (const uint32_t operand : {larger, smaller}) {
      const Interval other = ranges_[operand == larger ? smaller : larger];
      Interval window = own.window - other;
      if (term.combine == Combine::shell) window = {-abs(window).high, abs(window).high};
      if (term.combine == Combine::mix) {
        const float share = operand == term.index ? 1 - term.blend.factor : term.blend.factor;
        window = (own.window - other * (1 - share)) * (1 / share);
      }
      hand_down({window, window, own.matters, 0, operand}, top);
    }
  }

  /// Stops a window from growing with every blend. The term's own blend will add its width again.
  HWY_INLINE Interval confine(Interval window, Interval core, float reach, uint32_t term) const {
    const float limit = max(reach - terms_[term].blend.width, reach / 3);
    const Float low = core.low - limit;
    const Float high = core.high + limit;
    return {min(max(window.low, low), high), min(max(window.high, low), high)};
  }

  std::span<const Term> terms_;
  float tolerance_;
  uint8_t* kept_;
  RangeFinder& finder_;
  const Interval* ranges_;
  int first_box_;
};

}  // namespace

uint8_t run_survey(const Survey& survey) {
  const auto ranges = std::make_unique_for_overwrite<Interval[]>(survey.terms.size());
  const auto count = static_cast<int>(survey.boxes.size());
  unsigned with_surface = 0;
  for (int first = 0; first < count; first += kLanes) {
    std::array<std::array<float, kLanes>, 6> faces;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Bounds& box = survey.boxes[std::min(first + lane, count - 1)];
      for (int face = 0; face < 6; ++face)
        faces[face][lane] = (face < 3 ? box.low : box.high)[face % 3];
    }
    RangeFinder finder(*survey.solid,
                       {load(faces[0].data()), load(faces[1].data()), load(faces[2].data())},
                       {load(faces[3].data()), load(faces[4].data()), load(faces[5].data())});
    finder.find(survey.terms, ranges.get());
    const Interval& field = ranges[survey.terms.size() - 1];
    const Mask has_surface =
        (field.low <= 0.0F) & (field.high >= 0.0F) & first_lanes(std::min(count - first, kLanes));
    with_surface |= to_bits(has_surface) << first;
    if (survey.kept != nullptr)
      Surveyor(survey, finder, ranges.get(), first).mark_terms(has_surface);
  }
  return static_cast<uint8_t>(with_surface);
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
