#include "core/passes/fingerprint.h"

#include <fmt/format.h>

#include <set>

#include "core/animation/shutter.h"
#include "core/document/pointer.h"
#include "core/image/raster.h"
#include "core/scene/state.h"
#include "core/system/hash.h"
#include "core/system/targets.h"
#include "raylane/machine.hpp"

namespace raylane {
namespace {

template <class Matrix> List rows_of(const Matrix& matrix) {
  List rows;
  for (const auto& row : matrix) rows.emplace_back(List(row.begin(), row.end()));
  return rows;
}

std::string hash_of_raster(const Raster& raster) {
  const size_t count = static_cast<size_t>(raster.width) * raster.height * raster.channels;
  return std::visit(
      [&](const auto* samples) {
        return fmt::format(
            "{}x{} {}", raster.width, raster.height,
            hash_of({reinterpret_cast<const char*>(samples), count * sizeof *samples}));
      },
      raster.samples);
}

std::set<std::filesystem::path> files_while_open(const Scene& scene) {
  std::set<std::filesystem::path> files;
  const auto add = [&](const Scene& moment) {
    std::ranges::copy(moment.files(), std::inserter(files, files.end()));
  };
  add(scene);
  if (is_blurred(scene)) {
    Shutter shutter(scene);
    for (const double share : {0.0, 1.0}) add(shutter.at(share));
  }
  return files;
}

}  // namespace

Fingerprinter::Fingerprinter(const RenderOptions& options) : options_(options) {
  // Targets that give the same bits may resume each other's work.
  const Kernels& kernels = kernels_named(options.simd);
  arithmetic_ = kernels.fused_multiply_add ? "fma" : kernels.name;
  if (!options.prune) arithmetic_ += " unpruned";
}

const std::string& Fingerprinter::hash_of_member(const std::string& name, const Value& member) {
  auto& [last, hash] = members_[name];
  if (!same_storage(last, member)) hash = hash_of(member.json());
  last = member;
  return hash;
}

Record Fingerprinter::settings_of(const Scene& scene) const {
  const Region region = scene.region(options_);
  const CameraMatrices camera = scene.camera(options_);
  return {
      {"width", region.width},
      {"height", region.height},
      {"crop_origin", Value(region.x, region.y)},
      {"samples", scene.samples()},
      {"depth_scale", scene.state().description.film.depth_scale},
      {"intrinsics", rows_of(camera.intrinsics)},
      {"camera_to_world", rows_of(camera.camera_to_world)},
      {"world_to_camera", rows_of(camera.world_to_camera)},
      {"arithmetic", arithmetic_},
      {"raylane", version()},
  };
}

Fingerprint Fingerprinter::operator()(const Scene& scene) {
  const Scene::State& state = scene.state();
  Fingerprint print{.hash = {}, .files = {}, .settings = settings_of(scene)};
  std::string decisive = Value(print.settings).json();
  // The still document has the effect of the animation and the parameters in it already, but a
  // blurred image shows other times too.
  const bool blurred = is_blurred(scene);
  if (blurred) decisive += Value(scene.time()).json();
  if (const auto& seen = scene.state().description.geometry->occasion)
    decisive += Value(List{seen->seconds, seen->fps, seen->width, seen->height}).json();
  for (const auto& [name, member] : (blurred ? scene.document() : state.still.document).record()) {
    if (name != "$schema" && (blurred || (name != "animation" && name != "parameters")))
      decisive += name + hash_of_member(name, member);
  }
  for (const std::filesystem::path& file : files_while_open(scene)) {
    std::string& hash = files_[file];
    if (hash.empty()) hash = hash_of_file(file);
    print.files.emplace_back(file.generic_string(), hash);
    decisive += hash;
  }
  for (const auto& [name, texture] : state.source.assets.textures)
    decisive += name + hash_of_raster(texture.raster());
  print.hash = hash_of(decisive);
  return print;
}

}  // namespace raylane
