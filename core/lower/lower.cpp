// Transforms fold into each primitive's matrix. Negations (by De Morgan) and offsets sink to the
// primitives too, as a gain and a bias.
#include "core/lower/lower.h"

#include <fmt/format.h>

#include "core/lower/builder.h"
#include "core/lower/copies.h"

namespace raylane {
namespace {

/// In world units. Beyond this an endless solid is cut off, so that its squares fit a float.
constexpr double kHorizon = 1e12;

void check_steepness(const Node& node, double steepness) {
  if (steepness <= kMaxSteepness) return;
  throw Fault(*node.source,
              fmt::format("uneven scales, twists, bends and displacements make this field {:.3g} "
                          "times as steep as a distance; the limit is {}",
                          steepness, kMaxSteepness));
}

/// A node whose operands are being lowered.
struct Visit {
  const Model* model;
  const Node* node;
  Context context;
  size_t first_primitive;
  size_t operand_count;
  size_t done = 0;
  std::unique_ptr<Copies> copies{};

  const Node& child(size_t index = 0) const { return model->nodes[node->first_child + index]; }
  double scale() const { return std::abs(context.gain); }
};

template <class Kind>
concept Copying = requires(const Kind& kind) {
  plan_copies(kind, Extent{}, 0);
};

/// A morph that has all but arrived is one child.
bool is_mixed(const Morph& morph) { return morph.amount > 1e-6 && morph.amount < 1 - 1e-6; }

/// Each kind of node has up to four steps: `prepare`, `descend` into each operand, `join` each
/// operand after the first, and `finish`.
class Lowering {
 public:
  explicit Lowering(Lowered& result) : builder_(result) {}

  void run(const Model& model, const Context& root) {
    begin(model, model.nodes[0], root);
    while (!visits_.empty())
      std::visit([&](const auto& kind) { advance(kind); }, visits_.back().node->content);
  }

 private:
  template <class Kind> void advance(const Kind& kind) {
    Visit& visit = visits_.back();
    if (visit.done > 1) join(kind, visit);
    if (visit.done < visit.operand_count) return descend(kind, visit, visit.done++);
    finish(kind, visit);
    visits_.pop_back();
  }

  /// May move the visits.
  void begin(const Model& model, const Node& node, Context context) {
    context.enter(node.pose, node.scale, node.distortion);
    if (node.material) context.coat = builder_.add_coat(*node.material, context);
    if (node.id) context.id = visits_.empty() ? kIdOfObject : *node.id;
    if (const auto* leaf = std::get_if<Leaf>(&node.content)) {
      check_count(node, static_cast<double>(builder_.primitive_count() + 1));
      context.enter(leaf->pose, leaf->scale, leaf->distortion);
      builder_.keep(leaf->storage);
      const double size = leaf->box.max().cwiseMax(-leaf->box.min()).norm();
      if (const auto* script = std::get_if<Scripted>(&leaf->shape))
        return builder_.add_script(*script, leaf->materials, size, context);
      return builder_.add_primitive(leaf->shape, size, context);
    }
    Visit visit{&model, &node, context, builder_.primitive_count(), node.child_count};
    std::visit([&](const auto& kind) { prepare(kind, visit); }, node.content);
    visits_.push_back(std::move(visit));
  }

  template <class Kind> static void prepare(const Kind& /*kind*/, Visit& /*visit*/) {}
  static void descend(const Leaf& /*leaf*/, const Visit& /*visit*/, size_t /*index*/) {}
  template <class Kind> void join(const Kind& /*kind*/, const Visit& visit) {
    builder_.join({Group::Kind::unite, 0}, visit.context);
  }
  template <class Kind> void finish(const Kind& /*kind*/, const Visit& /*visit*/) {}

  /// Each blend reaches one width further, until an operand is too far off to be felt.
  static void prepare(const Group& group, Visit& visit) {
    const double width = group.blend * visit.scale();
    const double farthest = 4 * width * (group.chamfered ? kChamferReach : 1);
    double& level = visit.context.blend_level;
    level = std::min(level + width * (visit.node->child_count - 1), std::max(level, farthest));
  }
  void descend(const Group& group, const Visit& visit, size_t index) {
    Context context = visit.context;
    if (index > 0 && group.kind == Group::Kind::subtract) {
      context.gain = -context.gain;
      // A cutter with no material or id to inherit leaves the body's.
      const Primitive& body = builder_.primitive(visit.first_primitive);
      if (context.coat == kNoCoat) context.coat = body.coat;
      if (!context.id) context.id = body.id;
    }
    begin(*visit.model, visit.child(index), context);
  }
  void join(const Group& group, const Visit& visit) { builder_.join(group, visit.context); }

