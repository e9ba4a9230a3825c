// The versions of each scene that a batch asks for: lines of overrides × sweeps.
#pragma once

#include "core/scene/state.h"
#include "raylane/batch.hpp"

namespace raylane {

constexpr int64_t kMaxBatchImages = 10'000'000;

/// Throws Error for a count over the limit.
void check_image_count(int64_t count);

class Variants {
 public:
  /// Throws Error for a wrong file of overrides or a wrong sweep.
  explicit Variants(const Batch& batch);

  int64_t count() const { return count_; }
  /// Values by parameter name or JSON pointer. The last sweep varies fastest.
  Record operator[](int64_t number) const;
  /// Such as "views.jsonl:3, r=2". Empty if the batch has no variants.
  std::string describe(int64_t number) const;

  /// Throws Error for a parameter or a place that the scene lacks.
  SceneSource apply(int64_t number, SceneSource source) const;

 private:
  struct Line {
    int number;
    Value values;
  };

  void read_lines();
  Record swept(int64_t number) const;
  const Line& line_of(int64_t number) const {
    return lines_[number / (count_ / std::ssize(lines_))];
  }

  const Batch& batch_;
  std::vector<Line> lines_;
  int64_t count_ = 1;
};

}  // namespace raylane
