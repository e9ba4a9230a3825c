// Reads the integrator.
#include "core/scene/description.h"

namespace raylane {
namespace {

const Form& integrator_form() {
  static const Form form{
      {"type", rules::one_of({"direct", "albedo", "depth", "facing", "normal", "steps", "path"}),
       "What a pixel shows.", "direct"},
      {"range", rules::positive, "The depth, or the number of steps, that shows as white."},
      {"absolute", rules::flag, "Show abs(n) in place of the normal n.", false},
      {"precision",
       {.low = 0.001, .high = 10},
       "The hit tolerance in pixels; 0.01 is for references.",
       0.15},
      {"ambient_occlusion", rules::flag, "For `direct`: objects block the environment's light.",
       false},
      {"occlusion_range", rules::positive, "Only what is this near blocks it. Endless by default."},
      {"rays", rules::whole(1, 4096),
       "For `direct`: rays a pixel for each soft shadow, the occlusion and rough reflections.", 64},
      {"bounces", rules::whole(0, 10'000),
       "The most surfaces that light bounces off. By default 8 for `direct`, and no limit for "
       "`path`."},
      {"clamp", rules::positive,
       "The brightest that a sample's indirect light may be. It trades sparkles for bias."},
      {"seed", rules::whole(0, 0xffffffff), "Picks other random numbers.", 0},
  };
  return form;
}

}  // namespace

Method read_method(const Value& object) {
  const Fields fields(object, integrator_form());
  Method method{.integrator = fields.choice<Integrator>("type"),
                .precision = fields.number("precision"),
                .rays = fields.whole("rays"),
                .seed = static_cast<uint32_t>(fields.number("seed"))};
  if (method.integrator == Integrator::normal && fields["absolute"].flag())
    method.integrator = Integrator::absolute_normal;
  if (fields.has("range")) method.range = fields.number("range");
  if (fields.has("clamp")) method.clamp = fields.number("clamp");
  if (fields.has("occlusion_range") && !fields.has("ambient_occlusion"))
    fields.fail("occlusion_range", "this needs \"ambient_occlusion\": true");
  if (method.integrator == Integrator::direct && fields["ambient_occlusion"].flag())
    method.occlusion_range =
        fields.has("occlusion_range") ? fields.number("occlusion_range") : kEndless;
  // Russian roulette ends every path long before 10,000 bounces.
  method.bounces = fields.has("bounces")                   ? fields.whole("bounces")
                   : method.integrator == Integrator::path ? 10'000
                                                           : 8;
  return method;
}

Rule integrator_rule() { return rules::object(integrator_form); }

}  // namespace raylane
