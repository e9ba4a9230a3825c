// Reads the top level of a scene, and the image.
#include <fmt/format.h>

#include "core/animation/timeline.h"
#include "core/scene/description.h"

namespace raylane {
namespace {

constexpr int kFormatVersion = 1;

const Form& image_form() {
  static const Form form{
      {"width", rules::whole(1, kMaxImageSide), "In pixels.", 1280},
      {"height", rules::whole(1, kMaxImageSide), "In pixels.", 720},
      {"samples", rules::whole(1, 1 << 20), "Rays a pixel; one means the pixel's centre.", 16},
      {"encoding", rules::one_of({"srgb", "linear"}),
       "Of 8-bit files. Linear by default for data, else sRGB."},
      {"depth_scale", rules::positive, "Levels of a 16-bit PNG for one unit of length.",
       kDefaultDepthScale},
      {"exposure", {.low = -40, .high = 40}, "In stops: each doubles the colour.", 0},
      {"tone_map", rules::one_of({"none", "filmic"}), "Fits bright colours into 8-bit files.",
       "none"},
      {"half", rules::flag, "Store colours, alpha and normals of an .exr file in 16 bits.", false},
      {"noise",
       {.low = 0, .high = 1},
       "A pixel takes no more samples once its noise is below this; 0 for never.",
       0},
  };
  return form;
}

bool shows_data(Integrator integrator) {
  return integrator != Integrator::direct && integrator != Integrator::albedo &&
         integrator != Integrator::path;
}

Film read_film(const Value& object, Integrator integrator) {
  const Fields fields(object, image_form());
  Film film{fields.whole("width"), fields.whole("height"), fields.whole("samples"), Encoding::srgb,
            fields.number("depth_scale")};
  if (int64_t{film.width} * film.height > kMaxImagePixels) {
    throw Fault(object, fmt::format("{}x{} is over the limit of {} pixels", film.width, film.height,
                                    kMaxImagePixels));
  }
  if (shows_data(integrator)) {
    film.samples = 1;
    film.encoding = Encoding::linear;
  } else {
    film.exposure = std::exp2(fields.number("exposure"));
    film.tone_map = fields.choice<ToneMap>("tone_map");
  }
  film.half = fields["half"].flag();
  film.noise = fields.number("noise");
  if (fields.has("encoding")) film.encoding = fields.choice<Encoding>("encoding");
  return film;
}

/// Just beyond the farthest object.
double default_depth_range(const Camera& camera, const Box3& objects) {
  if (objects.isEmpty()) return 50;
  return (objects.center() - camera.position).stableNorm() + objects.diagonal().stableNorm();
}

}  // namespace

const Form& scene_form() {
  static const Form form{
      {"$schema", rules::text, "Where an editor finds this schema. raylane ignores it."},
      {"version", rules::number, "The version of the scene format.", kFormatVersion},
      {"image", rules::object(image_form), "Size, samples and encoding.", Record{}},
      {"animation", rules::object(animation_form), "The frames to render."},
      {"parameters", rules::record, "Values by name, for sweeps."},
      {"camera", camera_rule(), "The view. By default it frames the objects.", Record{}},
      {"integrator", integrator_rule(), "What a pixel shows.", Record{}},
      {"environment", environment_rule(), "Light from all sides."},
      {"background", rules::either({rules::color, rules::one_of({"transparent"})}),
       "What camera rays see in place of the environment. It lights nothing."},
      {"lights", rules::list_of(light_rule()), "Lights that cast shadows.", List{}},
      {"textures", rules::map_of(texture_rule()), "Textures by name.", Record{}},
      {"materials", rules::map_of(material_rule()), "Materials by name.", Record{}},
      {"shapes", rules::map_of(rules::typed<node_types>()), "Nodes by name, for instances.",
       Record{}},
      required({"objects", rules::list_of(rules::typed<node_types>()), "The nodes to render."}),
  };
  return form;
}

Description read_description(const Value& document, const Assets& assets, const Moment& moment,
                             const Precedent* earlier, const Box3* subject) {
  // A later version may have keys that this one does not know, so this is said first.
  if (const Value* version = document.find("version");
      version != nullptr && *version != Value(kFormatVersion)) {
    throw Fault(*version,
                fmt::format("expected {}, the only version that this raylane reads, found {}",
                            kFormatVersion, version->json()));
  }
  const Fields scene(document, scene_form());
  const auto unchanged = [&](std::string_view key) {
    return earlier != nullptr && Fields(earlier->document, scene_form())[key] == scene[key];
  };

  Description description;
  Method& method = description.method = read_method(scene["integrator"]);
  description.film = read_film(scene["image"], method.integrator);

  const Palette* old_palette = earlier != nullptr ? earlier->description.palette.get() : nullptr;
  description.palette =
      unchanged("textures") && unchanged("materials") && old_palette->assets == assets
          ? earlier->description.palette
          : std::make_shared<const Palette>(read_palette(scene, assets, old_palette));
  const Occasion occasion{moment.seconds, moment.fps, description.film.width,
                          description.film.height, assets.folder};
  const bool same_geometry =
      unchanged("objects") && unchanged("shapes") &&
      earlier->description.geometry->occasion.value_or(occasion) == occasion &&
      old_palette->numbers == description.palette->numbers &&
      (!earlier->description.geometry->uses_textures ||
       (old_palette->pictures == description.palette->pictures && unchanged("textures")));
  description.geometry = same_geometry ? earlier->description.geometry
                                       : read_geometry(scene, *description.palette, occasion);

  description.subject = subject != nullptr ? *subject : description.geometry->box;
  description.camera = read_camera(scene["camera"], description.film, description.subject);
  description.lighting =
      read_lighting(scene, description.camera, *description.palette,
                    earlier != nullptr ? &earlier->description.lighting : nullptr);
  if (!method.range) {
    method.range = method.integrator == Integrator::steps
                       ? 64
                       : default_depth_range(description.camera, description.geometry->box);
  }
  return description;
}

std::vector<std::filesystem::path> files_of(const Description& description) {
  std::vector<std::filesystem::path> files = description.geometry->sources;
  for (const auto& picture : description.palette->pictures) {
    if (!picture->source().memory) files.push_back(picture->source().file);
  }
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

}  // namespace raylane
