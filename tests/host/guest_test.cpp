// The library gives the same results in any host, and leaves the host as it found it.
#include <pthread.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <cfenv>
#include <clocale>
#include <locale>
#include <map>
#include <thread>

#include "tests/support/pixels.h"
#include "tests/support/shell.h"

// glibc leaks its copy of LOCPATH.
extern "C" const char* __lsan_default_suppressions() { return "leak:argz_add_sep"; }

namespace raylane::test {
namespace {

using Results = std::map<std::string, std::string>;

Scene demo() {
  return Scene::load(RAYLANE_SCENES "/demo.json",
                     {{"/image", json(R"({"width": 1001, "height": 21, "samples": 2})")},
                      {"/camera/fov", json(R"({"keys": [[0, 2.1], [1.1, 3.3]]})")}});
}

template <class T> std::string bytes_of(const T& object) {
  return {reinterpret_cast<const char*>(&object), sizeof object};
}

/// Uses every part of the interface. It does no arithmetic of its own.
Results use_everything(int threads = 0) {
  const Scene scene = demo().at(0.3);
  Results results{{"json", scene.document().json()},
                  {"camera", bytes_of(scene.camera())},
                  {"glsl", to_glsl(scene)},
                  {"error", error_of([&] { scene.with("/camera/fov", -1234.5); })}};

  const Folder folder;
  const Image image = scene.render(kAllLayers, {.threads = threads});
  const std::map<std::string, Image> files{{"a.exr", image},
                                           {"a.png", image.only(Layer::color)},
                                           {"a.jpg", image.only(Layer::color)},
                                           {"a.hdr", image.only(Layer::color)},
                                           {"depth.png", image.only(Layer::depth)}};
  for (const auto& [name, layers] : files) {
    layers.save(folder / name);
    results[name] = contents_of(folder / name);
  }

  Comparison comparison = compare(folder / "a.png", folder / "a.jpg", {.threads = threads});
  comparison.reference = comparison.test = comparison.images[0].reference =
      comparison.images[0].test = "a";
  results["report"] = comparison.report(ReportFormat::json);

  Value nested = json(R"({"type": "sphere", "radius": 0.1})");
  for (int i = 0; i < 5000; ++i)
    nested = Record{{"type", "union"},
                    {"translate", {0.25, 0, 0}},
                    {"children", List{nested, json(R"({"type": "box"})")}}};
  const std::map<std::string, Scene> others{
      {"nested", Scene(Record{{"objects", List{nested}}})},
      {"glass", Scene::load(RAYLANE_SCENES "/gallery/glass.json")},
      {"night", Scene::load(RAYLANE_SCENES "/gallery/night.json")},
      {"bump", Scene::load(RAYLANE_SCENES "/materials/bump.json")}};
  for (const auto& [name, other] : others) {
    other.with("/image", json(R"({"width": 16, "height": 9, "samples": 2})"))
        .render_file(folder / "other.exr", kAllLayers, {.threads = threads});
    results[name] = contents_of(folder / "other.exr");
  }

  const float origins[] = {0.1F, 9, 0.3F, 1e-40F, 7, 0, 0, 0, 0};
  const float directions[] = {0, -0.7F, 0.01F, 0.1F, -3, 0, 0, 0, 0};
  float found[4][3];
  intersect(scene, {3, origins, directions}, {.distance = found[0]}, {.threads = threads});
  distance(scene, 3, origins, found[1], nullptr, {.threads = threads});
  distance(scene, 1, origins, found[2], found[3], {.threads = threads});
  results["queries"] = bytes_of(found[0]) + bytes_of(found[1]) + bytes_of(found[3]);
  return results;
}

void check_usual(const Results& results) {
  for (const auto& entry : use_everything()) {
    INFO(entry.first);
    CHECK((results.at(entry.first) == entry.second));
  }
}

TEST_CASE("the host's floating-point mode changes nothing, and is kept") {
  for (const int threads : {0, 1}) {
    constexpr int kTraps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
#ifdef __x86_64__
    std::fenv_t mode;
    std::fegetenv(&mode);
    mode.__mxcsr |= 0x8040;  // flushes denormals, as a host built with -ffast-math does
    std::fesetenv(&mode);
#endif
    std::fesetround(FE_UPWARD);
    feenableexcept(kTraps);
    const int traps = fegetexcept();  // not every processor has them
    const Results results = use_everything(threads);
    const bool kept = std::fegetround() == FE_UPWARD && fegetexcept() == traps;
    std::fesetenv(FE_DFL_ENV);
    CHECK(kept);
    check_usual(results);
  }
}

TEST_CASE("the host's TBB workers keep their denormals") {
  use_everything();
  std::atomic<int> flushed = 0;
  tbb::parallel_for(0, 100'000, [&](int) {
    const volatile float tiny = 1e-38F;
    if (tiny / 8 == 0) ++flushed;
  });
  CHECK(flushed == 0);
}

TEST_CASE("a locale with a decimal comma changes nothing, and is kept") {
  Shell shell;
  REQUIRE(shell.run("localedef -i de_DE -f ISO-8859-1 ./de_DE") == 0);
  setenv("LOCPATH", (shell.folder / "").c_str(), 1);
  const std::locale before = std::locale::global(std::locale("de_DE"));
  const Results results = use_everything();
  CHECK(std::to_string(0.5) == "0,500000");
  CHECK(std::locale().name() == "de_DE");
  std::locale::global(before);
  unsetenv("LOCPATH");
  check_usual(results);
}

TEST_CASE("the host's stb and the library's do not meet") {
  stbi_set_flip_vertically_on_load(1);
  stbi_flip_vertically_on_write(1);
  const Results results = use_everything();
  stbi_set_flip_vertically_on_load(0);
  stbi_flip_vertically_on_write(0);
  CHECK(stbi_write_force_png_filter == -1);
  check_usual(results);
}

TEST_CASE("a thread with a stack of 128 KiB can do everything") {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, 128 << 10) == 0);
  pthread_attr_setguardsize(&attributes, 1 << 20);  // so that no large frame steps over it
  const auto work = [](void* results) -> void* {
    *static_cast<Results*>(results) = use_everything(1);
    return nullptr;
  };
  Results results;
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, work, &results) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  check_usual(results);
}

