// Random nodes of every type, under every kind of transform.
#pragma once

#include <map>

#include "tests/support/trees.h"

namespace raylane::test {

class EveryType : public Trees {
 public:
  using Trees::Trees;

  /// What the instances so far refer to.
  Value shapes() const { return shapes_; }

  /// A finite solid around a node of this type, with operators up to `depth` below that. Throws if
  /// nobody has taught this class the type.
  Value around(std::string_view type, int depth) {
    const std::string name(type);
    if (const auto found = primitives().find(name); found != primitives().end())
      return placed(bounded(Value(found->second(*this)).with("/type", type)));
    if (const auto found = operators().find(name); found != operators().end())
      return placed(Value(found->second(*this, depth)).with("/type", type));
    throw Error("there is no random " + name);
  }

  Value any(int depth) {
    const auto pick = [&](const auto& table) {
      return std::next(table.begin(), below(table.size()))->first;
    };
    return depth == 0 ? around(pick(primitives()), 0) : around(pick(operators()), depth - 1);
  }

 private:
  using Primitives = std::map<std::string, Record (*)(EveryType&)>;
  using Operators = std::map<std::string, Record (*)(EveryType&, int)>;

  Value vector(double low, double high) { return point(low, high).value(); }

  Value bounded(const Value& node) {
    const std::string type = node.find("type")->text();
    if (type != "plane" && type != "gyroid") return node;
    return Record{{"type", "intersection"},
                  {"children", List{Record{{"type", "sphere"}, {"radius", 0.9}}, node}}};
  }

  Value placed(Value node) {
    if (one_in(4)) node = node.with("/scale", one_in(2) ? vector(0.6, 1.2) : number(0.6, 1.2));
    if (one_in(8)) {
      const Point shear = point(-0.4, 0.4);
      node = node.with("/matrix", List{List{one_in(2) ? 1 : -1, shear.x, 0, 0.1},
                                       List{0, 0.9, shear.y, 0}, List{shear.z, 0, 0.8, -0.1}});
    }
    if (one_in(4)) node = node.with("/rotate", vector(-180, 180));
    if (one_in(4)) node = node.with("/axis", vector(0.1, 1)).with("/angle", number(-180, 180));
    return one_in(2) ? node.with("/translate", vector(-0.4, 0.4)) : node;
  }

  Value profile() {
    if (one_in(4)) return Record{{"type", "circle"}, {"radius", number(0.2, 0.4)}};
    if (one_in(3)) {
      return Record{{"type", "rectangle"},
                    {"size", {number(0.3, 0.8), number(0.3, 1.4)}},
                    {"round", one_in(2) ? 0 : number(0, 0.15)}};
    }
    List points;
    for (int i = 0, count = 3 + below(6); i < count; ++i) {
      const Point corner = Point{number(0.2, 0.45), 0, 0}.turned({0, 0, 1}, 360.0 * i / count);
      points.emplace_back(corner.x, 2 * corner.y);
    }
    return Record{{"type", "polygon"}, {"points", points}};
  }

  static Record group(EveryType& r, int depth) {
    List children{r.any(depth), r.any(depth)};
    if (r.one_in(2)) children.push_back(r.any(0));
    return {{"children", children},
            {r.one_in(2) ? "blend" : "chamfer", r.one_in(4) ? 0 : r.number(0, 0.3)}};
  }

