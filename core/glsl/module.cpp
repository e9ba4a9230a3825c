#include "core/glsl/module.h"

#include <fmt/format.h>
#include <spirv-tools/libspirv.h>

#include <memory>

#include "raylane/error.hpp"

namespace raylane::glsl {
namespace {

std::vector<Statement> parse(std::span<const uint32_t> words) {
  const auto add = [](void* list, const spv_parsed_instruction_t* parsed) {
    const int first = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
    static_cast<std::vector<Statement>*>(list)->push_back(
        {static_cast<spv::Op>(parsed->opcode),
         parsed->type_id,
         parsed->result_id,
         {parsed->words + first, parsed->words + parsed->num_words}});
    return SPV_SUCCESS;
  };
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_5), spvContextDestroy);
  std::vector<Statement> statements;
  if (spvBinaryParse(context.get(), &statements, words.data(), words.size(), nullptr, add,
                     nullptr) != SPV_SUCCESS)
    throw Error("glslang made SPIR-V of this source that cannot be read");
  return statements;
}

std::string text_at(const Statement& statement, size_t first) {
  return reinterpret_cast<const char*>(&statement.operands[first]);
}

class Reader {
 public:
  explicit Reader(Module& module) : module_(module), numbers_(module.types.size()) {}

  void read(Statement statement) {
    const std::vector<uint32_t>& in = statement.operands;
    module_.type_ids[statement.id] = statement.type;
    switch (statement.op) {
      case spv::OpEntryPoint: module_.entry = in[1]; return;
      case spv::OpString: module_.names[statement.id] = text_at(statement, 0); return;
      case spv::OpName: module_.names[in[0]] = text_at(statement, 1); return;
      case spv::OpMemberName: module_.member_names[{in[0], in[1]}] = text_at(statement, 2); return;
      case spv::OpLine: std::tie(file_, line_) = std::pair(in[0], in[1]); return;
      case spv::OpNoLine: return;
      case spv::OpFunction: {
        const std::string& mangled = module_.names[statement.id];
        function_ = &module_.functions[statement.id];
        *function_ = {mangled.substr(0, mangled.find('(')), statement.type};
        return;
      }
      default: break;
    }
    statement.file = file_;
    statement.line = line_;
    if (function_ != nullptr) return read_code(std::move(statement));
    if (statement.op == spv::OpConstant) numbers_[statement.id] = in[0];
    if (statement.type != 0) return module_.globals.push_back(std::move(statement));
    if (statement.id != 0) module_.types[statement.id] = type_from(statement);
  }

 private:
  Type type_from(const Statement& statement) const {
    const std::vector<uint32_t>& in = statement.operands;
    Type type{.kind = statement.op};
    uint64_t size = 1;
    switch (statement.op) {
      case spv::OpTypeVoid: size = 0; break;
      case spv::OpTypeInt: type.is_signed = in[1] != 0; [[fallthrough]];
      case spv::OpTypeFloat: type.supported = in[0] == 32; break;
      case spv::OpTypeImage:
        type.flat = in[1] == spv::Dim2D && in[2] == 0 && in[3] == 0 && in[4] == 0 &&
                    module_.types[in[0]].kind == spv::OpTypeFloat;
        break;
      case spv::OpTypeSampledImage: type.flat = module_.types[in[0]].flat; break;
      case spv::OpTypePointer: type.element = in[1]; break;
      case spv::OpTypeVector:
      case spv::OpTypeMatrix:
      case spv::OpTypeArray:
        type.element = in[0];
        type.count = statement.op == spv::OpTypeArray ? numbers_[in[1]] : in[1];
        type.supported = module_.types[in[0]].supported;
        size = uint64_t{type.count} * module_.types[in[0]].size;
        break;
      case spv::OpTypeRuntimeArray: type.supported = false; break;
      case spv::OpTypeStruct:
        type.members = in;
        type.count = static_cast<uint32_t>(in.size());
        size = 0;
        for (const uint32_t member : in) {
          size += module_.types[member].size;
          type.supported = type.supported && module_.types[member].supported;
        }
        break;
      default: break;
    }
    type.size = static_cast<uint32_t>(std::min<uint64_t>(size, kMaxScalars + 1));
    return type;
  }

  void read_code(Statement statement) {
    std::vector<Block>& blocks = function_->blocks;
    switch (statement.op) {
      case spv::OpFunctionParameter: return function_->parameters.push_back(std::move(statement));
      case spv::OpLabel:
        module_.block_numbers[statement.id] = static_cast<int>(blocks.size());
        blocks.emplace_back();
        return;
      case spv::OpLoopMerge: blocks.back().starts_loop = true; [[fallthrough]];
      case spv::OpSelectionMerge:
        blocks.back().merge = static_cast<int>(statement.operands[0]);
        return;
      case spv::OpFunctionEnd:
        for (Block& block : blocks) {
          if (block.merge >= 0) block.merge = module_.block_numbers[block.merge];
        }
        function_ = nullptr;
        return;
      default: blocks.back().statements.push_back(std::move(statement));
    }
  }

  Module& module_;
  std::vector<uint32_t> numbers_;  ///< of constants, by id
  Function* function_ = nullptr;
  uint32_t file_ = 0, line_ = 0;
};

}  // namespace

Module::Module(std::span<const uint32_t> words) {
  std::vector<Statement> statements = parse(words);
  const uint32_t ids = words[3];
  types.resize(ids);
  type_ids.resize(ids);
  names.resize(ids);
  block_numbers.resize(ids);
  Reader reader(*this);
  for (Statement& statement : statements) reader.read(std::move(statement));
}

std::pair<uint32_t, uint32_t> Module::part(uint32_t type, uint32_t index) const {
  const Type& whole = types[type];
  if (whole.kind != spv::OpTypeStruct) return {whole.element, index * types[whole.element].size};
  uint32_t offset = 0;
  for (uint32_t i = 0; i < index; ++i) offset += types[whole.members[i]].size;
  return {whole.members[index], offset};
}

std::string Module::place(const Statement& statement) const {
  return fmt::format("{}:{}", names[statement.file], statement.line);
}

}  // namespace raylane::glsl
