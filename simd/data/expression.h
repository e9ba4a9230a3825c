// A field as a binary tree in postfix order: what is pruned, and then compiled to a program.
#pragma once

#include <span>
#include <utility>

#include "simd/data/solid.h"

namespace raylane {

struct Term {
  Combine combine;  ///< Combine::replace marks a primitive
  /// Far from its surface the left operand jumps, as at the folds of a repeat, or grows too steep.
  /// The right one caps it below that: at blend.factor, or at more where the left is more still.
  bool caps_jumps = false;
  /// Of the primitive, or of the left operand's term. The right operand is the term just before.
  uint32_t index = 0;
  uint32_t size = 1;  ///< of the subtree that ends with this term
  Blend blend{};

  bool is_primitive() const { return combine == Combine::replace; }
};

inline std::span<const Term> subtree(std::span<const Term> terms, uint32_t root) {
  return terms.subspan(root + 1 - terms[root].size, terms[root].size);
}

/// An operator's larger operand, then its smaller. A walk that has to remember the larger while it
/// is in the smaller remembers at most log2(size) terms.
inline std::pair<uint32_t, uint32_t> operands_by_size(std::span<const Term> terms, uint32_t root) {
  const uint32_t left = terms[root].index;
  const uint32_t right = root - 1;
  return terms[left].size >= terms[right].size ? std::pair(left, right) : std::pair(right, left);
}

/// Appends an operator on the last two subtrees.
inline void push_operator(std::vector<Term>& terms, Term term) {
  term.index = static_cast<uint32_t>(terms.size()) - 1 - terms.back().size;
  term.size = terms[term.index].size + terms.back().size + 1;
  terms.push_back(term);
}

/// Pruning nested blends changes the field at the surface by less than a survey's tolerance, or by
/// less than this many widths of the blend if that is more. All other pruning is exact.
constexpr float kBlendError = 6e-5F;

/// Along a chain of chamfers, an operand is felt as far as along smooth blends this much wider.
constexpr float kChamferReach = 4;

/// Asks which of a few boxes may hold the surface, and which terms matter in each.
struct Survey {
  static constexpr int kMaxBoxes = 8;

  const Solid* solid;
  std::span<const Term> terms;
  std::span<const Bounds> boxes;
  float tolerance = 0;
  /// Null, or a zeroed byte for each term. Bit b is set where the term matters in box b.
  uint8_t* kept = nullptr;
};

}  // namespace raylane
