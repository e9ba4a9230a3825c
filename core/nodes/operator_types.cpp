// Every type of node that has children: its keys and their defaults.
#include <fmt/format.h>

#include "core/nodes/node.h"

namespace raylane {
namespace {

template <Group::Kind kKind> Content read_group(const Fields& fields) {
  if (fields["children"].list().empty())
    fields.fail("children", "expected at least one node, found none");
  const double chamfer = fields.number("chamfer");
  if (chamfer == 0) return Group{kKind, fields.number("blend")};
  if (fields.number("blend") > 0) fields.fail("chamfer", "expected a blend or a chamfer, not both");
  return Group{kKind, chamfer, true};
}

Content read_morph(const Fields& fields) {
  if (const size_t count = fields["children"].list().size(); count != 2)
    fields.fail("children", fmt::format("expected two nodes, found {}", count));
  return Morph{fields.number("amount")};
}

Content read_round(const Fields& fields) { return Offset{fields.number("radius"), false}; }
Content read_shell(const Fields& fields) { return Offset{fields.number("thickness") / 2, true}; }

/// The model's reader puts a texture in place of the pattern.
Content read_displace(const Fields& fields) {
  const bool pictured = fields.has("texture");
  const bool noisy = !pictured && fields["pattern"].text() == "noise";
  for (const auto& [key, applies] : {std::pair("pattern", !pictured),
                                     {"octaves", noisy},
                                     {"mapping", pictured},
                                     {"axes", pictured},
                                     {"offset", pictured},
                                     {"radius", pictured}}) {
    if (fields.has(key) && !applies)
      fields.fail(key, pictured ? "does not go with a texture" : "does not go with this pattern");
  }
  return Displacement{noisy ? Shape(NoiseRelief{{fields.whole("octaves")}}) : WaveRelief{},
                      fields.number("amplitude"), Pose(Eigen::Scaling(fields.vector("frequency")))};
}

Content read_repeat(const Fields& fields) {
  Repeat repeat{fields.vector("spacing"), fields.vector("count")};
  for (int axis = 0; axis < 3; ++axis) {
    if (repeat.count[axis] == 0) repeat.count[axis] = kEndless;
    if (repeat.spacing[axis] == 0) repeat.count[axis] = 1;  // the copies coincide
  }
  return repeat;
}

Content read_radial(const Fields& fields) { return RadialRepeat{fields.whole("count")}; }

Content read_mirror(const Fields& fields) {
  const auto names = [&](char axis) {
    return fields["axes"].text().find(axis) != std::string::npos;
  };
  return Mirroring{{names('x'), names('y'), names('z')}};
}

Content read_elongate(const Fields& fields) { return Elongating{fields.vector("length") / 2}; }

/// Less than this is no turn at all, and its inverse would not fit a float.
double rate_of(const Fields& fields) {
  const double rate = radians(fields.number("rate"));
  return std::abs(rate) < 1e-36 ? 0 : rate;
}

Content read_twist(const Fields& fields) { return Twisting{rate_of(fields)}; }
Content read_bend(const Fields& fields) { return Bending{rate_of(fields)}; }

/// The model's reader finds the shape.
Content read_instance(const Fields& /*fields*/) { return Instance{}; }

}  // namespace

std::vector<NodeType> operator_types() {
  const Rule nodes = rules::list_of(rules::typed<node_types>());
  const Key child = required({"child", rules::typed<node_types>(), "The node to change."});
  const Form group{
      required({"children", nodes, "The operands, folded from the left."}),
      {"blend", rules::not_negative, "Width of the smooth join; 0 leaves a crease.", 0},
      {"chamfer", rules::not_negative, "Width of a flat bevel, in place of a blend.", 0},
  };
  return {
      {"union", "What is in any child.", group, read_group<Group::Kind::unite>},
      {"intersection", "What is in every child.", group, read_group<Group::Kind::intersect>},
      {"difference", "The first child without the others.", group,
       read_group<Group::Kind::subtract>},
      {"morph",
       "A shape between two others.",
       {required({"children", nodes, "The shapes at the amounts 0 and 1."}),
        {"amount", {.low = 0, .high = 1}, "The share of the second child.", 0.5}},
       read_morph},
      {"round",
       "The child grown on all sides, which rounds its outer edges.",
       {child, {"radius", rules::not_negative, "How far it grows.", 0.1}},
       read_round},
      {"shell",
       "A hollow wall around the child's surface.",
       {child, {"thickness", rules::positive, "Of the wall, half to each side.", 0.1}},
       read_shell},
      {"displace",
       "The child with its surface moved outward by a pattern or a texture.",
       {child,
        {"amplitude", rules::number, "How far a height of 1 moves the surface.", 0.1},
        {"frequency",
         {.length = 3, .one_for_all = true, .low = 0},
         "Features, waves or pictures in one unit of length.",
         1},
        {"pattern", rules::one_of({"noise", "waves"}), "Heights from -1 to 1.", "noise"},
        {"octaves", rules::whole(1, kMaxOctaves), "Layers of ever finer noise.", 1},
        {"texture", rules::text, "A name from `textures`, in place of a pattern."},
        {"mapping", rules::one_of({"planar", "polar"}), "How the texture lies.", "planar"},
        {"axes", rules::one_of({"xy", "xz", "zy"}), "The coordinates of a planar map.", "xy"},
        {"offset", rules::pair, "Added to the texture's (u, v).", 0},
        {"radius", rules::positive, "Within this of the axis, a polar map fades out.", 0.25}},
       read_displace},
      {"repeat",
       "The union of a grid of copies, centred on the origin.",
       {child,
        required({"spacing", rules::extents, "From one copy to the next along x, y and z."}),
        {"count",
         {.length = 3, .low = 0, .high = 1e6, .whole = true},
         "Copies along x, y and z; 0 means endless.",
         {0, 0, 0}}},
       read_repeat},
      {"radial",
       "The union of copies that are turned evenly around y.",
       {child, required({"count", rules::whole(1, 10'000), "The number of copies."})},
       read_radial},
      {"mirror",
       "The child's part on the positive side of each axis, and its mirror images.",
       {child,
        {"axes", rules::one_of({"x", "y", "z", "xy", "xz", "yz", "xyz"}), "Those to mirror.", "x"}},
       read_mirror},
      {"elongate",
       "The child cut at the origin and drawn apart.",
       {child, required({"length", rules::extents, "What is added along x, y and z."})},
       read_elongate},
      {"twist",
       "The child twisted around y.",
       {child, required({"rate", rules::number, "Degrees for each unit of height."})},
       read_twist},
      {"bend",
       "The child with its x axis bent into an arc toward y.",
       {child, required({"rate", rules::number, "Degrees for each unit of length."})},
       read_bend},
      {"instance",
       "A shape that is defined once and placed many times.",
       {required({"shape", rules::text, "A name from `shapes`."})},
       read_instance},
  };
}

}  // namespace raylane
