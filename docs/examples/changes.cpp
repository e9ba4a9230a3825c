#include <iostream>
#include <raylane/raylane.hpp>

void report(const char* title, const raylane::Scene& scene) {
  const raylane::Image image = scene.render({raylane::Layer::depth});
  std::cout.precision(3);
  std::cout << title << ": depth " << image.floats(raylane::Layer::depth)[0] << "\n";
}

int main() {
  const auto scene = raylane::Scene::parse(R"({
    "image": {"width": 1, "height": 1},
    "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1},
    "parameters": {"size": 1},
    "objects": [{"type": "sphere", "radius": {"parameter": "size"},
                 "translate": {"keys": [[0, [0, 0, 0]], [1, [0, 0, -4]]]}}]})");

  report("as written", scene);
  report("from afar", scene.with("/camera/position", {0, 0, 10}));
  report("larger", scene.with_parameters({{"size", 2}}));
  report("later", scene.at(0.5));
}
