// Halves boxes from the top down while the budget lasts, dropping those with no surface. On the
// way back up, two halves are merged again wherever a ray would gain nothing from them.
#include "core/accelerate/cells.h"

#include <memory>

#include "core/accelerate/both.h"
#include "core/accelerate/prune.h"

namespace raylane {
namespace {

// What a packet pays, in the units of cost_of.
constexpr float kNodeCost = 20;
constexpr float kVisitCost = 50;
constexpr float kStepCost = 25;
// The steps that it takes to pass through a cell, and on top of those to hit the surface.
constexpr float kPassingSteps = 1.5F;
constexpr float kConvexHitSteps = 2.5F;
constexpr float kHitSteps = 4;
/// The share of the rays through one of the smallest boxes that hit the surface in it.
constexpr float kHitChance = 0.5F;

/// All cells together hold at most this many times an expression's terms, or else this many terms.
/// Parts that overlap everywhere would otherwise be copied into every cell.
constexpr float kMostCopies = 64, kTermsForAnySolid = 16e6;

/// Below this many terms in all, a subtree is not worth a task of its own.
constexpr float kTaskSize = 100;

struct Branch {
  Bounds box;
  float cost = 0;     ///< for a packet, weighted by the chance of meeting the box
  float surface = 0;  ///< the chance of a hit in the box, on the same scale
  size_t nodes = 1, instructions = 0;
  uint32_t axis = TreeNode::kLeaf;
  std::array<std::unique_ptr<Branch>, 2> halves{};
  Cell cell{};
  std::vector<Instruction> code{};
};

float half_area(const Bounds& box) {
  const Vec3f size = box.high - box.low;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// What a packet pays for one expression.
class Price {
 public:
  Price(const Solid& solid, const Expression& expression)
      : step_(kStepCost + static_cast<float>(cost_of(solid, expression))),
        hit_steps_(kConvexHitSteps) {
    if (is_convex(solid, expression)) return;
    hit_steps_ = kHitSteps;
    if (solid.steepness > 1) step_ *= steepness_of(solid, expression);  // it takes more of them
  }

  float of_cell(const Bounds& box, float surface) const {
    return half_area(box) * (kVisitCost + kPassingSteps * step_) + surface * hit_steps_ * step_;
  }

 private:
  float step_, hit_steps_;
};

class CellBuilder {
 public:
  CellBuilder(const Lowered& lowered, float tolerance)
      : solid_(lowered.solid), core_(to_bounds(lowered.core)), tolerance_(tolerance) {}

  /// Cells overlap a little, so that rounding opens no crack between them.
  Bounds padded(const Bounds& box) const {
    Bounds wider = box;
    for (int axis = 0; axis < 3; ++axis) {
      wider.low[axis] -= 2e-6F * (solid_.magnitude + abs(box.low[axis]));
      wider.high[axis] += 2e-6F * (solid_.magnitude + abs(box.high[axis]));
    }
    return wider;
  }

  Expression prune_to(const Expression& expression, const Bounds& box) const {
    const Bounds wider = padded(box);
    return std::move(prune(solid_, expression, {&wider, 1}, tolerance_)[0]);
  }

  std::unique_ptr<Branch> leaf(const Expression& expression, const Bounds& box,
                               float surface) const {
    auto branch = std::make_unique<Branch>(Branch{
        .box = box, .cost = Price(solid_, expression).of_cell(box, surface), .surface = surface});
    branch->cell = compile(solid_, expression, branch->code);
    branch->instructions = branch->code.size();
    return branch;
  }

  /// The expression is already pruned to the box, and its cells may hold `copies` times its terms.
  /// Returns null where there is no surface.
  std::unique_ptr<Branch> build(const Expression& expression, const Bounds& box, float budget,
                                float copies, int depth) const {
    if (expression.empty()) return nullptr;
    const bool simplest = expression.size() == 1 && is_convex(solid_, expression);
    const bool sheds = choose_cut(box).sheds_outside;
    if (depth + kLevels > TreeNode::kMaxDepth || (!sheds && (budget < 2 || simplest)))
      return finish(expression, box);

    // One pruning pass serves up to eight boxes, so several levels are cut at once.
    const int levels = sheds ? 1 : std::min(std::ilogb(budget), kLevels);
    Split split{
        .whole = expression, .price = Price(solid_, expression), .levels = levels, .depth = depth};
    cut_and_prune(split, box);
    size_t terms = 0;
    for (const Expression& part : split.parts) terms += part.size();
    split.copies = copies * static_cast<float>(expression.size()) /
                   static_cast<float>(std::max(terms, expression.size()));
    if (split.copies < 1) return finish(expression, box);
    if (sheds) {
      split.budgets[split.cuts[1].inner_side] = budget;
    } else {
      share_out(split, budget);
    }
    return assemble(split, 1, static_cast<float>(expression.size()) + budget > kTaskSize);
  }

 private:
  static constexpr int kLevels = 3;

  struct Cut {
    int axis;
    float at;
    bool sheds_outside = false;  ///< parts the finite primitives from an endless solid's remainder
    int inner_side = 0;
  };

  /// A box cut a few times. Node n of this small tree has the halves 2n and 2n + 1.
  struct Split {
    const Expression& whole;
    Price price;
    int levels, depth;
    float copies = 0;
    std::array<Bounds, 2 << kLevels> boxes{};
    std::array<Cut, 1 << kLevels> cuts{};
    Pruned parts{};
    std::array<float, 1 << kLevels> budgets{};
  };

  void cut_and_prune(Split& split, const Bounds& box) const {
    const int count = 1 << split.levels;
    split.boxes[1] = box;
    for (int node = 1; node < count; ++node) {
      const Cut cut = split.cuts[node] = choose_cut(split.boxes[node]);
      split.boxes[2 * node] = split.boxes[2 * node + 1] = split.boxes[node];
      split.boxes[2 * node].high[cut.axis] = split.boxes[2 * node + 1].low[cut.axis] = cut.at;
    }
    std::array<Bounds, Survey::kMaxBoxes> wider{};
    for (int part = 0; part < count; ++part) wider[part] = padded(split.boxes[count + part]);
    split.parts = prune(solid_, split.whole, std::span(wider).first(count), tolerance_);
  }

  /// Longer expressions get more. An empty part takes a little too, so that the search for a
  /// surface that is not there ends.
  static void share_out(Split& split, float budget) {
    float total = 0;
    for (int part = 0; part < 1 << split.levels; ++part) {
      split.budgets[part] = max(std::sqrt(static_cast<float>(split.parts[part].size())), 0.3F);
      total += split.budgets[part];
    }
    for (float& share : split.budgets) share = budget * (share / total);
  }

  std::unique_ptr<Branch> assemble(Split& split, int node, bool in_parallel) const {
    if (const int part = node - (1 << split.levels); part >= 0) {
      const Expression expression = std::move(split.parts[part]);
      return build(expression, split.boxes[node], split.budgets[part], split.copies,
                   split.depth + split.levels);
    }
    std::array<std::unique_ptr<Branch>, 2> halves;
    for_both(in_parallel,
             [&](int side) { halves[side] = assemble(split, 2 * node + side, in_parallel); });
    if (!halves[0] || !halves[1]) return std::move(halves[halves[0] ? 0 : 1]);
    return join(split, split.cuts[node].axis, std::move(halves));
  }

  Cut choose_cut(const Bounds& box) const {
    const Vec3f size = box.high - box.low;
    const float core_size = largest(core_.high - core_.low);
    const bool meets_core = smallest(min(box.high, core_.high) - max(box.low, core_.low)) > 0;
    for (int axis = 0; axis < 3 && meets_core; ++axis) {
      if (box.low[axis] < core_.low[axis] - core_size) return {axis, core_.low[axis], true, 1};
      if (box.high[axis] > core_.high[axis] + core_size) return {axis, core_.high[axis], true, 0};
    }
    const int axis = size.x == largest(size) ? 0 : size.y == largest(size) ? 1 : 2;
    return {axis, (box.low[axis] + box.high[axis]) / 2};
  }

  /// Trims empty slices from each face of a box that will not be cut again.
  std::unique_ptr<Branch> finish(const Expression& expression, Bounds box) const {
    for (const float share : {0.5F, 0.25F}) {
      const Vec3f thickness = (box.high - box.low) * share;
      const Bounds inner{box.low + thickness, box.high - thickness};
      std::array<Bounds, 6> slices{};
      for (int face = 0; face < 6; ++face) {
        Bounds slice = box;
        (face < 3 ? slice.high : slice.low)[face % 3] =
            (face < 3 ? inner.low : inner.high)[face % 3];
        slices[face] = padded(slice);
      }
      const unsigned full = boxes_with_surface(solid_, expression, slices);
      for (int face = 0; face < 6; ++face) {
        if ((full >> face & 1) == 0)
          (face < 3 ? box.low : box.high)[face % 3] = (face < 3 ? inner.low : inner.high)[face % 3];
      }
      if (share == 0.5F && ((full | full >> 3) & 0b111) != 0b111)
        return nullptr;  // two empty halves
    }
    return leaf(expression, box, kHitChance * half_area(box));
  }

  std::unique_ptr<Branch> join(const Split& split, int axis,
                               std::array<std::unique_ptr<Branch>, 2> halves) const {
    const Branch& lower = *halves[0];
    const Branch& upper = *halves[1];
    const Bounds box{min(lower.box.low, upper.box.low), max(lower.box.high, upper.box.high)};
    const float cost = half_area(box) * kNodeCost + lower.cost + upper.cost;
    const float surface = lower.surface + upper.surface;
    if (split.price.of_cell(box, surface) <= cost) return leaf(split.whole, box, surface);
    return std::make_unique<Branch>(Branch{.box = box,
                                           .cost = cost,
                                           .surface = surface,
                                           .nodes = 1 + lower.nodes + upper.nodes,
                                           .instructions = lower.instructions + upper.instructions,
                                           .axis = static_cast<uint32_t>(axis),
                                           .halves = std::move(halves)});
  }

  const Solid& solid_;
  Bounds core_;
  float tolerance_;
};

/// Where a branch goes in the solid's arrays.
struct Offsets {
  size_t node, cell, instruction;
};

void flatten(const CellBuilder& builder, std::unique_ptr<Branch> branch, Offsets at, Solid& solid) {
  TreeNode& node = solid.tree[at.node];
  node = {builder.padded(branch->box), branch->axis, static_cast<uint32_t>(at.cell)};
  if (branch->axis == TreeNode::kLeaf) {
    solid.cells[at.cell] = branch->cell;
    solid.cells[at.cell].first = static_cast<uint32_t>(at.instruction);
    std::ranges::copy(branch->code,
                      solid.code.begin() + static_cast<std::ptrdiff_t>(at.instruction));
    return;
  }
  const Branch& lower = *branch->halves[0];
  const std::array<Offsets, 2> starts{
      Offsets{at.node + 1, at.cell, at.instruction},
      Offsets{at.node + 1 + lower.nodes, at.cell + (lower.nodes + 1) / 2,
              at.instruction + lower.instructions}};
  node.index = static_cast<uint32_t>(starts[1].node);
  for_both(static_cast<float>(branch->nodes) > 10 * kTaskSize, [&](int side) {
    flatten(builder, std::move(branch->halves[side]), starts[side], solid);
  });
}

}  // namespace

void build_cells(Lowered& lowered, float budget, float tolerance) {
  if (lowered.box.isEmpty()) return;
  const CellBuilder builder(lowered, tolerance);
  const Bounds box = to_bounds(lowered.box);
  const float copies =
      std::max(kMostCopies, kTermsForAnySolid / static_cast<float>(lowered.expression.size()));
  std::unique_ptr<Branch> root =
      budget > 0 ? builder.build(builder.prune_to(lowered.expression, box), box, budget, copies, 0)
                 : builder.leaf(lowered.expression, box, 0);
  if (!root) return;
  Solid& solid = lowered.solid;
  solid.has_jumps = std::ranges::any_of(lowered.expression, &Term::caps_jumps);
  solid.tree.resize(root->nodes);
  solid.cells.resize((root->nodes + 1) / 2);
  solid.code.resize(root->instructions);
  flatten(builder, std::move(root), {0, 0, 0}, solid);
}

}  // namespace raylane
