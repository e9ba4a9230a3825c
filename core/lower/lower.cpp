// Transforms fold into each primitive's matrix, and negations sink to the primitives (De Morgan),
// which leaves only minima and maxima between them.
#include "core/lower/lower.h"

#include <fmt/format.h>

#include "core/lower/repeat.h"

namespace raylane {
namespace {

constexpr int32_t kNoCoat = -1;
/// In world units. Beyond this an endless solid is cut off, so that its squares fit a float.
constexpr double kHorizon = 1e12;

/// What a node inherits.
struct Context {
  Pose frame;  ///< from `space` to the node's space
  int32_t space = kObjectSpace;
  double gain;       ///< from the node's distances to the object's; negative inside a cutter
  double level = 0;  ///< up to which the object's blends feel the node, in world units
  int32_t coat = kNoCoat;
  std::optional<int32_t> id{};

  void enter(const Pose& pose, double scale) {
    frame = pose.inverse(Eigen::Affine) * frame;
    gain *= scale;
  }
};

/// A node whose operands are being lowered.
struct Visit {
  const Node* node;
  Context context;
  size_t operand_count;
  size_t done = 0;
  size_t first_term = 0;
  std::unique_ptr<RepeatPlan> plan{};
};

class Lowering {
 public:
  Lowering(const Model& model, Lowered& result)
      : nodes_(model.nodes), solid_(result.solid), terms_(result.expression) {}

  void run(const Context& root) {
    begin(nodes_[0], root);
    while (!visits_.empty()) {
      Visit& visit = visits_.back();
      if (visit.done > 1) join(visit);

      if (visit.done < visit.operand_count) {
        const size_t operand = visit.done++;
        visit.plan ? begin_copy(visit, operand) : begin_child(visit, operand);
        continue;
      }
      if (visit.plan && visit.plan->gap < kEndless) cap_at_gap(visit);
      visits_.pop_back();
    }
  }

 private:
  void begin(const Node& node, Context context) {
    context.enter(node.pose, node.scale);
    if (node.material) context.coat = add_coat(*node.material, context);
    if (node.id) context.id = node.id;
    if (const auto* leaf = std::get_if<Leaf>(&node.content)) {
      if (solid_.primitives.size() >= kMaxPrimitives) throw_too_many(node);
      context.enter(leaf->pose, leaf->scale);
      return add_primitive(leaf->shape, leaf->box.max().cwiseMax(-leaf->box.min()).norm(), context);
    }
    Visit visit{.node = &node,
                .context = context,
                .operand_count = node.child_count,
                .first_term = terms_.size()};
    const double scale = std::abs(context.gain);
    if (const auto* repeat = std::get_if<Repeat>(&node.content)) {
      visit.plan = std::make_unique<RepeatPlan>(
          plan_repeat(*repeat, nodes_[node.first_child].extent, context.level / scale));
      const auto& series = visit.plan->series;
      visit.operand_count = series[0].size() * series[1].size() * series[2].size();
      if (visit.operand_count > kMaxPrimitives) throw_too_many(node);
    } else {
      visit.context.level =
          std::max(context.level, 4 * std::get<Group>(node.content).blend * scale);
    }
    visits_.push_back(std::move(visit));
  }

  void begin_child(const Visit& visit, size_t index) {
    Context context = visit.context;
    if (index > 0 && std::get<Group>(visit.node->content).kind == Group::Kind::subtract) {
      context.gain = -context.gain;
      // A cutter with no material or id to inherit leaves the body's.
      const Primitive& body = solid_.primitives[terms_[visit.first_term].index];
      if (context.coat == kNoCoat) context.coat = body.coat;
      if (!context.id) context.id = body.id;
    }
    begin(nodes_[visit.node->first_child + index], context);
  }

  void begin_copy(const Visit& visit, size_t index) {
    const RepeatPlan& plan = *visit.plan;
    Context context = visit.context;
    Fold fold{};
    bool folds = false;
    for (int axis = 0; axis < 3; ++axis) {
      const Series& series = plan.series[axis][index % plan.series[axis].size()];
      index /= plan.series[axis].size();
      context.frame.translation()[axis] -= series.origin + plan.center[axis];
      if (series.first == series.last) continue;
      folds = true;
      fold.rows[axis] = {static_cast<float>(series.step), static_cast<float>(1 / series.step),
                         static_cast<float>(series.first), static_cast<float>(series.last)};
    }
    if (folds) enter_warp(*visit.node, fold, context);
    context.frame.translation() += plan.center;
    begin(nodes_[visit.node->first_child], context);
  }

  void enter_warp(const Node& node, const Fold& fold, Context& context) {
    const int depth = context.space == kObjectSpace ? 1 : solid_.warps[context.space].depth + 1;
    if (depth > kMaxWarpDepth)
      throw Fault(*node.source, fmt::format("repeats are nested more than {} deep", kMaxWarpDepth));
    turns_.push_back(turn_of(context));
    solid_.warps.push_back(
        {to_affine(context.frame), fold, context.space, static_cast<uint8_t>(depth)});
    context.space = static_cast<int32_t>(solid_.warps.size()) - 1;
    context.frame = Pose::Identity();
  }

