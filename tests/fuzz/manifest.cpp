// Resumes a batch from any manifest. Unless that is refused, the batch must end whole and recorded.
#include "tests/fuzz/fuzz.h"
#include "tests/support/files.h"

namespace raylane::test {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Folder folder;
  Batch batch;
  batch.scenes = {RAYLANE_SCENES "/planes/depth.json"};
  batch.changes = {{"/animation/frames", 2},
                   {"/image", Record{{"width", 4}, {"height", 4}, {"samples", 1}}}};
  batch.output = folder / "#.png";
  batch.resume = true;
  batch.options.threads = 1;
  const std::string manifest = folder.write("raylane-manifest.jsonl", text_of(data, size));
  try {
    require(render_batch(batch).complete(), "the batch ends");
  } catch (const Error&) {
    require(contents_of(manifest) == text_of(data, size), "a refused file stays as it was");
    return 0;
  }
  require(render_batch(batch).up_to_date == 2, "the manifest records both images");
  return 0;
}

}  // namespace raylane::test
