#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <raylane/raylane.hpp>

#include "tests/support/every_type.h"

namespace raylane {
namespace {

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

/// A ball of radius 1 around (0, 2, 0), over the floor y = 0.
Scene ball_over_floor() {
  return Scene(Value::parse(R"({"objects": [{"type": "plane", "id": 3},
      {"type": "sphere", "translate": [0, 2, 0], "rotate": [10, 20, 30], "id": 7}]})"));
}

struct Found {
  std::vector<float> distance, normal;
  std::vector<uint32_t> id;
  std::vector<uint8_t> blocked;

  bool operator==(const Found&) const = default;
};

Found find(const Scene& scene, const Rays& rays, const QueryOptions& options = {}) {
  Found found{std::vector<float>(rays.count), std::vector<float>(3 * rays.count),
              std::vector<uint32_t>(rays.count), std::vector<uint8_t>(rays.count)};
  intersect(scene, rays, {found.distance.data(), found.normal.data(), found.id.data()}, options);
  occluded(scene, rays, found.blocked.data(), options);
  return found;
}

std::vector<float> random_vectors(size_t count, float size, float lift, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> number(-size, size);
  std::vector<float> vectors(3 * count);
  for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = number(random) + (i % 3 == 1 ? lift : 0);
  return vectors;
}

TEST_CASE("scattered rays of any length hit where the quadratic formula says") {
  constexpr size_t kCount = 9001;
  const std::vector<float> origins = random_vectors(kCount, 2, 2.5F, 1);
  const std::vector<float> directions = random_vectors(kCount, 7, 0, 2);
  for (const SimdTarget& target : simd_targets()) {
    const Found found =
        find(ball_over_floor(), {kCount, origins.data(), directions.data()}, {.simd = target.name});
    int wrong = 0;
    int on_ball = 0;
    for (size_t i = 0; i < kCount; ++i) {
      const std::array<double, 3> o{origins[3 * i], origins[3 * i + 1] - 2.0, origins[3 * i + 2]};
      const std::array<double, 3> d{directions[3 * i], directions[3 * i + 1],
                                    directions[3 * i + 2]};
      const double a = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
      const double b = o[0] * d[0] + o[1] * d[1] + o[2] * d[2];
      const double c = o[0] * o[0] + o[1] * o[1] + o[2] * o[2] - 1;
      const double discriminant = b * b - a * c;
      if (std::abs(discriminant / a) < 0.02 || std::abs(c) < 1e-3)
        continue;  // grazes, or starts on it
      const double to_ball = (-b + (c > 0 ? -1 : 1) * std::sqrt(discriminant)) / a;
      const uint32_t id = to_ball > 0 ? 7 : d[1] < 0 ? 3 : 0;
      const double t = id == 7 ? to_ball : -(o[1] + 2) / d[1];
      const double normal_y = id == 7 ? (c > 0 ? 1 : -1) * (o[1] + t * d[1]) : id == 3 ? 1 : 0;
      const bool near =
          id == 0 ? found.distance[i] == kInf : std::abs(found.distance[i] - t) < 1e-5 * (t + 1);
      const bool right = near && found.id[i] == id && (found.blocked[i] == 1) == (id != 0) &&
                         std::abs(found.normal[3 * i + 1] - normal_y) < 5e-3;
      wrong += right ? 0 : 1;
      on_ball += id == 7 ? 1 : 0;
    }
    CHECK_MESSAGE(wrong == 0, target.name);
    CHECK(on_ball > 1000);
  }
}

TEST_CASE("a ray's result does not depend on its batch or on threads") {
  constexpr size_t kCount = 6000;
  const Scene scene = Scene::load(RAYLANE_SCENES "/demo.json");
  const std::vector<float> origins = random_vectors(kCount, 3, 3.1F, 3);
  const std::vector<float> directions = random_vectors(kCount, 1, -0.5F, 4);
  const Found whole = find(scene, {kCount, origins.data(), directions.data()});
  CHECK(find(scene, {kCount, origins.data(), directions.data()}, {.threads = 1}) == whole);
  for (size_t i = 0; i < kCount; i += 37)
    CHECK(find(scene, {1, &origins[3 * i], &directions[3 * i]}).distance[0] == whole.distance[i]);
}

TEST_CASE("a range of t picks among a ray's hits") {
  // Down through the ball at half speed: its top at t = 4, its bottom at 8, and the floor at 10.
  const std::array<float, 3> origin{0, 5, 0};
  const std::array<float, 3> direction{0, -0.5F, 0};
  const auto within = [&](float low, float high) {
    return find(ball_over_floor(), {1, origin.data(), direction.data(), &low, &high});
  };
  CHECK(within(0, kInf).distance[0] == doctest::Approx(4));
  CHECK(within(-kInf, kInf).distance[0] == doctest::Approx(4));
  CHECK(within(5, kInf).distance[0] == doctest::Approx(8));
  CHECK(within(9, 11).distance[0] == doctest::Approx(10));
  CHECK(within(3, 5).blocked[0] == 1);
  for (const Found& miss :
       {within(0, 3.9F), within(4.1F, 7.9F), within(5, 3), within(kNaN, 9), within(0, kNaN)}) {
    CHECK(miss == Found{{kInf}, {0, 0, 0}, {0}, {0}});
  }
}

TEST_CASE("broken rays miss, and harm no neighbour") {
  const std::vector<float> origins{0, 5, 0,    kNaN, 5, 0, 0, 5, 0, 0, 5,
                                   0, 0, kInf, 0,    0, 5, 0, 0, 5, 0};
  const std::vector<float> directions{0, -1, 0,  0, -1, 0,     0, 0, 0,       kNaN, -1,
                                      0, 0,  -1, 0, 0,  -kInf, 0, 0, -1e-30F, 0};
  for (const SimdTarget& target : simd_targets()) {
    const Found found =
        find(ball_over_floor(), {7, origins.data(), directions.data()}, {.simd = target.name});
    CHECK(found.blocked == std::vector<uint8_t>{1, 0, 0, 0, 0, 0, 1});
    CHECK(found.distance[0] == doctest::Approx(2));
    CHECK(found.distance[6] == doctest::Approx(2e30));
    for (size_t i = 1; i < 6; ++i) CHECK(found.distance[i] == kInf);
  }
}

TEST_CASE("the field at points is the nearer of the ball and the floor, with its gradient") {
  constexpr size_t kCount = 1100;
  std::vector<float> points = random_vectors(kCount, 3, 2, 5);
  points[0] = kNaN;
  for (const SimdTarget& target : simd_targets()) {
    std::vector<float> plain(kCount);
    std::vector<float> distances(kCount);
    std::vector<float> gradients(3 * kCount);
    distance(ball_over_floor(), kCount, points.data(), plain.data(), nullptr,
             {.simd = target.name});
    distance(ball_over_floor(), kCount, points.data(), distances.data(), gradients.data(),
             {.simd = target.name});
    CHECK(std::isnan(distances[0]));
    int wrong = 0;
    for (size_t i = 1; i < kCount; ++i) {
      const double y = points[3 * i + 1];
      const double radius = std::hypot(double{points[3 * i]}, y - 2, double{points[3 * i + 2]});
      const double slope_y = radius - 1 < y ? (y - 2) / radius : 1;
      const bool right = std::abs(distances[i] - std::min(radius - 1, y)) < 1e-5 &&
                         plain[i] == distances[i] &&
                         std::abs(gradients[3 * i + 1] - slope_y) < 1e-4;
      wrong += right ? 0 : 1;
    }
    CHECK_MESSAGE(wrong == 0, target.name);
  }
}

TEST_CASE("a query with no room for its result is an error") {
  const std::array<float, 3> vector{0, 1, 0};
  CHECK_THROWS_AS(occluded(ball_over_floor(), {1, vector.data(), vector.data()}, nullptr), Error);
  CHECK_THROWS_AS(intersect(ball_over_floor(), {1, nullptr, vector.data()}, {}), Error);
}

TEST_CASE("the field of many objects is the least of their own, in any company of points") {
  test::EveryType random(5);
  List objects;
  for (int i = 0; i < 60; ++i)
    objects.push_back(random.any(i % 3).with("/translate", random.point(-6, 6).value()));
  const auto scene_of = [&](const List& some) {
    return Scene(Record{{"shapes", random.shapes()}, {"objects", some}});
  };
  constexpr size_t kCount = 5000;
  const std::vector<float> points = random_vectors(kCount, 9, 0, 1);
  std::vector<float> least(kCount, kInf), found(kCount), gradients(3 * kCount);
  for (const Value& object : objects) {
    distance(scene_of({object}), kCount, points.data(), found.data(), nullptr);
    for (size_t i = 0; i < kCount; ++i) least[i] = std::min(least[i], found[i]);
  }
  const Scene scene = scene_of(objects);
  distance(scene, kCount, points.data(), found.data(), gradients.data());
  CHECK((found == least));
  for (size_t i = 0; i < kCount; i += 50) {
    std::array<float, 3> alone{};
    distance(scene, 1, &points[3 * i], found.data(), alone.data());
    CHECK(found[0] == least[i]);
    CHECK(std::equal(alone.begin(), alone.end(), &gradients[3 * i]));
  }
}

}  // namespace
}  // namespace raylane
