// One image on its way through a batch.
#pragma once

#include "core/batch/manifest.h"
#include "core/batch/provenance.h"

namespace raylane {

struct Job {
  enum class Outcome : uint8_t { unfinished, rendered, up_to_date, failed };

  Shot shot;
  std::optional<Scene> scene{};
  std::vector<Output> outputs{};
  Provenance provenance{};
  std::optional<Image> streamed{};  ///< waits here for its turn

  Outcome outcome = Outcome::unfinished;
  std::string failure{};
  bool disk_is_full = false;

  /// Runs a step, unless the job is over. What the step throws ends this job alone.
  void attempt(const std::function<void()>& step);

  /// Roughly the most memory that it takes at once.
  size_t bytes(const Batch& batch) const;
  /// Renders and writes the outputs that need it. `manifest` may be null.
  void write_outputs(RenderOptions options, const Manifest* manifest, bool resume);
};

/// Makes a shard's jobs in order. Each scene is read after the one before it, and so shares the
/// textures and acceleration that still hold.
class JobSource {
 public:
  JobSource(const Batch& batch, const Plan& plan, bool with_provenance);

  /// Null after the last.
  std::shared_ptr<Job> next();

 private:
  void read(Job& job);

  const Batch& batch_;
  const Plan& plan_;
  std::optional<Fingerprinter> fingerprinter_;
  int64_t number_;
  std::optional<std::pair<size_t, SceneSource>> loaded_;    ///< by scene
  std::optional<std::pair<int64_t, SceneSource>> changed_;  ///< by variant of that scene
  std::optional<Scene> latest_;
};

}  // namespace raylane
