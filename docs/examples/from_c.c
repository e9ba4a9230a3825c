#include <raylane/raylane.h>
#include <stdio.h>
#include <stdlib.h>

static void check(raylane_status status) {
  if (status == RAYLANE_OK) return;
  fprintf(stderr, "%s\n", raylane_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const char* json =
      "{\"image\": {\"width\": 255, \"height\": 255}, \"objects\": [{\"type\": \"sphere\"}],"
      " \"camera\": {\"position\": [0, 0, 5], \"look_at\": [0, 0, 0]}}";
  const double eye[] = {0, 3, 0};
  raylane_scene *scene, *from_above, *wrong;
  check(raylane_scene_parse(json, NULL, NULL, &scene));
  check(raylane_scene_with_numbers(scene, "/camera/position", eye, 3, &from_above));

  static float depth[255][255];
  const raylane_buffer buffer = {.layer = "depth", .data = depth};
  check(raylane_render(from_above, &buffer, 1, NULL));
  check(raylane_render_file(from_above, "from_c.png", NULL, 0, NULL));
  printf("depth %.2f\n", depth[127][127]);

  if (raylane_scene_with(scene, "{\"/objects/0/radius\": \"large\"}", &wrong) != RAYLANE_OK)
    printf("%s\n", raylane_last_error());

  raylane_scene_free(from_above);
  raylane_scene_free(scene);
  return 0;
}
