// Within a small box most of an expression does not matter. This finds the part that does.
#pragma once

#include <vector>

#include "core/lower/expression.h"
#include "simd/numbers/interval.h"

namespace raylane {

/// Keeps its working memory between calls, so each thread needs its own.
class Pruner {
 public:
  /// Whether the field may be zero somewhere in the box.
  bool may_hold_surface(const Solid& solid, const Expression& expression, const Bounds& box);

  /// An expression with the same sign and surface within the box, or nothing if there is no
  /// surface. Only long chains of blends make it inexact: the field at the surface then changes by
  /// less than `tolerance`, or by less than kChainError widths of the blend if that is more.
  Expression prune(const Solid& solid, const Expression& expression, const Bounds& box,
                   float tolerance = 0);

  static constexpr float kChainError = 6e-5F;

 private:
  /// How a term reaches the root's sign.
  struct Influence {
    bool matters = false;
    Interval window{};  ///< only values in here need be right
    float ceiling = 0;  ///< to which the window may grow along a chain of blends
  };

  /// A box in one of the solid's spaces, and a ball that holds the same points.
  struct Neighbourhood {
    Vec3<Interval> box;
    Vec3f center;
    float radius;  ///< in object space; infinite if the box spans a fold
  };

  const Neighbourhood& neighbourhood_in(const Solid& solid, int32_t space);
  Interval range_of(const Solid& solid, const Primitive& primitive);
  template <bool kMirrored> void pass_influence_down(const Expression& expression, uint32_t index);
  void find_folds(const Solid& solid, const Expression& expression);
  float chain_reach(float width);

  float tolerance_ = 0;
  std::pair<float, float> last_reach_{};  ///< a blend's width, and its chain_reach
  std::vector<Interval> ranges_;
  std::vector<uint8_t> spans_fold_;  ///< whether the box spans a fold under each term
  std::vector<Influence> influences_;
  std::vector<uint32_t> positions_;
  std::array<Neighbourhood, kMaxWarpDepth + 1> neighbourhoods_{};
  std::array<int32_t, kMaxWarpDepth + 1> spaces_{};  ///< of those neighbourhoods
};

}  // namespace raylane
