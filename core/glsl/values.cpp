#include "core/glsl/values.h"

#include <fmt/format.h>
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "core/glsl/operations.h"
#include "raylane/error.hpp"

namespace raylane::glsl {
namespace {

std::string name_of(spv::Op op) {
  if (op >= spv::OpDPdx && op <= spv::OpFwidthCoarse) {
    constexpr std::array kNames{"dFdx", "dFdy", "fwidth"};
    return fmt::format("the derivative {}", kNames[(op - spv::OpDPdx) % 3]);
  }
  switch (op) {
    case spv::OpKill:
    case spv::OpTerminateInvocation: return "discard";
    case spv::OpImageGather: return "textureGather";
    case spv::OpImageQueryLod: return "textureQueryLod";
    case spv::OpImageSampleProjImplicitLod:
    case spv::OpImageSampleProjExplicitLod: return "textureProj";
    case spv::OpIAddCarry: return "uaddCarry";
    case spv::OpISubBorrow: return "usubBorrow";
    case spv::OpUMulExtended: return "umulExtended";
    case spv::OpSMulExtended: return "imulExtended";
    default: return fmt::format("the SPIR-V instruction Op{}", spvOpcodeString(op));
  }
}

std::string name_of_builtin(uint32_t function) {
  return function == GLSLstd450PackHalf2x16     ? "packHalf2x16"
         : function == GLSLstd450UnpackHalf2x16 ? "unpackHalf2x16"
                                                : "interpolateAt";
}

}  // namespace

Values::Values(const Module& module, Graph& graph, std::span<const TexelView> pictures)
    : values(module.types.size()),
      pointers(module.types.size()),
      module_(module),
      graph_(graph),
      pictures_(pictures) {}

void Values::fail(const Statement& statement, const std::string& message) const {
  throw Error(fmt::format("{}: {}", module_.place(statement), message));
}

Pointer Values::allocate(const Statement& owner, uint32_t type, Memory& memory) const {
  const auto place = static_cast<uint32_t>(memory.size());
  if (place + module_.types[type].size > kMaxScalars)
    fail(owner, fmt::format("the variables hold more than {} numbers", kMaxScalars));
  memory.resize(place + module_.types[type].size, Graph::kZero);
  return {{place}};
}

Components Values::load(const Pointer& pointer, uint32_t size, const Memory& memory) const {
  Components value;
  std::vector<Id> choices(pointer.places.size());
  for (uint32_t part = 0; part < size; ++part) {
    for (size_t i = 0; i < choices.size(); ++i) choices[i] = memory[pointer.places[i] + part];
    value.push_back({&graph_, graph_.pick(pointer.choice, choices)});
  }
  return value;
}

void Values::store(const Pointer& pointer, const Components& value, Memory& memory) const {
  for (uint32_t i = 0; i < pointer.places.size(); ++i) {
    const Id chosen = graph_.make(Op::int_equal, pointer.choice, graph_.bits(i));
    Id* slot = &memory[pointer.places[i]];
    for (const Scalar part : value) {
      *slot = graph_.select(chosen, part.id, *slot);
      ++slot;
    }
  }
}

Scalar Values::clamped_index(uint32_t id, uint32_t count) const {
  const Scalar index = values[id][0];
  const Scalar low = select(index.then(Op::int_less, 0), constant(0), index);
  return select(low.then(Op::int_less, count), low, constant(count - 1));
}

Pointer Values::step_into(const Statement& statement) const {
  Pointer pointer = pointers[statement.operands[0]];
  uint32_t type = module_.types[module_.type_ids[statement.operands[0]]].element;
  if (!module_.types[type].supported) fail(statement, "doubles and buffers are not supported");
  for (const uint32_t id : std::span(statement.operands).subspan(1)) {
    const uint32_t count = module_.types[type].count;
    const Scalar index = clamped_index(id, count);
    const bool fixed = graph_.is_constant(index.id);
    const uint32_t first = fixed ? graph_[index.id].bits : 0;
    std::vector<uint32_t> places;
    for (const uint32_t place : pointer.places) {
      for (uint32_t i = first; i < (fixed ? first + 1 : count); ++i)
        places.push_back(place + module_.part(type, i).second);
    }
    pointer.places = std::move(places);
    if (!fixed) {
      const Scalar outer{&graph_, pointer.choice};
      pointer.choice = outer.then(Op::int_multiply, count).then(Op::int_add, index).id;
    }
    type = module_.part(type, first).first;
  }
  return pointer;
}

void Values::execute(const Statement& statement, Memory& memory) {
  const std::vector<uint32_t>& in = statement.operands;
  switch (statement.op) {
    case spv::OpVariable:
      pointers[statement.id] = allocate(statement, module_.types[statement.type].element, memory);
      if (in.size() > 1) store(pointers[statement.id], values[in[1]], memory);
      return;
    case spv::OpAccessChain: pointers[statement.id] = step_into(statement); return;
    case spv::OpStore: return store(pointers[in[0]], values[in[1]], memory);
    default: break;
  }
  if (statement.id == 0) fail(statement, name_of(statement.op) + " is not supported");
  if (!module_.types[statement.type].supported) fail(statement, "doubles are not supported");
  if (module_.types[statement.type].size > kMaxScalars)
    fail(statement, fmt::format("a value holds more than {} numbers", kMaxScalars));
  values[statement.id] = compute(statement, memory);
}

std::vector<Components> Values::gather(std::span<const uint32_t> ids) const {
  std::vector<Components> gathered;
  for (const uint32_t id : ids) {
    // Some operands of instructions that are refused are no ids.
    gathered.push_back(id < values.size() ? values[id] : Components{});
  }
  return gathered;
}

Components Values::compute(const Statement& statement, Memory& memory) {
  const std::span<const uint32_t> in = statement.operands;
  const Type& type = module_.types[statement.type];
  const auto offset_in = [&](uint32_t composite, std::span<const uint32_t> indices) {
    std::pair<uint32_t, uint32_t> part{module_.type_ids[composite], 0};
    uint32_t offset = 0;
    for (const uint32_t index : indices) offset += (part = module_.part(part.first, index)).second;
    return offset;
  };
  Components result;
  switch (statement.op) {
    case spv::OpUndef:
    case spv::OpConstantNull:
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: return Components(type.size, constant(0));
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return {constant(kTrue)};
    case spv::OpConstant:
    case spv::OpSpecConstant: return {constant(in[0])};
    case spv::OpLoad: return load(pointers[in[0]], type.size, memory);
    case spv::OpImage:
    case spv::OpCopyObject: return values[in[0]];
    case spv::OpConstantComposite:
    case spv::OpCompositeConstruct:
      for (const uint32_t id : in)
        result.insert(result.end(), values[id].begin(), values[id].end());
      return result;
    case spv::OpCompositeExtract: {
      const auto first = values[in[0]].begin() + offset_in(in[0], in.subspan(1));
      return {first, first + type.size};
    }
    case spv::OpCompositeInsert:
      result = values[in[1]];
      std::ranges::copy(values[in[0]], result.begin() + offset_in(in[1], in.subspan(2)));
      return result;
    case spv::OpVectorShuffle:
      for (const size_t first = values[in[0]].size(); const uint32_t i : in.subspan(2))
        result.push_back(i < first ? values[in[0]][i] : values[in[1]][i - first]);
      return result;
    case spv::OpVectorExtractDynamic: {
      Memory parts;
      for (const Scalar part : values[in[0]]) parts.push_back(part.id);
      return {{&graph_, graph_.pick(clamped_index(in[1], parts.size()).id, parts)}};
    }
    case spv::OpExtInst: return call_builtin(statement, memory);
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageFetch:
    case spv::OpImageQuerySizeLod: return read_texture(statement);
    default: break;
  }
  const uint32_t rows = type.kind == spv::OpTypeMatrix ? type.size / type.count : type.size;
  if (auto computed = compute_operator(statement.op, gather(in), rows)) return *std::move(computed);
  fail(statement, name_of(statement.op) + " is not supported");
}

Components Values::call_builtin(const Statement& statement, Memory& memory) {
  const uint32_t function = statement.operands[1];
  const auto in = std::span(statement.operands).subspan(2);
  std::optional<Components> result = compute_builtin(function, gather(in));
  if (!result) fail(statement, name_of_builtin(function) + " is not supported");
  if (function == GLSLstd450Modf || function == GLSLstd450Frexp) {
    const auto second = result->begin() + std::ssize(*result) / 2;
    store(pointers[in[1]], {second, result->end()}, memory);
    result->erase(second, result->end());
  }
  return *std::move(result);
}

Components Values::read_texture(const Statement& statement) const {
  const std::vector<uint32_t>& in = statement.operands;
  const Id sampler = values[in[0]][0].id;
  if (!graph_.is_constant(sampler))
    fail(statement, "a sampler that is chosen by a varying index is not supported");
  const bool wants_size = statement.op == spv::OpImageQuerySizeLod;
  const Scalar one = constant(0).number(1);
  if (sampler == Graph::kZero) {
    return wants_size ? Components(module_.types[statement.type].size, constant(1))
                      : Components{constant(0), constant(0), constant(0), one};
  }
  const uint32_t number = graph_[sampler].bits - 1;
  const std::array sides{pictures_[number].width, pictures_[number].height};
  if (wants_size) return {constant(sides[0]), constant(sides[1])};

  // Of the further operands only an offset matters; it comes last.
  const uint32_t offsets = spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask;
  Components uv = values[in[1]];
  for (int axis = 0; axis < 2; ++axis) {
    const Scalar side = one.number(static_cast<float>(sides[axis]));
    if (statement.op == spv::OpImageFetch) uv[axis] = (uv[axis].then(Op::from_int) + 0.5F) / side;
    if (in.size() > 2 && (in[2] & offsets) != 0)
      uv[axis] = uv[axis] + values[in.back()][axis].then(Op::from_int) / side;
  }
  Components color;
  for (uint32_t channel = 0; channel < 3; ++channel) {
    color.push_back(
        {&graph_, graph_.make(Op::sample, uv[0].id, uv[1].id, graph_.bits(4 * number + channel))});
  }
  color.push_back(one);
  return color;
}

}  // namespace raylane::glsl