  static void prepare(const Morph& morph, Visit& visit) {
    visit.operand_count = is_mixed(morph) ? 2 : 1;
  }
  void descend(const Morph& morph, const Visit& visit, size_t index) {
    Context context = visit.context;
    if (!is_mixed(morph))
      return begin(*visit.model, visit.child(morph.amount > 0.5 ? 1 : 0), context);
    // A child matters as far up as the other's depth can make good, but only near the two.
    const double share = index == 0 ? 1 - morph.amount : morph.amount;
    const double level = context.level();
    const Extent both = measure_content(*visit.node, visit.model->nodes);
    const double highest =
        std::min((level + (1 - share) * visit.child(1 - index).extent.depth) / share,
                 level + 2 * both.distortion * both.enclosure(level).diagonal().norm());
    if (highest > level) context.morph_level += (highest - level) * visit.scale();
    begin(*visit.model, visit.child(index), context);
  }
  void join(const Morph& morph, const Visit& /*visit*/) { builder_.mix(morph.amount); }

  void descend(const Offset& offset, const Visit& visit, size_t /*index*/) {
    Context context = visit.context;
    context.offset_level += offset.distance * visit.scale();
    context.bias = offset.hollow ? 0 : context.bias - context.gain * offset.distance;
    if (offset.hollow) context.gain = visit.scale();
    begin(*visit.model, visit.child(), context);
  }
  void finish(const Offset& offset, const Visit& visit) {
    if (offset.hollow) builder_.hollow_out(offset.distance, visit.context);
  }

  void descend(const Displacement& displacement, const Visit& visit, size_t /*index*/) {
    Context context = visit.context;
    context.offset_level += std::abs(displacement.amplitude) * visit.scale();
    begin(*visit.model, visit.child(), context);
  }
  void finish(const Displacement& displacement, const Visit& visit) {
    builder_.displace(displacement, visit.context);
  }

  static void prepare(const Instance& /*instance*/, Visit& visit) { visit.operand_count = 1; }
  void descend(const Instance& instance, const Visit& visit, size_t /*index*/) {
    Context context = visit.context;
    context.enter(instance.model->placement);
    begin(*instance.model, instance.model->nodes[0], context);
  }

  template <Copying Kind> static void prepare(const Kind& kind, Visit& visit) {
    visit.copies =
        std::make_unique<Copies>(plan_copies(kind, visit.child().extent, visit.context.level()));
    check_count(*visit.node, visit.copies->count);
    check_steepness(*visit.node, visit.context.steepness * visit.copies->steepness);
    if (visit.copies->gap * visit.scale() <= visit.context.offset_level) {
      throw Fault(*visit.node->source,
                  "this is too tight for the round, shell or displace around it; put that inside");
    }
    visit.operand_count = static_cast<size_t>(visit.copies->count);
  }
  template <Copying Kind> void descend(const Kind& /*kind*/, const Visit& visit, size_t index) {
    const Copy copy = visit.copies->copy(index);
    Context context = visit.context;
    context.steepness *= visit.copies->steepness;
    context.frame = copy.before * context.frame;
    if (copy.map) builder_.enter_warp(*visit.node, *copy.map, context);
    context.frame = copy.after * context.frame;
    begin(*visit.model, visit.child(), context);
  }
  template <Copying Kind> void finish(const Kind& /*kind*/, const Visit& visit) {
    if (visit.copies->gap == kEndless) return;
    builder_.cap(visit.copies->gap, measure_content(*visit.node, visit.model->nodes),
                 visit.context);
  }

  static void check_count(const Node& node, double primitives) {
    if (primitives <= kMaxPrimitives) return;
    throw Fault(*node.source,
                fmt::format("more than {} primitives, counting the overlapping copies of repeats",
                            kMaxPrimitives));
  }

  Builder builder_;
  std::vector<Visit> visits_;
};

}  // namespace

Lowered lower(const Model& model, double unit) {
  const Extent& extent = model.nodes[0].extent;
  Lowered result;
  result.center = model.anchor.value_or(extent.core.isEmpty() ? Vector3d::Zero()
                                                              : Vector3d(extent.core.center()));
  const Pose to_model(Eigen::Translation3d(result.center) * Eigen::Scaling(unit));
  const Pose to_object = to_model.inverse(Eigen::Affine);
  result.box = transformed(to_object, extent.enclosure())
                   .intersection(centered_box(Vector3d::Constant(kHorizon)));
  result.core = extent.core.isEmpty()
                    ? result.box
                    : transformed(to_object, grown(extent.core, 4 * extent.slack * extent.stretch));
  Lowering(result).run(model, {.frame = to_model, .gain = 1 / unit});
  result.solid.steepness = steepness_of(result.solid, result.expression);
  check_steepness(model.nodes[0], result.solid.steepness);
  return result;
}

}  // namespace raylane
