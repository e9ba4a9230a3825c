// Reads objects and named shapes.
#pragma once

#include "core/nodes/node.h"
#include "core/nodes/reliefs.h"
#include "core/nodes/scripts.h"

namespace raylane {

/// Nodes in a scene, with those of a named shape counted for each instance that is built.
constexpr size_t kMaxNodes = size_t{1} << 23;

using NamedShapes = std::map<std::string, Model, std::less<>>;

class ModelReader {
 public:
  /// Reads the record `definitions` into `shapes`, which must outlive every model that uses them.
  ModelReader(const Palette& palette, const Occasion& occasion, const Value& definitions,
              NamedShapes& shapes);

  Model read(const Value& object);
  bool used_textures() const { return reliefs_.was_used() || scripts_.was_used(); }
  const ScriptReader& scripts() const { return scripts_; }

 private:
  /// Leaves the model unmeasured.
  Model parse(const Value& object);
  void resolve_names(const Fields& fields, Node& node);

  const Palette& palette_;
  NamedShapes& shapes_;
  ReliefReader reliefs_;
  ScriptReader scripts_;
};

/// Of an object that uses no names.
Model read_model(const Value& object);

[[noreturn]] void fail_too_many_nodes(const Value& where);

}  // namespace raylane
