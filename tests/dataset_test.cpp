// Calibrated cameras, and the layers of a data set.
#include <numbers>

#include "core/image/raster.h"
#include "tests/support/files.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

const std::vector<Layer> kDataLayers{Layer::depth,    Layer::normal, Layer::z,
                                     Layer::position, Layer::uv,     Layer::id};
const Value kThings = json(R"([{"type": "plane", "offset": 1, "id": 3},
                               {"type": "sphere", "id": 300}])");

/// It stands at (5, 0.5, 0.25) and looks along −x.
const Value kOpenCv = json(R"({"pose": [[0, 0, -1, 5], [0, -1, 0, 0.5], [-1, 0, 0, 0.25]],
                               "fx": 90, "fy": 70, "cx": 20, "cy": 14.25})");

struct Sample {
  int x, y;
  double depth, z, u, v, id;
  Point position, normal;
};

/// The pixels that hit. It checks the values of the others.
std::vector<Sample> hits_of(const Scene& scene, const RenderOptions& options = {}) {
  const Image image = scene.render(kDataLayers, options);
  std::vector<Sample> hits;
  bool misses_are_blank = true;
  for (int i = 0; i < image.width() * image.height(); ++i) {
    const auto at = [&](Layer layer) { return image.floats(layer) + i * channel_count(layer); };
    const auto point = [&](Layer layer) { return Point{at(layer)[0], at(layer)[1], at(layer)[2]}; };
    const Sample s{i % image.width(), i / image.width(),      *at(Layer::depth),
                   *at(Layer::z),     at(Layer::uv)[0],       at(Layer::uv)[1],
                   *at(Layer::id),    point(Layer::position), point(Layer::normal)};
    if (s.depth < kMiss) {
      hits.push_back(s);
    } else {
      misses_are_blank &=
          s.z == kMiss && s.u == 0 && s.v == 0 && s.id == 0 && s.position.abs().largest() == 0;
    }
  }
  CHECK(misses_are_blank);
  return hits;
}

void check_hits(const Scene& scene, const std::function<bool(const Sample&)>& holds) {
  for (const SimdTarget& target : simd_targets()) {
    RenderOptions options;
    options.simd = target.name;
    const std::vector<Sample> hits = hits_of(scene, options);
    CHECK(hits.size() > 50);
    CHECK(std::ranges::count_if(hits, std::not_fn(holds)) == 0);
  }
}

TEST_CASE("a calibrated camera projects as OpenCV does") {
  check_hits(stage(kThings, {{"/camera", kOpenCv}, {"/image/samples", 4}}), [](const Sample& s) {
    const Point seen{0.25 - s.position.z, 0.5 - s.position.y, 5 - s.position.x};
    return std::abs(90 * seen.x / seen.z + 20 - s.x) < 1e-3 &&
           std::abs(70 * seen.y / seen.z + 14.25 - s.y) < 1e-3 && std::abs(seen.z / s.z - 1) < 1e-5;
  });
}

TEST_CASE("OpenGL's convention and another resolution can describe the same camera") {
  const Scene scene = stage(kThings, {{"/camera", kOpenCv}});
  const Value other = json(R"({"pose": [[0, 0, 1, 5], [0, 1, 0, 0.5], [-1, 0, 0, 0.25], [0,0,0,1]],
                     "convention": "opengl", "fx": 180, "fy": 280, "cx": 41, "cy": 59})")
                          .with("/resolution", Value(2.0 * scene.width(), 4.0 * scene.height()));
  CHECK(same_bits(scene.render(kDataLayers), scene.with("/camera", other).render(kDataLayers)));
}

TEST_CASE("z, unprojected by the scene's matrices, is the position") {
  RenderOptions options;
  options.crop = Region{7, 9, 30, 20};
  for (const Scene& scene : {stage(kThings), stage(kThings, {{"/camera", kOpenCv}})}) {
    const CameraMatrices camera = scene.camera(options);
    const auto& k = camera.intrinsics;
    const auto apply = [](const auto& m, Point p) {
      const auto row = [&](int i) {
        return m[i][0] * p.x + m[i][1] * p.y + m[i][2] * p.z + m[i][3];
      };
      return Point{row(0), row(1), row(2)};
    };
    double worst = -1;
    for (const Sample& s : hits_of(scene, options)) {
      const Point seen{(s.x - k[0][2]) / k[0][0] * s.z, (s.y - k[1][2]) / k[1][1] * s.z, s.z};
      worst =
          std::max({worst, (apply(camera.camera_to_world, seen) - s.position).abs().largest() / s.z,
                    (apply(camera.world_to_camera, s.position) - seen).abs().largest() / s.z});
    }
    CHECK((worst >= 0 && worst < 2e-6));
  }
}

