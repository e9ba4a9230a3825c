// Renders each tile whole, and turns to passes where a render needs them or proves to be long.
#include "core/render/render.h"

#include <fmt/format.h>

#include <cmath>

#include "core/image/layers.h"
#include "core/image/save.h"
#include "core/passes/passes.h"
#include "core/scene/state.h"
#include "core/system/files.h"
#include "core/system/targets.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

/// With more, one tile would keep a caller waiting who wants to hear of progress or to cancel.
constexpr int kMostSamplesAtOnce = 1024;
/// A render that is still going after this goes on in passes. A checkpoint lacks the tiles that
/// were finished by then.
constexpr Seconds kLongestAtOnce{5};

/// Passes on shares that never fall, and 1 only at the end.
class Reporter {
 public:
  explicit Reporter(const RenderOptions& options) : progress_(options.progress) {}

  /// For a part of the work, whose shares go from `from` to `to` of the whole.
  Report between(double from, double to) {
    if (!progress_) return {};
    return [=, this](double share) { tell(std::lerp(from, to, std::min(share, 1.0))); };
  }

  void finish() {
    if (progress_ && told_ < 1) tell(1);
  }

 private:
  void tell(double share) {
    told_ = std::max(told_, share);
    if (!progress_(told_)) throw Cancelled();
  }

  const std::function<bool(double)>& progress_;
  double told_ = 0;
};

Rendering render_canvas(const Scene& scene, const Canvas& canvas, const RenderOptions& options,
                        std::atomic<bool>& lost_rays) {
  const Clock::time_point start = Clock::now();
  Reporter reporter(options);
  const Canvas sampled = canvas.only([](Layer layer) { return layer_facts(layer).is_sampled; });
  if (scene.samples() == 1 || sampled.empty()) {
    TileLoop(scene, options, lost_rays).render(canvas, reporter.between(0, 1));
    return {scene.samples(), {}};
  }

  SideFiles files(scene, sampled, options);
  std::optional<Accumulation> recalled =
      files.recall(options.time_limit > 0 && !can_stop_early(scene) ? 2 : scene.samples());
  TileLoop loop(scene, options, lost_rays);
  int finished_tiles = 0;
  if (!recalled && !needs_passes(scene, options)) {
    const Seconds interval = files.shortest_interval();
    const Clock::time_point deadline =
        std::isinf(interval.count())
            ? Clock::time_point::max()
            : start + std::chrono::round<Clock::duration>(std::min(interval, kLongestAtOnce));
    finished_tiles = loop.render(canvas, reporter.between(0, 1), 0, deadline);
    if (finished_tiles == canvas.tile_count()) return {scene.samples(), files.leftovers()};
  }

  const double share = static_cast<double>(finished_tiles) / canvas.tile_count();
  const Canvas geometric = canvas.only([](Layer layer) { return !layer_facts(layer).is_sampled; });
  if (!geometric.empty()) loop.render(geometric, reporter.between(share, share), finished_tiles);
  const int samples =
      Passes(scene, std::move(loop), sampled, options, files, start)
          .finish(std::move(recalled), finished_tiles, reporter.between(share, 1 - 1e-9));
  if (samples < scene.samples()) {
    notify(options,
           fmt::format("the time limit allowed {} of {} samples", samples, scene.samples()));
  }
  reporter.finish();
  return {samples, files.leftovers()};
}

}  // namespace

void check_options(const RenderOptions& options) {
  kernels_named(options.simd);
  if (options.packets_in_flight < 0 || options.packets_in_flight > kMaxPacketsInFlight) {
    throw Error(fmt::format("packets in flight: expected 1 to {}, found {}", kMaxPacketsInFlight,
                            options.packets_in_flight));
  }
  for (const auto& [name, seconds] : {std::pair{"time limit", options.time_limit},
                                      {"checkpoint interval", options.checkpoint_interval},
                                      {"preview interval", options.preview_interval}}) {
    if (!std::isfinite(seconds) || seconds < 0)
      throw Error(fmt::format("{}: expected 0 or more seconds, found {}", name, seconds));
  }
}

bool needs_passes(const Scene& scene, const RenderOptions& options) {
  const bool attended = options.progress || !options.checkpoint.empty() || !options.preview.empty();
  return is_blurred(scene) || options.time_limit > 0 ||
         (attended && scene.samples() > kMostSamplesAtOnce);
}

std::vector<Layer> layers_to_render(const Scene& scene, std::vector<Layer> layers) {
  if (scene.image_settings().transparent && std::ranges::count(layers, Layer::color) > 0 &&
      std::ranges::count(layers, Layer::alpha) == 0)
    layers.push_back(Layer::alpha);
  return layers;
}

Rendering render_buffers(const Scene& scene, std::span<const Buffer> buffers,
                         const RenderOptions& options) {
  check_options(options);
  const Canvas canvas(buffers, scene.region(options), scene.image_settings());
  if (options.statistics != nullptr) *options.statistics = blank_statistics();
  Rendering rendering{};
  std::atomic<bool> lost_rays = false;
  run_on_threads(options.threads,
                 [&] { rendering = render_canvas(scene, canvas, options, lost_rays); });
  if (lost_rays) {
    notify(options,
           "some parallel rays ran out of steps in open space, as beside an endless row, and count "
           "as misses");
  }
  return rendering;
}

Rendering render_image(const Scene& scene, Image& image, const RenderOptions& options) {
  Rendering rendering = render_buffers(scene, image.buffers(), options);
  image.settings().samples = rendering.samples;
  return rendering;
}

void Rendering::clean_up() const {
  for (const std::filesystem::path& file : leftovers) {
    std::error_code harmless;
    std::filesystem::remove(file, harmless);
    if (!harmless) remove_abandoned_draft(file);
  }
}

Region Scene::region(const RenderOptions& options) const {
  const Film& film = state_->description.film;
  const Region crop = options.crop.value_or(Region{0, 0, film.width, film.height});
  if (crop.x < 0 || crop.y < 0 || crop.width < 1 || crop.height < 1 ||
      crop.width > film.width - crop.x || crop.height > film.height - crop.y) {
    throw Error(fmt::format("the crop {},{},{},{} is not a part of the {}x{} image", crop.x, crop.y,
                            crop.width, crop.height, film.width, film.height));
  }
  return crop;
}

Image Scene::make_image(const std::vector<Layer>& layers, const RenderOptions& options,
                        PixelType type) const {
  const Region part = region(options);
  return {part.width, part.height, layers_to_render(*this, layers), type, image_settings()};
}

int Scene::render(std::span<const Buffer> buffers, const RenderOptions& options) const {
  const Rendering rendering = render_buffers(*this, buffers, options);
  rendering.clean_up();
  return rendering.samples;
}

Image Scene::render(const std::vector<Layer>& layers, const RenderOptions& options,
                    PixelType type) const {
  Image image = make_image(layers, options, type);
  render_image(*this, image, options).clean_up();
  return image;
}

int Scene::render_file(const std::filesystem::path& file, const std::vector<Layer>& layers,
                       const RenderOptions& options) const {
  Image image = make_image(layers, options, pixel_type_for(file, layers_to_render(*this, layers)));
  const Rendering rendering = render_image(*this, image, options);
  run_on_threads(options.threads, [&] { write_file(file, encode_file(image, file)); });
  rendering.clean_up();
  return rendering.samples;
}

}  // namespace raylane
