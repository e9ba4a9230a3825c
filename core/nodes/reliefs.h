// Turns a texture into the heights that a `displace` node reads.
#pragma once

#include <map>

#include "core/nodes/node.h"

namespace raylane {

struct Palette;

/// Makes each texture's heights once.
class ReliefReader {
 public:
  /// Fills the relief, its frame and its storage from a node that names a texture.
  void read(const Fields& fields, const Palette& palette, Displacement& displacement);
  bool was_used() const { return !maps_.empty(); }

  struct HeightMap;

 private:
  std::map<std::string, std::shared_ptr<const HeightMap>> maps_;
};

}  // namespace raylane
