#include "core/glsl/entry.h"

#include <algorithm>
#include <set>

#include "core/document/words.h"

namespace raylane::glsl {
namespace {

/// In lower case and without underscores, the likeliest first.
constexpr auto kUsualNames = std::to_array<std::string_view>(
    {"sdf", "map", "scenesdf", "sdscene", "mapscene", "getdist", "domodel", "de", "scene",
     "distancefield", "getdistance", "dist", "df", "field"});

bool is_floats(const Module& module, uint32_t id, uint32_t count) {
  const Type& type = module.types[id];
  return type.kind == spv::OpTypeVector && type.count == count &&
         module.types[type.element].kind == spv::OpTypeFloat;
}

bool takes_point(const Module& module, const Function& function) {
  if (function.parameters.empty()) return false;
  const uint32_t type = function.parameters[0].type;
  const bool by_pointer = module.types[type].kind == spv::OpTypePointer;
  return is_floats(module, by_pointer ? module.types[type].element : type, 3);
}

bool gives_distance(const Module& module, const Function& function) {
  uint32_t type = function.type;
  while (module.types[type].count > 0) type = module.part(type, 0).first;
  return module.types[type].kind == spv::OpTypeFloat && module.types[function.type].supported;
}

/// The functions that look as if a normal were taken from their differences.
std::set<uint32_t> differentiated(const Module& module) {
  std::set<uint32_t> found;
  for (const auto& [id, caller] : module.functions) {
    if (!takes_point(module, caller) || !is_floats(module, caller.type, 3)) continue;
    std::map<uint32_t, int> calls;
    for (const Block& block : caller.blocks) {
      for (const Statement& statement : block.statements) {
        if (statement.op == spv::OpFunctionCall) ++calls[statement.operands[0]];
      }
    }
    if (calls.size() == 1 && calls.begin()->second >= 3) found.insert(calls.begin()->first);
  }
  return found;
}

/// Higher for an earlier one of kUsualNames, and 0 for any other.
std::ptrdiff_t usualness(const std::string& name) {
  std::string plain;
  for (const char letter : name) {
    if (letter != '_') plain += static_cast<char>(std::tolower(letter));
  }
  return kUsualNames.end() - std::ranges::find(kUsualNames, plain);
}

}  // namespace

const Function& find_entry(const Module& module, const std::string& name) {
  const std::set<uint32_t> with_normals = differentiated(module);
  const Function* best = nullptr;
  std::array<std::ptrdiff_t, 4> best_rank{};
  std::vector<std::string_view> names;
  for (const auto& [id, function] : module.functions) {
    if (!takes_point(module, function) || !gives_distance(module, function)) continue;
    names.push_back(function.name);
    if (!name.empty() && function.name != name) continue;
    const std::array<std::ptrdiff_t, 4> rank{
        usualness(function.name), name.empty() && with_normals.contains(id),
        !is_floats(module, function.type, 3), -std::ssize(function.parameters)};
    // Of equals the last wins, as a function comes after those that it is made of.
    if (best == nullptr || rank >= best_rank)
      std::tie(best, best_rank) = std::pair(&function, rank);
  }
  if (best != nullptr) return *best;
  throw Error(names.empty() ? "found no distance function, such as `float map(vec3 p)`"
                            : unknown_name("distance function", name, names));
}

}  // namespace raylane::glsl
