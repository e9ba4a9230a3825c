// Resumes a render from a checkpoint with any contents, which may be sealed with a right checksum
// and then damaged.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstring>

#include "core/passes/side_files.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/files.h"

namespace raylane::test {
namespace {

void seal(FuzzedDataProvider& input, const Scene& scene, const RenderOptions& options) {
  const Image image = scene.render();
  const Canvas canvas(image.buffers(), scene.region({}), scene.image_settings());
  Accumulation sums(canvas.tile_count(), input.ConsumeIntegralInRange(-1, 5));
  for (int tile = 0; tile < canvas.tile_count(); ++tile) {
    sums.samples[tile] = input.ConsumeIntegralInRange(-1, 5);
    sums.tiles[tile] = {.planes = {}, .settled = input.ConsumeBool()};
    for (auto& plane : sums.tiles[tile].planes) input.ConsumeData(plane.data(), sizeof(float));
  }
  SideFiles(scene, canvas, options).write_checkpoint(sums, 0);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Folder folder;
  static const Scene scene = Scene::parse(
      R"({"image": {"width": 33, "height": 2, "samples": 4}, "objects": [{"type": "sphere"}]})");
  static const Image afresh = scene.render();
  RenderOptions options;
  options.threads = 1;
  options.checkpoint = folder / "render.checkpoint";
  options.resume = true;

  FuzzedDataProvider input(data, size);
  seal(input, scene, options);
  const std::string sealed = contents_of(options.checkpoint);
  std::string bytes =
      sealed.substr(0, sealed.size() - input.ConsumeIntegralInRange<size_t>(0, sealed.size()));
  const auto place = input.ConsumeIntegralInRange<size_t>(0, bytes.size());
  const std::string damage = input.ConsumeRemainingBytesAsString();
  folder.write("render.checkpoint", bytes.replace(place, damage.size(), damage));
  try {
    const Image image = scene.render({Layer::color}, options);
    require(bytes.starts_with(sealed) ||
                std::memcmp(image.floats(Layer::color), afresh.floats(Layer::color),
                            sizeof(float) * 3 * 33 * 2) == 0,
            "a damaged checkpoint changes no pixel");
  } catch (const Error&) {
    require(contents_of(options.checkpoint) == bytes, "a refused file stays as it was");
  }
  return 0;
}

}  // namespace raylane::test