TEST_CASE("a wrong calibration is an error that names the key") {
  const auto error = [](const char* key, const Value& value) {
    return error_of([&] { stage(kThings, {{"/camera", kOpenCv}, {key, value}}); });
  };
  check_contains(error("/camera/pose/0/2", -2), "/camera/pose: expected a rotation");
  check_contains(error("/camera/pose/0/2", 1), "mirror");
  check_contains(error("/camera/pose/-", json("[5, 0, 0, 1]")), "/camera/pose/3");
  check_contains(error("/camera/pose/1", {1, 2, 3}), "/camera/pose/1");
  check_contains(error("/camera/fov", 30), "/camera/fov");
  check_contains(error("/camera/look_at", {0, 0, 0}), "/camera/look_at");
  check_contains(error("/animation/turntable", 1), "/animation/turntable");
}

TEST_CASE("an id is one node's, also across a blend and at many samples") {
  const Scene scene = stage(json(R"({"type": "union", "id": 16777215, "blend": 0.6, "children": [
      {"type": "sphere", "translate": [-0.9, 0, 0]},
      {"type": "union", "id": 7, "translate": [0.9, 0, 0],
       "children": [{"type": "sphere"}, {"type": "sphere", "radius": 0.2}]}]})"),
                            {{"/image/samples", 5}});
  check_hits(scene, [](const Sample& s) {
    return (s.id == 7 && s.position.x > -0.01) || (s.id == 16'777'215 && s.position.x < 0.01);
  });
  check_hits(stage(kThings), [](const Sample& s) { return s.id == (s.normal.y == 1 ? 3 : 300); });
}

TEST_CASE("a cut shows the cutter's id, or else the body's") {
  const Value cut = json(R"({"type": "difference", "children": [
      {"type": "box", "size": [2, 2, 2], "id": 1}, {"type": "sphere", "translate": [1, 1, 1]}]})");
  check_hits(stage(cut), [](const Sample& s) { return s.id == 1; });
  check_hits(stage(cut.with("/children/1/id", 2)), [](const Sample& s) {
    return s.position.abs().largest() < 0.99 ? s.id == 2
                                             : s.normal.abs().largest() < 1 || s.id == 1;
  });
}

TEST_CASE("uv follows the material's mapping, with or without a texture") {
  const Value box = json(R"({"type": "box", "size": [2, 2, 2], "translate": [0, 0.5, 0],
                             "material": "m"})");
  const auto check_uv = [&](const char* mapping, const std::function<Point(Point, Point)>& map) {
    const Record material{{"mapping", mapping}, {"scale", {2, 3}}, {"offset", 0.5}};
    check_hits(stage(box, {{"/materials/m", material}}), [&](const Sample& s) {
      const Point uv = map(s.position - Point{0, 0.5, 0}, s.normal.abs());
      return std::abs(2 * uv.x + 0.5 - s.u) + std::abs(3 * uv.y + 0.5 - s.v) < 5e-3;
    });
  };
  check_uv("planar", [](Point p, Point) { return p; });
  check_uv("polar", [](Point p, Point) {
    return Point{std::atan2(p.z, p.x) / (2 * std::numbers::pi) + 0.5, p.y, 0};
  });
  check_uv("triplanar", [](Point p, Point n) {
    return n.z == n.largest() ? p : n.y == n.largest() ? Point{p.x, p.z, 0} : Point{p.z, p.y, 0};
  });
}

TEST_CASE("a data layer is a 16-bit PNG of its own") {
  const Folder folder;
  const Scene scene = stage(kThings, {{"/image/depth_scale", 8000}});
  const Image image = scene.render(kDataLayers);
  const auto check_levels = [&](Layer layer, int channel, const auto& expected) {
    image.only(layer).save(folder / "layer.png");
    const Raster raster = read_raster(folder / "layer.png", 3);
    const uint16_t* levels = std::get<const uint16_t*>(raster.samples);
    double worst = 0;
    for (const Sample& s : hits_of(scene))
      worst =
          std::max(worst, std::abs(levels[3 * (s.y * raster.width + s.x) + channel] - expected(s)));
    CHECK(worst <= 0.51);
  };
  const auto or_zero = [](double level) { return level >= 0 && level < 65'535.5 ? level : 0; };
  check_levels(Layer::depth, 0, [&](const Sample& s) { return or_zero(8000 * s.depth); });
  check_levels(Layer::z, 0, [&](const Sample& s) { return or_zero(8000 * s.z); });
  check_levels(Layer::id, 0, [](const Sample& s) { return s.id; });
  check_levels(Layer::normal, 2, [](const Sample& s) { return (s.normal.z + 1) / 2 * 65'535; });
  check_levels(Layer::uv, 1, [](const Sample& s) { return (s.v - std::floor(s.v)) * 65'535; });
  check_levels(Layer::position, 1,
               [&](const Sample& s) { return or_zero(32'768 + 8000 * s.position.y); });

  check_contains(error_of([&] { image.only(Layer::z).save(folder / "z.jpg"); }), "needs a .png");
  const Image large = scene.with("/objects/1/id", 70'000).render({Layer::id});
  check_contains(error_of([&] { large.save(folder / "id.png"); }), "70000 needs an .exr");
}

}  // namespace
}  // namespace raylane::test
