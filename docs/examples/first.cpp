#include <iostream>
#include <raylane/raylane.hpp>

int main() {
  using raylane::List, raylane::Record;
  const Record cube{{"type", "box"}, {"size", {2, 2, 2}}};
  const Record ball{{"type", "sphere"}, {"radius", 1.25}};
  const Record frame{{"type", "difference"}, {"blend", 0.1}, {"children", List{cube, ball}}};
  const raylane::Scene scene(Record{{"objects", List{frame}}});

  const raylane::Image image = scene.render();
  image.save("first.png");
  std::cout << "first.png has " << image.width() << "x" << image.height() << " pixels\n";
}
