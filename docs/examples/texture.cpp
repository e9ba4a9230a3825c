#include <iostream>
#include <raylane/raylane.hpp>

int main() {
  using namespace raylane;
  const uint8_t grey[2][2] = {{255, 64}, {64, 255}};
  const Texture checker({.data = &grey[0][0], .width = 2, .height = 2, .channels = 1});

  const char* const json = R"({
    "textures": {"checker": {"filter": "nearest"}},
    "materials": {"tiled": {"texture": "checker", "scale": 2}},
    "objects": [{"type": "torus", "material": "tiled"}]})";
  const Scene scene = Scene::parse(json, {}, {{"checker", checker}});
  scene.render().save("texture.png");
  std::cout << "files read: " << scene.files().size() << "\n";
}
