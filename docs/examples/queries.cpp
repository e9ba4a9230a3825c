#include <iostream>
#include <raylane/raylane.hpp>

int main() {
  const auto scene = raylane::Scene::parse(R"({"objects": [{"type": "sphere", "id": 7}]})");

  const float origins[] = {0, 0, 5, 0, 3, 5};
  const float directions[] = {0, 0, -2, 0, 0, -1};
  float t[2];
  uint32_t id[2];
  raylane::intersect(scene, {2, origins, directions}, {.distance = t, .id = id});
  std::cout.precision(3);
  for (int ray = 0; ray < 2; ++ray) std::cout << "t " << t[ray] << ", id " << id[ray] << "\n";

  const float point[] = {0, 3, 4};
  float distance = 0;
  float gradient[3];
  raylane::distance(scene, 1, point, &distance, gradient);
  std::cout << "distance " << distance << ", slope along y " << gradient[1] << "\n";
}
