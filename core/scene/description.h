// A scene after reading: validated, with every default filled in.
#pragma once

#include <filesystem>
#include <memory>

#include "core/nodes/read_model.h"
#include "core/texture/texture.h"
#include "raylane/image.hpp"
#include "simd/data/frame.h"

namespace raylane {

constexpr int kMaxImageSide = 65'535;
constexpr int64_t kMaxImagePixels = int64_t{1} << 28;

struct Film {
  int width, height, samples;
  Encoding encoding;
  double depth_scale;
  double exposure = 1;  ///< a factor of the colour
  ToneMap tone_map = ToneMap::none;
  bool half = false;
  double noise = 0;  ///< at which a pixel takes no more samples; 0 for none
};

struct Camera {
  Vector3d position;
  Vector3d right, up, forward;  ///< unit vectors
  /// Its width and height: on the plane at distance 1, or else as orthographic lengths or as
  /// angles.
  Eigen::Vector2d pixel;
  Eigen::Vector2d center;  ///< where `forward` points, in pixels from the top left corner
  Projection projection = Projection::perspective;
  double aperture = 0, focus = 1;
};

struct Method {
  Integrator integrator;
  std::optional<double> range{};  ///< its default is filled in once the camera is known
  double precision;               ///< the hit tolerance, in pixels
  double occlusion_range = 0;     ///< 0 with no ambient occlusion
  int rays, bounces = 0;
  double clamp = 0;
  uint32_t seed;
};

/// Where a document's textures come from.
struct Assets {
  std::filesystem::path folder;
  Textures textures;

  bool operator==(const Assets&) const = default;
};

/// An entry of `textures`.
struct NamedTexture {
  std::shared_ptr<const TexturePicture> picture;  ///< null for a pattern
  std::optional<Encoding> encoding;
  Filter filter;
  std::optional<std::array<Wrap, 2>> wrap;
  PatternView pattern;

  /// Builds mip-maps if the filter wants them, unless there will be no footprints.
  TextureView view(TextureUse use, bool has_footprints) const;
  /// The largest of each colour.
  Vec3f brightest(const TextureView& view) const;
};

using MaterialNumbers = std::map<std::string, int, std::less<>>;

/// Textures and materials.
struct Palette {
  Assets assets;
  std::vector<std::shared_ptr<const TexturePicture>> pictures;  ///< what all views point into
  std::map<std::string, NamedTexture, std::less<>> textures;
  std::vector<Material> materials;
  ChannelSet channels{Channel::albedo};  ///< that any material uses
  MaterialNumbers numbers;
};

/// Throws a Fault at an unknown name.
const NamedTexture& find_texture(const Value& name, const Palette& palette);
/// A picture for look_up in the kernels, valid as long as the palette. A pattern is a Fault.
TexelView texture_named(const Value& name, const Palette& palette, TextureUse use);

/// A light in the scene's own space and units.
struct LightSource {
  Light light;
  Vector3d position = Vector3d::Zero();
  double radius = 0;
};

class Sky;

struct Lighting {
  Environment environment{};
  std::shared_ptr<const Sky> sky{};  ///< what a gradient or a map points into
  std::optional<Vec3f> background{};
  bool transparent = false;
  std::vector<LightSource> sources{};
};

struct Geometry {
  Value objects, definitions;  ///< what the nodes point into
  NamedShapes shapes;
  std::vector<Model> models;
  /// For each model, the first that differs from it in nothing but placement and id.
  std::vector<size_t> originals;
  Box3 box;  ///< around all that is finite; may be empty
  bool uses_textures = false;
  std::optional<Occasion> occasion;  ///< if it holds GLSL, which then depends on this
  std::vector<std::filesystem::path> sources;
};

struct Description {
  Film film;
  Method method;
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<const Geometry> geometry;
  Camera camera;
  Lighting lighting;
  Box3 subject;  ///< what a camera frames by default
};

/// A scene read before. Its palette and geometry are shared where the documents agree on them.
struct Precedent {
  const Value& document;
  const Description& description;
};

struct Moment {
  double seconds = 0, fps = 24;
};

/// Reads a still document, and throws a Fault for a wrong one. `earlier` may be null, and so may
/// `subject`, which then is the box around the objects.
Description read_description(const Value& document, const Assets& assets, const Moment& moment,
                             const Precedent* earlier, const Box3* subject);

/// The top level of a scene, and the rules of the parts that other files read.
const Form& scene_form();
Rule camera_rule();
Rule integrator_rule();
Rule environment_rule();
Rule light_rule();
Rule texture_rule();
Rule material_rule();

/// Every file that went into the description.
std::vector<std::filesystem::path> files_of(const Description& description);

/// Fills the textures and pictures of a palette that has its assets.
void read_textures(const Value& entries, Palette& palette, const Palette* earlier);
Palette read_palette(const Fields& scene, const Assets& assets, const Palette* earlier);
std::shared_ptr<const Geometry> read_geometry(const Fields& scene, const Palette& palette,
                                              const Occasion& occasion);
Camera read_camera(const Value& object, const Film& film, const Box3& objects);
Method read_method(const Value& object);
Lighting read_lighting(const Fields& scene, const Camera& camera, const Palette& palette,
                       const Lighting* earlier);

}  // namespace raylane
