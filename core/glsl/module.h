// A SPIR-V module from glslang, taken apart into types, variables and functions.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

namespace raylane::glsl {

/// Scalars in one value, and in all variables that are alive at once.
constexpr uint32_t kMaxScalars = 1 << 16;

struct Statement {
  spv::Op op;
  uint32_t type = 0, id = 0;  ///< of the result
  std::vector<uint32_t> operands{};
  uint32_t file = 0, line = 0;
};

struct Type {
  spv::Op kind = spv::OpNop;
  uint32_t element = 0;  ///< of a vector, matrix, array or pointer
  uint32_t count = 0;    ///< of those elements, or of a struct's members
  std::vector<uint32_t> members{};
  uint32_t size = 0;  ///< in scalars, and at most kMaxScalars + 1; a sampler has one
  bool is_signed = false;
  bool supported = true;  ///< false if it holds a scalar that is not of 32 bits
  bool flat = false;      ///< a sampler2D
};

struct Block {
  std::vector<Statement> statements;  ///< the last one leaves the block
  int merge = -1;                     ///< the block after the branch or loop that starts here
  bool starts_loop = false;
};

struct Function {
  std::string name;
  uint32_t type;
  std::vector<Statement> parameters{};
  std::vector<Block> blocks{};  ///< those of a branch or a loop lie before its merge block
};

struct Module {
  explicit Module(std::span<const uint32_t> words);

  /// The type of a composite's part, and the number of scalars before it.
  std::pair<uint32_t, uint32_t> part(uint32_t type, uint32_t index) const;
  /// "file:line".
  std::string place(const Statement& statement) const;

  std::vector<Type> types;         ///< by id
  std::vector<uint32_t> type_ids;  ///< of each value, by id
  std::vector<std::string> names;  ///< of variables and files, by id
  std::vector<int> block_numbers;  ///< by label
  std::map<std::pair<uint32_t, uint32_t>, std::string> member_names;  ///< by struct and index
  std::vector<Statement> globals;                                     ///< constants and variables
  std::map<uint32_t, Function> functions;
  uint32_t entry = 0;  ///< a function that only initializes the global variables
};

}  // namespace raylane::glsl
