#include "core/batch/plan.h"

#include <fmt/format.h>

#include <set>

#include "core/render/render.h"

namespace raylane {
namespace {

namespace fs = std::filesystem;

void check_settings(const Batch& batch) {
  check_options(batch.options);
  if (batch.shard.index < 0 || batch.shard.index >= batch.shard.count) {
    throw Error(fmt::format("there is no shard {} of {}; shards count from 0", batch.shard.index,
                            batch.shard.count));
  }
  if (batch.frames && (batch.frames->first < 0 || batch.frames->first > batch.frames->last))
    throw Error(
        fmt::format("the frames {}-{} are no range", batch.frames->first, batch.frames->last));
  if (batch.layers.empty() ||
      std::set(batch.layers.begin(), batch.layers.end()).size() < batch.layers.size())
    throw Error("a batch needs at least one layer, and none twice");
  if (batch.resume && batch.manifest && batch.manifest->empty())
    throw Error("resuming needs a manifest");
  if (batch.stream && (batch.resume || !batch.manifest.value_or("").empty() ||
                       batch.layers != std::vector{Layer::color}))
    throw Error("a stream of raw frames has only colour, no manifest, and cannot be resumed");
}

/// One spelling for all the ways to name a file. It remembers the last folder that it looked up.
class Speller {
 public:
  std::string operator()(const fs::path& file) {
    if (const fs::path folder = file.parent_path() / "."; folder != folder_) {
      std::error_code unreadable;
      real_folder_ = fs::weakly_canonical(fs::absolute(folder), unreadable);
      if (unreadable) real_folder_ = folder;
      folder_ = folder;
    }
    return real_folder_ / file.filename();
  }

 private:
  fs::path folder_, real_folder_;
};

}  // namespace

Plan::Plan(const Batch& batch) : batch_(batch), pattern_(batch.output), variants_(batch) {
  check_settings(batch);
  for (size_t scene = 0; scene < batch.scenes.size(); ++scene) add_takes(scene);
  if (!batch.stream) refuse_clashes();
}

void Plan::keep_going() const {
  if (batch_.options.progress && !batch_.options.progress(0)) throw Cancelled();
}

SceneSource Plan::load(size_t scene) const {
  if (const auto kept = kept_.find(scene); kept != kept_.end()) return kept->second;
  return SceneSource::load(batch_.scenes[scene]).with(batch_.changes);
}

void Plan::add_takes(size_t scene) {
  std::optional<SceneSource> source;
  std::string unreadable;
  try {
    source = load(scene);
    if (batch_.scenes.size() == 1 || fs::is_other(batch_.scenes[scene]))
      kept_.emplace(scene, *source);
  } catch (const Error& error) {
    unreadable = error.what();
  }
  std::optional<Timeline> timeline;
  for (int64_t variant = 0; variant < variants_.count(); ++variant) {
    keep_going();
    Take& take = takes_.emplace_back(Take{size_});
    FrameRange range;  // a take that fails stands for one image
    try {
      if (!source) throw Error(unreadable);
      const Animation animation = variants_.apply(variant, *source).animation(timeline);
      if (batch_.frames && batch_.frames->last >= animation.frames) {
        throw Error(fmt::format("{}: there is no frame {}; the last is {}", source->name,
                                batch_.frames->last, animation.frames - 1));
      }
      range = batch_.frames.value_or(FrameRange{0, animation.frames - 1});
      take = {size_, range.first, animation.frames > 1, animation.fps};
    } catch (const Error& error) {
      take.failure = std::make_unique<std::string>(error.what());
    }
    size_ += range.last - range.first + 1;
    check_image_count(size_);
  }
}

Shot Plan::operator[](int64_t number) const {
  const auto take = std::ranges::upper_bound(takes_, number, {}, &Take::first_shot) - 1;
  const int64_t index = take - takes_.begin();
  const int frame = take->first_frame + static_cast<int>(number - take->first_shot);
  return {static_cast<size_t>(index / variants_.count()), index % variants_.count(), frame,
          frame / take->fps, take->failure.get()};
}

std::vector<Output> Plan::outputs(const Shot& shot) const {
  Record fields{{"layer", ""},
                {"scene", batch_.scenes[shot.scene].stem().string()},
                {"frame", shot.frame},
                {"variant", shot.variant}};
  for (auto& value : variants_[shot.variant]) fields.push_back(std::move(value));
  if (!pattern_.has_field("layer")) return {{pattern_.fill(fields), batch_.layers}};
  std::vector<Output> outputs;
  for (const Layer layer : batch_.layers) {
    fields[0].second = name_of(layer);
    outputs.push_back({pattern_.fill(fields), {layer}});
  }
  return outputs;
}

std::string Plan::describe(const Shot& shot) const {
  std::string words = variants_.describe(shot.variant);
  if (takes_[shot.scene * variants_.count() + shot.variant].animated)
    words += fmt::format("{}frame {}", words.empty() ? "" : ", ", shot.frame);
  return words;
}

/// Looks at all shards, so that each refuses what any two of them would fight over.
void Plan::refuse_clashes() const {
  constexpr int64_t kEarlyCheck = 1000;
  Speller spell;
  std::vector<std::pair<size_t, int64_t>> names;  // a hash of each, and its shot
  for (int64_t number = 0; number < size_; ++number) {
    if (number % 1024 == 0) keep_going();
    const Shot shot = (*this)[number];
    if (shot.failure != nullptr) continue;
    for (const Output& output : outputs(shot)) {
      pixel_type_for(output.file, output.layers);
      names.emplace_back(std::hash<std::string>()(spell(output.file)), number);
    }
    // Most clashes are between neighbours, and a long batch need not be listed to find those.
    if (number == kEarlyCheck) refuse_twins(names);
  }
  refuse_twins(names);
}

void Plan::refuse_twins(std::vector<std::pair<size_t, int64_t>>& names) const {
  std::ranges::sort(names);
  Speller spell;
  for (size_t i = 1; i < names.size(); ++i) {
    if (names[i - 1].first != names[i].first) continue;
    const Shot a = (*this)[names[i - 1].second];
    const Shot b = (*this)[names[i].second];
    for (const Output& first : outputs(a)) {
      for (const Output& second : outputs(b)) {
        if (spell(first.file) == spell(second.file)) refuse_clash(a, b, first.file);
      }
    }
  }
}

void Plan::refuse_clash(const Shot& a, const Shot& b, const fs::path& file) const {
  const auto title = [&](const Shot& shot) {
    const std::string words = describe(shot);
    return batch_.scenes[shot.scene].string() + (words.empty() ? "" : " (" + words + ")");
  };
  const char* hint = a.scene != b.scene       ? "{scene} in the output stands for each scene's name"
                     : a.variant != b.variant ? "{variant} in the output numbers the variants"
                                              : "#### in the output stands for the frame";
  throw Error(fmt::format("{} and {} would both be written to {}; {}", title(a), title(b),
                          file.string(), hint));
}

}  // namespace raylane
