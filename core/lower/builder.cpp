#include "core/lower/builder.h"

#include <fmt/format.h>

#include "core/nodes/transform.h"

namespace raylane {
namespace {

float steepness_of(const Shape& shape) {
  return std::visit(
      [](const auto& held) {
        if constexpr (Outlined<decltype(held)>) return held.outline().steepness;
        return 1.0F;
      },
      shape);
}

}  // namespace

void Builder::add_primitive(const Shape& shape, double size, const Context& context) {
  const double scale = std::abs(context.gain);
  const bool has_ball = size < kEndless && context.space == kObjectSpace;
  const Vector3d center =
      has_ball ? Vector3d(context.frame.inverse(Eigen::Affine).translation()) : Vector3d::Zero();
  if (context.coat == kNoCoat && default_coat_ == kNoCoat)
    default_coat_ = add_coat(kDefaultMaterial, context);

  terms_.push_back(
      {.combine = Combine::replace, .index = static_cast<uint32_t>(primitive_count())});
  solid_.primitives.push_back(
      {.frame = to_affine(context.frame),
       .gain = static_cast<float>(context.gain),
       .bias = static_cast<float>(context.bias),
       .steepness = static_cast<float>(context.steepness) * steepness_of(shape),
       .shape = shape,
       .space = context.space,
       .coat = context.coat == kNoCoat ? default_coat_ : context.coat,
       .only_shifted = context.frame.linear().isIdentity(1e-12),
       .center = to_vec3f(center),
       .radius = static_cast<float>(has_ball ? size * scale : kEndless),
       .id = context.id.value_or(0)});
  // The gain counts the steepness once already, and the rounding noise counts it again.
  const double offset =
      context.frame.translation().cwiseAbs().maxCoeff() * scale / std::max(context.steepness, 1.0);
  solid_.offset = std::max(solid_.offset, static_cast<float>(offset));
  solid_.magnitude =
      std::max(solid_.magnitude, static_cast<float>(std::max(offset, center.cwiseAbs().maxCoeff()) +
                                                    (size < kEndless ? size * scale : 0)));
}

void Builder::keep(const std::shared_ptr<const void>& storage) {
  if (storage) solid_.storage.push_back(storage);
}

void Builder::add_script(Scripted shape, std::span<const int> materials, double size,
                         Context context) {
  const auto [known, is_new] = tempers_.try_emplace(shape.field);
  if (is_new) known->second = glsl::find_temper(*shape.field);
  glsl::Temper& temper = shape.temper = known->second;
  // Only where no blend or offset feels the field's values may they change for the march's sake.
  if (context.level() == 0) {
    shape.boost = 1 / std::min(temper.steepness, 1.0F);
  } else {
    temper.ceiling = glsl::kLargestValue;
  }
  context.steepness *= std::max(temper.steepness, 1.0F);
  shape.materials = static_cast<int>(materials.size());
  if (!materials.empty()) context.coat = static_cast<int32_t>(solid_.coats.size());
  for (const int material : materials) add_coat(material, context);
  solid_.has_scripts = true;
  add_primitive(shape, size, context);
}

int32_t Builder::add_coat(int material, const Context& context) {
  solid_.coats.push_back(make_coat(material, context.space, context.frame));
  return static_cast<int32_t>(solid_.coats.size()) - 1;
}

void Builder::enter_warp(const Node& node, const SpaceMap& map, Context& context) {
  const int depth = context.space == kObjectSpace ? 1 : solid_.warps[context.space].depth + 1;
  if (depth > kMaxWarpDepth) {
    throw Fault(*node.source,
                fmt::format("repeats and warps are nested more than {} deep", kMaxWarpDepth));
  }
  solid_.warps.push_back({to_affine(context.frame),
                          to_matrix(nearest_rotation(context.frame.linear())), map, context.space,
                          static_cast<uint8_t>(depth)});
  context.space = static_cast<int32_t>(solid_.warps.size()) - 1;
  context.frame = Pose::Identity();
}

void Builder::join(const Group& group, const Context& context) {
  const bool minimum = (group.kind == Group::Kind::unite) == (context.gain > 0);
  const auto width = static_cast<float>(group.blend * std::abs(context.gain));
  if (width < 1e-30F)
    return push_operator(terms_, {.combine = minimum ? Combine::min : Combine::max});
  const Combine smooth = minimum ? Combine::smooth_min : Combine::smooth_max;
  const Combine chamfer = minimum ? Combine::chamfer_min : Combine::chamfer_max;
  push_operator(terms_,
                {.combine = group.chamfered ? chamfer : smooth, .blend = {width, 0.25F / width}});
}

void Builder::mix(double share_of_second) {
  push_operator(terms_,
                {.combine = Combine::mix, .blend = {0, static_cast<float>(share_of_second)}});
}

void Builder::displace(const Displacement& displacement, Context context) {
  const double slope =
      std::abs(displacement.amplitude) * largest_stretch(displacement.frame.linear());
  context.frame = displacement.frame * context.frame;
  context.gain *= -displacement.amplitude;
  context.bias = 0;
  context.steepness *= slope;
  if (static_cast<float>(context.gain) == 0) return;
  dress_as_last(context);
  keep(displacement.storage);
  add_primitive(displacement.relief, kEndless, context);
  push_operator(terms_, {.combine = Combine::displace});
}

void Builder::hollow_out(double half_thickness, const Context& context) {
  add_constant(-half_thickness, context);
  push_operator(terms_, {.combine = Combine::shell, .blend = {0, context.gain > 0 ? 1.0F : -1.0F}});
}

void Builder::cap(double gap, const Extent& extent, const Context& context) {
  const float lowest = add_constant(gap, context);
  const Eigen::Array<bool, 3, 1> bounded = extent.box.sizes().array().isFinite();
  if (bounded.any() && !extent.box.isEmpty()) {
    // The box is made in world units, in which squares fit a float.
    const double scale = std::abs(context.gain);
    const Vector3d half_size = bounded.select(extent.box.sizes() * (scale / 2), 1e18);
    const Vector3d center = bounded.select(extent.box.center(), 0);
    Context inner = context;
    inner.enter(Pose(Eigen::Translation3d(center) * Eigen::Scaling(1 / scale)), 1 / scale);
    inner.gain /= extent.stretch;
    dress_as_last(inner);
    add_primitive(
        Box{to_vec3f(half_size), static_cast<float>(extent.slack * extent.stretch * scale)},
        kEndless, inner);
    join({Group::Kind::intersect, 0}, context);
  }
  join({Group::Kind::unite, 0}, context);
  terms_.back().caps_jumps = true;
  terms_.back().blend.factor = lowest;
}

float Builder::add_constant(double value, const Context& context) {
  const auto constant = static_cast<float>(context.gain * value + context.bias);
  Context unmoved{.frame = Pose::Identity(), .gain = 1, .steepness = 0};
  dress_as_last(unmoved);
  add_primitive(HalfSpace{{}, constant}, kEndless, unmoved);
  return constant;
}

/// A helper adds no coat to a cell that has the primitive before it.
void Builder::dress_as_last(Context& context) const {
  context.coat = solid_.primitives.back().coat;
  context.id = solid_.primitives.back().id;
}

Coat make_coat(int material, int32_t space, const Pose& frame) {
  return {material, space, to_affine(frame), to_matrix(nearest_rotation(frame.linear()))};
}

}  // namespace raylane
