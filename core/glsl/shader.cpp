#include "core/glsl/shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

#include "core/document/words.h"
#include "core/glsl/entry.h"
#include "core/glsl/generate.h"
#include "core/glsl/unfold.h"
#include "core/system/files.h"
#include "core/system/large_stack.h"

namespace raylane::glsl {
namespace {

struct Shader {
  Source source;
  std::vector<Include> includes;
  Module module;

  bool is_from(const Source& other) const {
    const auto unchanged = [](const Include& include) {
      return std::filesystem::exists(include.file) &&
             read_file(include.file, kMaxSourceBytes) == include.text;
    };
    return source == other && std::ranges::all_of(includes, unchanged);
  }
};

std::shared_ptr<const Shader> compile(const Source& source) {
  constexpr size_t kKept = 64;
  static std::mutex mutex;
  static std::list<std::shared_ptr<const Shader>> latest;
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find_if(latest, [&](auto& old) { return old->is_from(source); });
  if (known != latest.end()) {
    latest.splice(latest.begin(), latest, known);
  } else {
    Translation translation = translate(source);
    latest.push_front(std::make_shared<const Shader>(
        Shader{source, std::move(translation.includes), Module(translation.words)}));
    if (latest.size() > kKept) latest.pop_back();
  }
  return latest.front();
}

/// Writes a scene's values into a module's uniforms, where they are constants like any other.
class Binder {
 public:
  Binder(const Module& module, Graph& graph, Unfolder& unfolder)
      : module_(module), graph_(graph), memory_(unfolder.memory()) {
    for (const Statement& global : module.globals) {
      if (global.op != spv::OpVariable) continue;
      const uint32_t type = module.types[global.type].element;
      const uint32_t place = unfolder.values().pointers[global.id].places[0];
      if (global.operands[0] == spv::StorageClassUniformConstant)
        uniforms_[module.names[global.id]] = {type, place};
      if (global.operands[0] != spv::StorageClassUniform) continue;
      for (uint32_t i = 0; i < module.types[type].members.size(); ++i) {
        const auto [member, offset] = module.part(type, i);
        uniforms_[module.member_names.at({type, i})] = {member, place + offset};
      }
    }
  }

  /// A source may declare one of these with fewer components.
  void offer(const std::string& name, std::span<const double> numbers) {
    if (const auto found = uniforms_.find(name); found != uniforms_.end())
      fill(found->second, numbers);
  }

  void set(const std::string& name, std::span<const double> numbers) {
    const Uniform uniform = named(name);
    if (const uint32_t size = module_.types[uniform.type].size; numbers.size() != size) {
      throw Error(fmt::format("the uniform {} takes {} number{}, found {}", name, size,
                              size == 1 ? "" : "s", numbers.size()));
    }
    if (!fill(uniform, numbers))
      throw Error(fmt::format("the uniform {} takes the name of a texture", name));
  }

  void set_sampler(const std::string& name, uint32_t picture) {
    const Uniform uniform = named(name);
    if (!module_.types[uniform.type].flat)
      throw Error(fmt::format("the uniform {} is no sampler2D, so it takes no texture", name));
    memory_[uniform.place] = graph_.bits(picture + 1);
  }

 private:
  struct Uniform {
    uint32_t type, place;
  };

  Uniform named(const std::string& name) const {
    if (const auto found = uniforms_.find(name); found != uniforms_.end()) return found->second;
    std::vector<std::string_view> names;
    for (const auto& uniform : uniforms_) names.push_back(uniform.first);
    throw Error(unknown_name("uniform", name, names));
  }

  /// Says whether the uniform is made of numbers alone.
  bool fill(Uniform uniform, std::span<const double> numbers) {
    const Type& type = module_.types[uniform.type];
    bool filled = true;
    for (uint32_t i = 0; i < type.count; ++i) {
      const auto [part, offset] = module_.part(uniform.type, i);
      if (offset < numbers.size())
        filled = fill({part, uniform.place + offset}, numbers.subspan(offset)) && filled;
    }
    Id& scalar = memory_[uniform.place];
    const auto whole =
        static_cast<int64_t>(std::clamp(std::round(numbers[0]), -0x1p31, 0x1p32 - 1));
    switch (type.kind) {
      case spv::OpTypeFloat: scalar = graph_.number(static_cast<float>(numbers[0])); return true;
      case spv::OpTypeInt: scalar = graph_.bits(static_cast<uint32_t>(whole)); return true;
      case spv::OpTypeBool: scalar = numbers[0] != 0 ? Graph::kAlways : Graph::kZero; return true;
      default: return type.count > 0 && filled;
    }
  }

