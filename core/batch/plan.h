// Numbers the images of a batch and names their files. An image is worked out from its number, so
// that a long animation takes no more memory than a short one.
#pragma once

#include "core/batch/pattern.h"
#include "core/batch/variants.h"

namespace raylane {

struct Shot {
  size_t scene;
  int64_t variant;
  int frame;
  double seconds;
  const std::string* failure;  ///< why the scene cannot be rendered, if planning found that out
};

struct Output {
  std::filesystem::path file;
  std::vector<Layer> layers;
};

class Plan {
 public:
  /// Reads every scene file, but no texture. Throws Error for a batch that is wrong as a whole.
  explicit Plan(const Batch& batch);

  /// Of all shards.
  int64_t size() const { return size_; }
  Shot operator[](int64_t number) const;

  const Pattern& pattern() const { return pattern_; }
  const Variants& variants() const { return variants_; }
  std::vector<Output> outputs(const Shot& shot) const;
  /// Tells the shot from the others of its scene, such as "r=2, frame 7".
  std::string describe(const Shot& shot) const;
  /// With the batch's changes, but no variant's.
  SceneSource load(size_t scene) const;

 private:
  /// The frames of one variant of one scene.
  struct Take {
    int64_t first_shot;
    int first_frame = 0;
    bool animated = false;
    double fps = 1;
    std::unique_ptr<std::string> failure{};
  };

  void add_takes(size_t scene);
  void refuse_clashes() const;
  void refuse_twins(std::vector<std::pair<size_t, int64_t>>& names) const;
  [[noreturn]] void refuse_clash(const Shot& a, const Shot& b,
                                 const std::filesystem::path& file) const;
  void keep_going() const;

  const Batch& batch_;
  Pattern pattern_;
  Variants variants_;
  std::vector<Take> takes_;  ///< by scene, and then by variant
  /// Scenes that are not read a second time: a lone one, and pipes.
  std::map<size_t, SceneSource> kept_;
  int64_t size_ = 0;
};

}  // namespace raylane
