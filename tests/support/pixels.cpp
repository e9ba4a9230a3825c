#include "tests/support/pixels.h"

#include <cstring>

#include "tests/support/field.h"

namespace raylane::test {
namespace {

/// As a share of the distance: a few times the default hit tolerance.
constexpr double kTolerance = 4e-4;

std::function<Ray(int, int)> camera_rays(const Scene& scene) {
  const Value* camera = scene.document().find("camera");
  if (camera == nullptr) return [](int, int) { return Ray{}; };
  const Point eye = point_in(*camera, "position");
  const Point up = point_in(*camera, "up", {0, 1, 0}).unit();
  const Point f = (point_in(*camera, "look_at") - eye).unit();
  const Point r = f.cross(f.cross(up) == Point{} ? Point{0, 0, -1} : up).unit();
  const auto aim = [&](Point v) {
    return v.turned(r, number_in(*camera, "pitch")).turned(up, -number_in(*camera, "yaw"));
  };
  const double slope = std::tan(number_in(*camera, "fov", 40) * kPi / 360);
  return [eye, forward = aim(f), right = aim(r) * slope, top = aim(r.cross(f)) * slope,
          w = 1.0 * scene.width(), h = 1.0 * scene.height()](int i, int j) {
    return Ray{eye, (forward + right * ((2 * i + 1 - w) / h) + top * ((h - 2 * j - 1) / h)).unit()};
  };
}

}  // namespace

Scene stage(const Value& objects, const Record& changes) {
  Value document = json(R"({
    "image": {"width": 53, "height": 41, "samples": 1},
    "camera": {"position": [2.1, 2.6, 5.3], "look_at": [0, 0, 0]}})");
  document =
      document.with("/objects", objects.kind() == Value::Kind::list ? objects : List(1, objects));
  for (const auto& [pointer, value] : changes) document = document.with(pointer, value);
  return Scene(document);
}

std::vector<Pixel> pixels_of(const Scene& scene, const std::string& simd, bool prune) {
  RenderOptions options;
  options.simd = simd;
  options.prune = prune;
  const Image image = scene.render(kAllLayers, options);
  const float* color = image.floats(Layer::color);
  const float* normal = image.floats(Layer::normal);
  const float* albedo = image.floats(Layer::albedo);
  const float* depth = image.floats(Layer::depth);
  const auto ray = camera_rays(scene);
  std::vector<Pixel> pixels;
  const int count = image.width() * image.height();
  for (int i = 0; i<count; i += count> 50'000 ? 211 : 1) {
    const auto at = [i](const float* p) { return Point{p[3 * i], p[3 * i + 1], p[3 * i + 2]}; };
    const int x = i % image.width();
    const int y = i / image.width();
    pixels.push_back({x, y, ray(x, y), at(color), at(normal), at(albedo), depth[i]});
  }
  return pixels;
}

void check_pixels(const Scene& scene, const std::function<bool(const Pixel&)>& holds,
                  double allowed) {
  for (const SimdTarget& target : simd_targets()) {
    const std::vector<Pixel> pixels = pixels_of(scene, target.name);
    int hits = 0;
    int failures = 0;
    Pixel first{};
    for (const Pixel& pixel : pixels) {
      hits += pixel.hit() ? 1 : 0;
      if (!holds(pixel) && failures++ == 0) first = pixel;
    }
    INFO(target.name, ", first at ", first.x, ",", first.y, " with depth ", first.depth,
         " and colour ", first.color.value().json(), " in ",
         scene.document().json().substr(0, 4000));
    CHECK(hits > 0);
    CHECK(failures <= allowed * static_cast<double>(pixels.size()));
  }
}

void check_surface(const Scene& scene, double steepness) {
  const Value* shapes = scene.document().find("shapes");
  const Field field =
      field_of(Record{{"type", "union"}, {"children", *scene.document().find("objects")}},
               shapes != nullptr ? *shapes : Value());
  const Value& camera = *scene.document().find("camera");
  const double horizon =
      100 * (point_in(camera, "position") - point_in(camera, "look_at")).length();
  check_pixels(scene, [&](const Pixel& pixel) {
    // A ray that grazes an edge may stop a little beyond it.
    const double leeway = std::abs(pixel.normal.dot(pixel.ray.direction)) < 0.35 ? 3 : 1;
    return !crosses_surface(field, pixel.ray, std::min(pixel.depth, horizon), kTolerance,
                            steepness) &&
           (!pixel.hit() || std::abs(field(pixel.point())) <= leeway * kTolerance * pixel.depth);
  });
  const auto has_normal = [&](const Pixel& pixel) {
    if (!pixel.hit()) return pixel.normal == Point{};
    const Point normal = gradient(field, pixel.point(), 1e-6 * pixel.depth).unit();
    return pixel.normal.near(normal * (normal.dot(pixel.ray.direction) > 0 ? -1 : 1), 0.03);
  };
  check_pixels(scene, has_normal, 0.01);  // a crease has two normals, and so has a silhouette
}

double share_different(const std::vector<Pixel>& a, const std::vector<Pixel>& b) {
  REQUIRE(a.size() == b.size());
  double different = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const bool same_depth =
        a[i].depth == b[i].depth || std::abs(a[i].depth / b[i].depth - 1) < 5 * kTolerance;
    different += same_depth && a[i].color.near(b[i].color, 0.03) ? 0 : 1;
  }
  return different / static_cast<double>(a.size());
}

bool same_bits(const Image& a, const Image& b) {
  return std::ranges::all_of(a.buffers(), [&](const Buffer& buffer) {
    return std::memcmp(buffer.data, b.buffer(buffer.layer).data, buffer.row_stride * a.height()) ==
           0;
  });
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

void check_contains(const std::string& text, const std::string& part) {
  CHECK_MESSAGE(contains(text, part), "expected <", part, "> in <", text, ">");
}

}  // namespace raylane::test