  /// The copies that were left out are no nearer than the gap, nor than the box around the grid:
  /// min(copies, max(gap, box)).
  void cap_at_gap(const Visit& visit) {
    Context context = visit.context;
    context.coat = solid_.primitives.back().coat;
    context.id = solid_.primitives.back().id;

    add_primitive(HalfSpace{{}, static_cast<float>(visit.plan->gap)}, kEndless, context);
    Node unmoved = *visit.node;
    unmoved.pose = Pose::Identity();
    unmoved.scale = 1;
    const Extent grid = measure(unmoved, nodes_);
    if (const Box3 box = grid.enclosure(); is_finite(box)) {
      context.frame.translation() -= box.center();
      context.gain /= grid.stretch;
      add_primitive(Box{to_vec3f(box.sizes() / 2), 0}, kEndless, context);
      add_operator(false, 0, context);
    }
    add_operator(true, 0, context);
    terms_.back().caps_jumps = true;
  }

  void join(const Visit& visit) {
    const Group* group = std::get_if<Group>(&visit.node->content);
    add_operator(group == nullptr || group->kind == Group::Kind::unite,
                 group != nullptr ? group->blend : 0, visit.context);
  }

  void add_operator(bool unites, double blend, const Context& context) {
    const bool minimum = unites == (context.gain > 0);
    const auto width = static_cast<float>(blend * std::abs(context.gain));
    if (width < 1e-30F)
      return push_operator(terms_, {.combine = minimum ? Combine::min : Combine::max});
    push_operator(terms_, {.combine = minimum ? Combine::smooth_min : Combine::smooth_max,
                           .blend = {width, 0.25F / width}});
  }

  /// `size` is the radius of a ball around the shape's origin that holds it.
  void add_primitive(const Shape& shape, double size, const Context& context) {
    const Vector3d center = context.frame.linear().transpose() * context.frame.translation() /
                            -context.frame.linear().row(0).squaredNorm();
    const double radius = context.space == kObjectSpace ? size * std::abs(context.gain) : kEndless;

    int32_t coat = context.coat;
    if (coat == kNoCoat)
      coat = default_coat_ == kNoCoat ? default_coat_ = add_coat(kDefaultMaterial, context)
                                      : default_coat_;
    terms_.push_back(
        {.combine = Combine::replace, .index = static_cast<uint32_t>(solid_.primitives.size())});
    solid_.primitives.push_back({to_affine(context.frame), static_cast<float>(context.gain), shape,
                                 context.space, coat, context.frame.linear().isIdentity(1e-12),
                                 to_vec3f(center), static_cast<float>(radius),
                                 context.id.value_or(0)});
    const double scale = std::abs(context.gain);
    const double offset = context.frame.translation().cwiseAbs().maxCoeff() * scale;
    solid_.offset = std::max(solid_.offset, static_cast<float>(offset));
    solid_.magnitude = std::max(solid_.magnitude,
                                static_cast<float>(offset + (size < kEndless ? size * scale : 0)));
  }

  int32_t add_coat(int material, const Context& context) {
    solid_.coats.push_back(make_coat(material, context.space, context.frame, turn_of(context)));
    return static_cast<int32_t>(solid_.coats.size()) - 1;
  }

  Matrix3d turn_of(const Context& context) const {
    return context.space == kObjectSpace ? Matrix3d(context.frame.linear())
                                         : context.frame.linear() * turns_[context.space];
  }

  [[noreturn]] static void throw_too_many(const Node& node) {
    throw Fault(*node.source,
                fmt::format("more than {} primitives, counting the overlapping copies of repeats",
                            kMaxPrimitives));
  }

  const std::vector<Node>& nodes_;
  Solid& solid_;
  Expression& terms_;
  std::vector<Visit> visits_;
  std::vector<Matrix3d> turns_;  ///< from object space to each warp's
  int32_t default_coat_ = kNoCoat;
};

}  // namespace

Coat make_coat(int material, int32_t space, const Pose& frame, const Matrix3d& turn) {
  return {material, space, to_affine(frame), to_matrix(turn / turn.row(0).stableNorm())};
}

Lowered lower(const Model& model, double unit) {
  const Extent& extent = model.nodes[0].extent;
  Lowered result;
  result.center = extent.core.isEmpty() ? Vector3d::Zero() : Vector3d(extent.core.center());
  const Pose to_model(Eigen::Translation3d(result.center) * Eigen::Scaling(unit));
  const Pose to_object = to_model.inverse(Eigen::Affine);
  result.box = transformed(to_object, extent.enclosure())
                   .intersection(centered_box(Vector3d::Constant(kHorizon)));
  result.core = extent.core.isEmpty()
                    ? result.box
                    : transformed(to_object, grown(extent.core, 4 * extent.slack * extent.stretch));
  Lowering(model, result).run({.frame = to_model, .gain = 1 / unit});
  return result;
}

}  // namespace raylane
