// Times frames through the C++ and C interfaces, as a host program would make them.
// Usage: raylane_embedding_bench SCENE THREADS
#include <fmt/format.h>
#include <raylane/raylane.h>

#include <algorithm>
#include <chrono>
#include <raylane/raylane.hpp>

namespace {

using namespace raylane;
using Clock = std::chrono::steady_clock;

/// Makes whatever it needs, and returns the seconds that the rest took.
using Trial = std::function<double()>;

template <class Work> double seconds_for(const Work& work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The trials take turns, so that a noisy machine slows them all alike.
std::vector<double> medians(const std::vector<Trial>& trials, std::chrono::milliseconds budget) {
  std::vector<std::vector<double>> times(trials.size());
  for (const auto end = Clock::now() + budget; Clock::now() < end || times[0].size() < 5;) {
    for (size_t i = 0; i < trials.size(); ++i) times[i].push_back(trials[i]());
  }
  std::vector<double> middles;
  for (std::vector<double>& series : times) {
    std::ranges::sort(series);
    middles.push_back(series[series.size() / 2]);
  }
  return middles;
}

void check(raylane_status status) {
  if (status != RAYLANE_OK) throw Error(raylane_last_error());
}

/// One scene, loaded through both interfaces.
class Host {
 public:
  Host(const char* file, const std::string& changes, int threads)
      : scene_(Scene::load(file, Value::parse(changes).record())), threads_(threads) {
    raylane_scene* loaded = nullptr;
    check(raylane_scene_load(file, nullptr, &loaded));
    const raylane_status status = raylane_scene_with(loaded, changes.c_str(), &handle_);
    raylane_scene_free(loaded);
    check(status);
  }
  ~Host() { raylane_scene_free(handle_); }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  double cpp_frame(const Image& image, bool rebuild = false) const {
    RenderOptions options;
    options.crop = Region{0, 0, image.width(), image.height()};
    options.threads = threads_;
    options.rebuild = rebuild;
    return seconds_for([&] { scene_.render(image.buffers(), options); });
  }

  double c_frame(const Image& image) const {
    const raylane_region crop{0, 0, image.width(), image.height()};
    const raylane_buffer buffer{.data = image.buffers()[0].data};
    const raylane_render_options options{.crop = &crop, .threads = threads_};
    return seconds_for([&] { check(raylane_render(handle_, &buffer, 1, &options)); });
  }

 private:
  Scene scene_;
  raylane_scene* handle_ = nullptr;
  int threads_;
};

std::string resized(int width, int height, const char* more = "") {
  return fmt::format(R"({{"/image/width": {}, "/image/height": {}{}}})", width, height, more);
}

Record measure(const char* file, int threads) {
  using namespace std::chrono_literals;
  // A scene's first frame builds the acceleration, as each frame of `raylane bench` does.
  const auto fresh = [&] { return Host(file, resized(1920, 1080), threads); };
  const Image large(1920, 1080, {Layer::color});
  const auto frames =
      medians({[&] { return fresh().cpp_frame(large, true); },
               [&] { return fresh().cpp_frame(large); }, [&] { return fresh().c_frame(large); }},
              3s);

  // Two upper bounds on a small frame's overhead: its pixels with no scene, and the reverse.
  const Host empty(file, resized(64, 64, R"(, "/objects": [])"), threads);
  const Host full(file, resized(64, 64), threads);
  const Image small(64, 64, {Layer::color});
  const Image pixel(1, 1, {Layer::color});
  const auto calls =
      medians({[&] { return empty.cpp_frame(small); }, [&] { return empty.c_frame(small); },
               [&] { return full.cpp_frame(pixel); }, [&] { return full.c_frame(pixel); }},
              300ms);
  return {{"frame_ms", 1e3 * frames[0]},
          {"C++, ms", 1e3 * frames[1]},
          {"C, ms", 1e3 * frames[2]},
          {"Empty 64×64 in C++, µs", 1e6 * calls[0]},
          {"Empty 64×64 in C, µs", 1e6 * calls[1]},
          {"One pixel in C++, µs", 1e6 * calls[2]},
          {"One pixel in C, µs", 1e6 * calls[3]}};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "Usage: {} SCENE THREADS\n", argv[0]);
    return 2;
  }
  fmt::print("{}\n", Value(measure(argv[1], std::stoi(argv[2]))).json());
}