TEST_CASE("the host's limit on threads is obeyed, and none is imposed on it") {
  using tbb::global_control;
  const auto limit = [] {
    return global_control::active_value(global_control::max_allowed_parallelism);
  };
  const size_t before = limit();
  demo().render({Layer::color},
                {.threads = 1, .progress = [&](double) { return limit() == before; }});
  CHECK(limit() == before);

  const global_control serial(global_control::max_allowed_parallelism, 1);
  const auto on_this_thread = [caller = std::this_thread::get_id()](double) {
    return std::this_thread::get_id() == caller;
  };
  CHECK_NOTHROW(demo().render({Layer::color}, {.threads = 8, .progress = on_this_thread}));
  CHECK(limit() == 1);
}

TEST_CASE("a render inside a cancelled task of the host is whole") {
  for (const int threads : {0, 1}) {
    Results results;
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      results = use_everything(threads);
    });
    check_usual(results);
  }
}

TEST_CASE("many threads may use one scene at once") {
  constexpr int kUsers = 12;
  const auto use = [](const Scene& scene, int user) {
    const Scene own = user % 2 == 0 ? scene : scene.at(0.1 * user);
    const std::vector<SimdTarget> targets = simd_targets();
    return own.render(kAllLayers,
                      {.threads = user % 3, .simd = targets[user % targets.size()].name});
  };
  const Scene shared = demo();  // not prepared, so that they race to build it
  std::vector<std::optional<Image>> images(kUsers);
  const auto work = [&](int user) { images[user] = use(shared, user); };
  SUBCASE("plain threads") {
    std::vector<std::jthread> threads(kUsers);
    for (int user = 0; user < kUsers; ++user) threads[user] = std::jthread(work, user);
  }
  SUBCASE("the host's TBB tasks") { tbb::parallel_for(0, kUsers, work); }
  const Scene alone = demo();
  for (int user = 0; user < kUsers; ++user) CHECK(same_bits(*images[user], use(alone, user)));
}

TEST_CASE("a progress callback may render") {
  const Scene scene = stage(json(R"({"type": "torus"})"));
  const Image expected = scene.render();
  for (const int threads : {0, 1}) {
    const auto render_too = [&](double) {
      return same_bits(scene.render({Layer::color}, {.threads = threads}), expected);
    };
    CHECK(same_bits(scene.render({Layer::color}, {.threads = threads, .progress = render_too}),
                    expected));
  }
}

}  // namespace
}  // namespace raylane::test
