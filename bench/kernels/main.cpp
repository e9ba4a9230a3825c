// Times each kernel on each target against plain scalar code, and prints a Markdown table.
// Usage: raylane_kernel_bench FOLDER, which is where it keeps its texture.
#include <fmt/format.h>

#include <chrono>
#include <random>

#include "bench/kernels/batch.h"
#include "core/render/frame.h"
#include "core/scene/state.h"
#include "simd/kernels.h"

namespace raylane::bench {

std::map<std::string_view, KernelSet>& target_kernels() {
  static std::map<std::string_view, KernelSet> sets;
  return sets;
}

namespace {

constexpr int kTextureSide = 128;
constexpr std::string_view kScene = R"({
  "camera": {"position": [0, 2, 4], "look_at": [0, 0, 0]},
  "textures": {"noise": {"file": "noise.png", "color_space": "linear", "filter": "bilinear"}},
  "materials": {"noise": {"texture": "noise"}},
  "objects": [{"type": "torus", "major_radius": 0.75, "minor_radius": 0.25}]})";

/// Saves a random picture, and returns its texels.
std::vector<Vec3f> save_noise(const std::filesystem::path& file, std::mt19937& random) {
  const Image image(kTextureSide, kTextureSide, {Layer::color}, PixelType::uint8,
                    {.encoding = Encoding::linear});
  auto* bytes = static_cast<uint8_t*>(image.buffers()[0].data);
  std::vector<Vec3f> texels(size_t{kTextureSide} * kTextureSide);
  for (int i = 0; i < 3 * kTextureSide * kTextureSide; ++i) {
    bytes[i] = static_cast<uint8_t>(random());
    const int row = kTextureSide - 1 - i / 3 / kTextureSide;
    texels[row * kTextureSide + i / 3 % kTextureSide][i % 3] = static_cast<float>(bytes[i]) / 255;
  }
  image.save(file);
  return texels;
}

/// Random points, and rays through a grid across the side of the torus.
void fill_columns(Batch& batch, std::mt19937& random) {
  std::uniform_real_distribution<float> coordinate(-1, 1);
  for (int i = 0; i < kBatchSize; ++i) {
    const int column = i / 64 * 4 + i % 4;  // in blocks of 4×4, as in a tile
    const int row = i / 4 % 16;
    const Vec3f target{0.5F + 0.02F * static_cast<float>(column), 0.02F * static_cast<float>(row),
                       0};
    const Vec3f direction = normalize(target - convert<float>(batch.view.eye));
    for (int axis = 0; axis < 3; ++axis) {
      batch.points[axis][i] = coordinate(random);
      batch.directions[axis][i] = direction[axis];
    }
  }
}

/// The best of many short runs.
double nanoseconds_per_item(Kernel kernel, const Batch& batch, Column& results) {
  constexpr int kCalls = 20;
  std::chrono::duration<double, std::nano> best = std::chrono::seconds(1);
  for (int run = 0; run < 100; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < kCalls; ++call) kernel(batch, results);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count() / (kCalls * kBatchSize);
}

/// Two marches may disagree on a ray that grazes.
bool agree(const Column& a, const Column& b) {
  int close = 0;
  for (int i = 0; i < kBatchSize; ++i) close += std::abs(a[i] - b[i]) < 5e-3F ? 1 : 0;
  return close > kBatchSize * 98 / 100;
}

void print_table(const Batch& batch) {
  std::string rule = "| --- | --: |";
  fmt::print("| Kernel | Plain C++, ns |");
  for (const Kernels* target : supported_kernels()) {
    fmt::print(" {} |", target->name);
    rule += " --: |";
  }
  fmt::print("\n{}\n", rule);
  for (size_t kernel = 0; kernel < kKernelNames.size(); ++kernel) {
    alignas(64) Column expected{};
    alignas(64) Column results{};
    const double plain = nanoseconds_per_item(kPlainKernels[kernel], batch, expected);
    fmt::print("| {} | {:.2f} |", kKernelNames[kernel], plain);
    for (const Kernels* target : supported_kernels()) {
      const double ours =
          nanoseconds_per_item(target_kernels().at(target->name)[kernel], batch, results);
      if (!agree(results, expected))
        throw Error(fmt::format("{} differs on {}", kKernelNames[kernel], target->name));
      fmt::print(" {:.2f} ({:.1f}×) |", ours, plain / ours);
    }
    fmt::print("\n");
  }
}

void run(const std::filesystem::path& folder) {
  std::mt19937 random(1);
  std::vector<Vec3f> texels = save_noise(folder / "noise.png", random);
  const Scene scene(Value::parse(kScene), folder);
  const auto world = scene.state().world(Detail{});
  const Frame frame = make_frame(scene.state().description, *world);
  alignas(64) Batch batch{.points = {},
                          .directions = {},
                          .plane = {{0.36F, 0.8F, 0.48F}, 0.5F},
                          .sphere = {0.5F},
                          .box = {{0.5F, 0.4F, 0.3F}, 0.1F},
                          .cylinder = {0.4F, 0.5F},
                          .torus = {0.75F, 0.25F},
                          .capsule = {0.4F, 0.2F},
                          .view = frame.view,
                          .texture = frame.materials.back()[Slot::color]->front().picture,
                          .texture_side = kTextureSide,
                          .texels = std::move(texels)};
  fill_columns(batch, random);
  print_table(batch);
}

}  // namespace
}  // namespace raylane::bench

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw raylane::Error("usage: raylane_kernel_bench FOLDER");
    raylane::bench::run(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