  // clang-format off
  static const Primitives& primitives() {
    static const Primitives table{
      {"plane", [](EveryType& r) -> Record { return {{"normal", r.vector(0.1, 1)}, {"offset", r.number(-0.4, 0.2)}}; }},
      {"sphere", [](EveryType& r) -> Record { return {{"radius", r.number(0.3, 0.8)}}; }},
      {"box", [](EveryType& r) -> Record { return {{"size", r.vector(0.4, 1.4)}, {"round", r.number(0, 0.1)}}; }},
      {"cylinder", [](EveryType& r) -> Record { return {{"radius", r.number(0.3, 0.7)}, {"height", r.number(0.3, 1.5)}}; }},
      {"torus", [](EveryType& r) -> Record {
        return {{"major_radius", r.number(0.3, 0.7)}, {"minor_radius", r.number(0.1, 0.3)}}; }},
      {"capsule", [](EveryType& r) -> Record {
        return {{"from", r.vector(-0.5, 0.5)}, {"to", r.vector(-0.5, 0.5)}, {"radius", r.number(0.2, 0.4)}}; }},
      {"cone", [](EveryType& r) -> Record {
        return {{"radius", r.number(0.4, 0.8)}, {"top_radius", r.one_in(2) ? 0 : r.number(0.1, 0.9)},
                {"height", r.number(0.4, 1.5)}}; }},
      {"rounded_cone", [](EveryType& r) -> Record {
        return {{"from", r.vector(-0.4, 0.4)}, {"to", r.vector(-0.4, 0.4)},
                {"from_radius", r.number(0.3, 0.5)}, {"to_radius", r.number(0, 0.5)}}; }},
      {"ellipsoid", [](EveryType& r) -> Record { return {{"radii", r.vector(0.3, 0.9)}}; }},
      {"box_frame", [](EveryType& r) -> Record { return {{"size", r.vector(0.7, 1.3)}, {"thickness", r.number(0.15, 0.3)}}; }},
      {"prism", [](EveryType& r) -> Record {
        return {{"sides", 3 + r.below(6)}, {"radius", r.number(0.4, 0.8)}, {"height", r.number(0.3, 1.4)}}; }},
      {"octahedron", [](EveryType& r) -> Record { return {{"radius", r.number(0.6, 1)}}; }},
      {"gyroid", [](EveryType& r) -> Record { return {{"period", r.number(0.8, 2)}, {"thickness", r.number(0.08, 0.2)}}; }},
      {"extrude", [](EveryType& r) -> Record { return {{"profile", r.profile()}, {"depth", r.number(0.4, 1.4)}}; }},
      {"revolve", [](EveryType& r) -> Record { return {{"profile", r.profile()}, {"offset", r.number(0.45, 0.6)}}; }},
    };
    return table;
  }

  static const Operators& operators() {
    static const Operators table{
      {"union", group}, {"intersection", group}, {"difference", group},
      {"morph", [](EveryType& r, int depth) -> Record {
        return {{"children", List{r.any(depth), r.any(0)}}, {"amount", r.number(0, 1)}}; }},
      {"round", [](EveryType& r, int depth) -> Record { return {{"child", r.any(depth)}, {"radius", r.number(0, 0.25)}}; }},
      {"shell", [](EveryType& r, int depth) -> Record { return {{"child", r.any(depth)}, {"thickness", r.number(0.08, 0.3)}}; }},
      {"displace", [](EveryType& r, int depth) -> Record {
        return {{"child", r.any(depth)}, {"amplitude", r.number(-0.15, 0.15)}, {"frequency", r.vector(0.5, 2)},
                r.one_in(2) ? Record::value_type{"pattern", "waves"} : Record::value_type{"octaves", 1 + r.below(3)}}; }},
      {"repeat", [](EveryType& r, int depth) -> Record {
        return {{"child", r.any(depth)}, {"spacing", r.vector(0.8, 2)}, {"count", Value(1 + r.below(5), 1, 1 + r.below(2))}}; }},
      {"radial", [](EveryType& r, int depth) -> Record {
        const Value child = r.any(depth).with("/scale", r.number(0.25, 0.6));
        return {{"child", child.with("/translate", {r.number(0.6, 1.2), 0, r.one_in(2) ? 0 : r.number(-1, 1)})},
                {"count", 1 + r.below(12)}}; }},
      {"mirror", [](EveryType& r, int depth) -> Record {
        return {{"child", r.any(depth)}, {"axes", std::array{"x", "y", "z", "xz", "xyz"}[r.below(5)]}}; }},
      {"elongate", [](EveryType& r, int depth) -> Record {
        return {{"child", r.any(depth)}, {"length", {r.number(0, 0.8), 0, r.number(0, 0.4)}}}; }},
      {"twist", [](EveryType& r, int depth) -> Record { return {{"child", r.any(depth)}, {"rate", r.number(-100, 100)}}; }},
      {"bend", [](EveryType& r, int /*depth*/) -> Record {
        return {{"child", r.any(0).with("/scale", {1, 0.5, 0.7})}, {"rate", r.number(5, 22) * (r.one_in(2) ? 1 : -1)}}; }},
      {"instance", [](EveryType& r, int depth) -> Record {
        const Value shape = r.any(depth);
        r.shapes_.emplace_back("shape " + std::to_string(r.shapes_.size()), shape);
        return {{"shape", r.shapes_.back().first}}; }},
    };
    return table;
  }
  // clang-format on

  Record shapes_;
};

}  // namespace raylane::test