  const Module& module_;
  Graph& graph_;
  Memory& memory_;
  std::map<std::string, Uniform> uniforms_;
};

/// The point comes first. A float whose name ends in "time" is iTime, and all else is zero.
void pass_arguments(const Module& module, const Function& function, const Bindings& bindings,
                    Graph& graph, Unfolder& unfolder) {
  Values& values = unfolder.values();
  for (const Statement& parameter : function.parameters) {
    const Type& declared = module.types[parameter.type];
    const uint32_t type = declared.kind == spv::OpTypePointer ? declared.element : parameter.type;
    const Pointer variable = values.allocate(parameter, type, unfolder.memory());
    Components value(module.types[type].size, {&graph, Graph::kZero});
    const std::string& name = module.names[parameter.id];
    if (&parameter == function.parameters.data()) {
      for (int axis = 0; axis < 3; ++axis) value[axis].id = graph.input(axis);
    } else if (module.types[type].kind == spv::OpTypeFloat && bindings.offered.contains("iTime") &&
               (name.ends_with("time") || name.ends_with("Time"))) {
      value[0].id = graph.number(static_cast<float>(bindings.offered.at("iTime")[0]));
    }
    values.store(variable, value, unfolder.memory());
    values.pointers[parameter.id] = variable;
    values.values[parameter.id] = value;
  }
}

/// A result's second part, as a float.
Id material_of(const Module& module, const Function& function, const Components& result) {
  if (result.size() < 2)
    throw Error(fmt::format("{} returns no second value to pick a material with", function.name));
  const Type& type = module.types[function.type];
  const bool whole = type.members.size() > 1 && module.types[type.members[0]].size == 1 &&
                     module.types[type.members[1]].kind == spv::OpTypeInt;
  return whole ? result[1].then(Op::from_int).id : result[1].id;
}

/// Gives the errors that have no line the name of the source.
template <class Work> decltype(auto) about(const Source& source, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", source.name, error.what()));
  }
}

Specialized specialize_here(const Source& source, const Bindings& bindings) {
  const std::shared_ptr<const Shader> shader = compile(source);
  const Module& module = shader->module;
  const Function& entry =
      about(source, [&]() -> const Function& { return find_entry(module, bindings.function); });

  Specialized result{std::make_shared<Field>(), {}};
  Field& field = *result.field;
  for (const Include& include : shader->includes) result.includes.push_back(include.file);
  for (const auto& sampler : bindings.samplers) field.resources.pictures.push_back(sampler.second);

  Graph graph;
  Unfolder unfolder(module, graph, field.resources.pictures);
  about(source, [&] {
    Binder binder(module, graph, unfolder);
    for (const auto& [name, numbers] : bindings.offered) binder.offer(name, numbers);
    for (const auto& [name, numbers] : bindings.uniforms) binder.set(name, numbers);
    for (uint32_t number = 0; const auto& sampler : bindings.samplers)
      binder.set_sampler(sampler.first, number++);
  });
  unfolder.call(module.functions.at(module.entry));
  pass_arguments(module, entry, bindings, graph, unfolder);
  const Components value = unfolder.call(entry);

  const auto program_for = [&](Graph own, Id node) {
    relax(own, node);
    Program program = generate(own, node);
    program.resources = &field.resources;
    return program;
  };
  about(source, [&] {
    field.distance = program_for(graph, value[0].id);
    if (!bindings.picks_materials) return;
    const Id material = material_of(module, entry, value);
    field.material = program_for(graph, material);
  });
  field.resources.table = std::move(graph.table);
  field.resources.fail_endless = [loops = std::move(graph.loops)](uint32_t loop) {
    throw Error(fmt::format("{}: this loop does not end within the limit of {} turns",
                            loops[loop].place, kMaxLoopTurns));
  };
  return result;
}

}  // namespace

Specialized specialize(const Source& source, const Bindings& bindings) {
  const ReadListener::Hear hear = ReadListener::current();
  Specialized result;
  run_with_large_stack([&] {
    const ReadListener listener(hear);
    result = specialize_here(source, bindings);
  });
  return result;
}

}  // namespace raylane::glsl
