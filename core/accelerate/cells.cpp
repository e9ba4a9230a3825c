// Halves boxes from the top down while the budget lasts, dropping those with no surface. On the
// way back up, two halves are merged again wherever a ray would gain nothing from them.
#include "core/accelerate/cells.h"

#include <memory>

#include "core/accelerate/both.h"
#include "core/accelerate/prune.h"

namespace raylane {
namespace {

inline float tune(const char* name, float fallback) {
  const char* v = getenv(name);
  return v ? (float)atof(v) : fallback;
}
// What a packet pays, in the units of cost_of.
const float kNodeCost = tune("T_NODE", 20);
const float kVisitCost = tune("T_VISIT", 50);
const float kStepCost = tune("T_STEP", 25);
const float kConvexSteps = tune("T_CSTEPS", 2.5F);
const float kGeneralSteps = tune("T_GSTEPS", 4);
const int kShrinkRounds = (int)tune("T_SHRINK", 1);
const float kSharePower = tune("T_POWER", 0.5);
const float kPassSteps = tune("T_PASS", 1.5);
const float kSurfaceShare = tune("T_SURF", 0.3);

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

Pruner& pruner() {
  thread_local Pruner own;
  return own;
}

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

  Expression prune(const Expression& expression, const Bounds& box) const {
    return pruner().prune(solid_, expression, padded(box), tolerance_);
  }

  std::unique_ptr<Branch> leaf(const Expression& expression, const Bounds& box,
                               float surface) const {
    auto branch = std::make_unique<Branch>(
        Branch{.box = box, .cost = leaf_cost(expression, box, surface), .surface = surface});
    branch->cell = compile(solid_, expression, branch->code);
    branch->instructions = branch->code.size();
    return branch;
  }

  /// The expression is already pruned to the box. Returns null where there is no surface.
  std::unique_ptr<Branch> build(const Expression& expression, const Bounds& box, float budget,
                                int depth) const {
    if (expression.empty()) return nullptr;
    const Cut cut = choose_cut(box);
    const bool simplest = expression.size() == 1 && is_convex(solid_, expression);
    if (depth == TreeNode::kMaxDepth || (!cut.sheds_outside && (budget < 2 || simplest)))
      return finish(expression, box);

    std::array<Bounds, 2> boxes{box, box};
    boxes[0].high[cut.axis] = boxes[1].low[cut.axis] = cut.at;
    const bool in_parallel = static_cast<float>(expression.size()) + budget > kTaskSize;
    std::array<Expression, 2> parts;
    for_both(in_parallel && expression.size() > 200,
             [&](int side) { parts[side] = prune(expression, boxes[side]); });

    // An empty half costs a little too, so that the search for a surface that is not there ends.
    const float kept = parts[0].empty() || parts[1].empty() ? 0.8F : 1.0F;
    const std::array<float, 2> weights{std::pow((float)parts[0].size(), kSharePower),
                                       std::pow((float)parts[1].size(), kSharePower)};
    std::array<std::unique_ptr<Branch>, 2> halves;
    for_both(in_parallel, [&](int side) {
      float share = kept * weights[side] / max(weights[0] + weights[1], 1.0F);
      if (cut.sheds_outside) share = side == cut.inner_side ? 1 : 0;
      halves[side] = build(parts[side], boxes[side], budget * share, depth + 1);
    });
    if (!halves[0] || !halves[1]) return std::move(halves[halves[0] ? 0 : 1]);
    return join(expression, cut.axis, std::move(halves));
  }

 private:
  struct Cut {
    int axis;
    float at;
    bool sheds_outside = false;  ///< parts the finite primitives from an endless solid's remainder
    int inner_side = 0;
  };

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

  float leaf_cost(const Expression& expression, const Bounds& box, float surface) const {
    const float step = kStepCost + static_cast<float>(cost_of(solid_, expression));
    return half_area(box) * (kVisitCost + kPassSteps * step) +
           surface * step * (is_convex(solid_, expression) ? kConvexSteps : kGeneralSteps);
  }

  /// Trims empty slices from each face of a box that will not be cut again.
  std::unique_ptr<Branch> finish(const Expression& expression, Bounds box) const {
    bool trimmed = false;
    float share = 0.5F;
    for (int round = 0; round < kShrinkRounds; ++round, share /= 2) {
      for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const bool upper = face % 2 == 1;
        const float thickness = (box.high[axis] - box.low[axis]) * share;
        const float at = upper ? box.high[axis] - thickness : box.low[axis] + thickness;
        Bounds slice = box;
        (upper ? slice.low : slice.high)[axis] = at;
        if (pruner().may_hold_surface(solid_, expression, padded(slice))) continue;
        (upper ? box.high : box.low)[axis] = at;
        trimmed = true;
      }
    }
    if (!trimmed) return leaf(expression, box, kSurfaceShare * half_area(box));
    const Expression shorter = prune(expression, box);
    return shorter.empty() ? nullptr : leaf(shorter, box, kSurfaceShare * half_area(box));
  }

  std::unique_ptr<Branch> join(const Expression& expression, int axis,
                               std::array<std::unique_ptr<Branch>, 2> halves) const {
    const Branch& lower = *halves[0];
    const Branch& upper = *halves[1];
    const Bounds box{min(lower.box.low, upper.box.low), max(lower.box.high, upper.box.high)};
    const float cost = half_area(box) * kNodeCost + lower.cost + upper.cost;
    const float surface = lower.surface + upper.surface;
    if (leaf_cost(expression, box, surface) <= cost) return leaf(expression, box, surface);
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
  std::unique_ptr<Branch> root =
      budget > 0 ? builder.build(builder.prune(lowered.expression, box), box, budget, 0)
                 : builder.leaf(lowered.expression, box, 0);
  if (!root) return;
  Solid& solid = lowered.solid;
  solid.tree.resize(root->nodes);
  solid.cells.resize((root->nodes + 1) / 2);
  solid.code.resize(root->instructions);
  flatten(builder, std::move(root), {0, 0, 0}, solid);
}

}  // namespace raylane
