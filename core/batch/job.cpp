#include "core/batch/job.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "core/image/save.h"
#include "core/passes/passes.h"
#include "core/render/render.h"
#include "core/system/files.h"
#include "core/system/hash.h"

namespace raylane {
namespace {

void refuse_to_overwrite_inputs(const Scene& scene, const std::vector<Output>& outputs) {
  for (const std::filesystem::path& input : scene.files()) {
    for (const Output& output : outputs) {
      std::error_code missing;
      if (std::filesystem::equivalent(input, output.file, missing)) {
        throw Error(fmt::format("cannot write {}: {} reads it", output.file.string(),
                                scene.state().source.name));
      }
    }
  }
}

void refuse_to_drop_alpha(const Scene& scene, const Batch& batch,
                          const std::vector<Output>& outputs) {
  if (!scene.image_settings().transparent) return;
  if (batch.stream) throw Error("a stream of raw RGB frames cannot hold a transparent background");
  for (const Output& output : outputs)
    pixel_type_for(output.file, layers_to_render(scene, output.layers));
}

bool takes_bytes(const Output& output) {
  return pixel_type_for(output.file, output.layers) == PixelType::uint8;
}

}  // namespace

void Job::attempt(const std::function<void()>& step) {
  if (outcome != Outcome::unfinished) return;
  try {
    return step();
  } catch (const Cancelled&) {
    return;
  } catch (const WriteError& error) {
    failure = error.what();
    disk_is_full = error.disk_is_full;
  } catch (const std::bad_alloc&) {
    failure = "out of memory";
  } catch (const std::exception& error) {
    failure = error.what();
  }
  outcome = Outcome::failed;
}

size_t Job::bytes(const Batch& batch) const {
  constexpr size_t kBytesPerNode = 2048;
  constexpr size_t kCopies = 3;  // the pixels, and an encoder's input and output
  if (!scene) return 0;
  size_t sum = 0;
  for (const Model& model : scene->state().description.geometry->models)
    sum += kBytesPerNode * model.nodes.size();
  const size_t sample = std::ranges::all_of(outputs, takes_bytes) ? 1 : sizeof(float);
  const Region region = scene->region(batch.options);
  for (const Layer layer : batch.layers)
    sum += kCopies * sample * channel_count(layer) * region.width * region.height;
  if (needs_passes(*scene, batch.options) || can_stop_early(*scene))
    sum += sizeof(TileProgress) / (kTileWidth * kTileHeight) * region.width * region.height;
  return sum;
}

void Job::write_outputs(RenderOptions options, const Manifest* manifest, bool resume) {
  std::vector<Output> stale;
  std::vector<Layer> layers;
  for (const Output& output : outputs) {
    if (resume && manifest->is_up_to_date(output.file, provenance.hash_for(output))) {
      remove_abandoned_draft(output.file);
    } else {
      stale.push_back(output);
      layers.insert(layers.end(), output.layers.begin(), output.layers.end());
    }
  }
  if (stale.empty()) {
    outcome = Outcome::up_to_date;
    return;
  }

  if (std::error_code missing; !std::filesystem::is_other(outputs[0].file, missing)) {
    options.checkpoint = outputs[0].file.string() + ".checkpoint";
    options.preview = outputs[0].file.string() + ".preview.png";
    options.resume = resume;
  }
  Image image = scene->make_image(
      layers, options,
      std::ranges::all_of(stale, takes_bytes) ? PixelType::uint8 : PixelType::float32);
  const Rendering rendering = render_image(*scene, image, options);
  for (const Output& output : stale) {
    Image pixels = outputs.size() > 1 ? image.only(output.layers[0]) : image;
    if (takes_bytes(output)) pixels = as_bytes(pixels);
    const std::string bytes = encode_file(pixels, output.file);
    // The line comes first, so that no kill can leave an image that the manifest does not know.
    write_file(output.file, bytes, [&] {
      if (manifest == nullptr) return;
      manifest->add(output.file, provenance.hash_for(output), hash_of(bytes),
                    provenance.details_for(pixels));
    });
  }
  rendering.clean_up();
  outcome = Outcome::rendered;
}

JobSource::JobSource(const Batch& batch, const Plan& plan, bool with_provenance)
    : batch_(batch), plan_(plan), number_(batch.shard.index) {
  if (with_provenance) fingerprinter_.emplace(batch.options);
}

std::shared_ptr<Job> JobSource::next() {
  if (number_ >= plan_.size()) return nullptr;
  auto job = std::make_shared<Job>(Job{plan_[number_]});
  number_ += batch_.shard.count;
  const ReadListener listener(batch_.on_read);
  // Isolated, so that this thread reads nothing for another job meanwhile.
  tbb::this_task_arena::isolate([&] { job->attempt([&] { read(*job); }); });
  return job;
}

void JobSource::read(Job& job) {
  const Shot& shot = job.shot;
  if (shot.failure != nullptr) throw Error(*shot.failure);
  if (!loaded_ || loaded_->first != shot.scene) {
    changed_.reset();
    loaded_ = {shot.scene, plan_.load(shot.scene)};
  }
  if (!changed_ || changed_->first != shot.variant)
    changed_ = {shot.variant, plan_.variants().apply(shot.variant, loaded_->second)};
  latest_ = changed_->second.read(shot.seconds, latest_ ? &latest_->state() : nullptr);

  latest_->region(batch_.options);  // throws for a crop that does not fit
  if (!batch_.stream) job.outputs = plan_.outputs(shot);
  refuse_to_overwrite_inputs(*latest_, job.outputs);
  refuse_to_drop_alpha(*latest_, batch_, job.outputs);
  if (fingerprinter_) {
    job.provenance = provenance_of(*latest_, shot.frame, plan_.variants()[shot.variant],
                                   batch_.options.time_limit, *fingerprinter_);
  }
  job.scene = latest_;
}

}  // namespace raylane
