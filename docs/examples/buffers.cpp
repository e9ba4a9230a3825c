#include <iostream>
#include <raylane/raylane.hpp>

int main() {
  using namespace raylane;
  const Scene scene = Scene::parse(R"({
    "image": {"width": 641, "height": 481},
    "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0]},
    "environment": {"color": [1, 1, 1]},
    "materials": {"red": {"color": [1, 0, 0]}},
    "objects": [{"type": "sphere", "radius": 1, "material": "red"}]})");

  // A window's pixels are often B, G, R, A. Start at red and step backward; alpha is left alone.
  std::vector<std::array<uint8_t, 4>> window(101 * 101, {0, 0, 0, 255});
  std::vector<float> depth(101 * 101);
  const Buffer buffers[] = {
      {.data = &window[0][2], .type = PixelType::uint8, .pixel_stride = 4, .channel_stride = -1},
      {.layer = Layer::depth, .data = depth.data()}};

  RenderOptions options;
  options.crop = Region{270, 190, 101, 101};
  scene.render(buffers, options);
  const auto [blue, green, red, alpha] = window[50 * 101 + 50];
  std::cout.precision(3);
  std::cout << "centre: red " << +red << ", blue " << +blue << ", depth " << depth[50 * 101 + 50]
            << "\n";

  options.progress = [](double share) { return share < 0.5; };
  try {
    scene.render(buffers, options);
  } catch (const Cancelled& stop) {
    std::cout << stop.what() << "\n";
  }
}
