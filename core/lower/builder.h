// Appends terms to an expression, and to its solid all that they refer to.
#pragma once

#include <map>

#include "core/glsl/sampling/sampling.h"
#include "core/lower/lower.h"

namespace raylane {

constexpr int32_t kNoCoat = -1;

/// What a node inherits. Its value f counts in the object's field as gain·f + bias.
struct Context {
  Pose frame;  ///< from `space` to the node's space
  int32_t space = kObjectSpace;
  double gain;  ///< negative inside a cutter
  double bias = 0;
  double steepness = 1;  ///< in the object's field, of a true distance in the node's space
  /// Up to the sum of these, in world units, the node's values can move the object's surface.
  double blend_level = 0, offset_level = 0, morph_level = 0;
  int32_t coat = kNoCoat;
  std::optional<int32_t> id{};

  void enter(const Pose& pose, double scale = 1, double distortion = 1) {
    frame = pose.inverse(Eigen::Affine) * frame;
    gain *= scale;
    steepness *= distortion;
  }
  /// In the node's own units.
  double level() const { return (blend_level + offset_level + morph_level) / std::abs(gain); }
};

class Builder {
 public:
  explicit Builder(Lowered& result) : solid_(result.solid), terms_(result.expression) {}

  size_t primitive_count() const { return solid_.primitives.size(); }
  const Primitive& primitive(size_t index) const { return solid_.primitives[index]; }

  /// `size` is the radius of a ball around the shape's origin that holds it.
  void add_primitive(const Shape& shape, double size, const Context& context);
  /// The same for GLSL, which picks among these materials if there are any.
  void add_script(Scripted shape, std::span<const int> materials, double size, Context context);
  void keep(const std::shared_ptr<const void>& storage);
  int32_t add_coat(int material, const Context& context);
  /// Makes the context's space a new one. Throws a Fault at `node` if they nest too deep.
  void enter_warp(const Node& node, const SpaceMap& map, Context& context);

  // These combine the last two subtrees, or change the last.
  void join(const Group& group, const Context& context);
  void mix(double share_of_second);
  void displace(const Displacement& displacement, Context context);
  /// The subtree must have been built with a positive gain and no bias.
  void hollow_out(double half_thickness, const Context& context);
  /// min(subtree, max(gap, the least that the extent allows)).
  void cap(double gap, const Extent& extent, const Context& context);

 private:
  /// Returns it in the object's units.
  float add_constant(double value, const Context& context);
  void dress_as_last(Context& context) const;

  Solid& solid_;
  Expression& terms_;
  int32_t default_coat_ = kNoCoat;
  std::map<const glsl::Field*, glsl::Temper> tempers_;
};

}  // namespace raylane
