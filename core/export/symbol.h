// A number whose operations are written down, not carried out. A formula run on symbols prints
// itself as GLSL.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simd/numbers/vec3.h"

namespace raylane {

class Listing;

/// A constant, or else ± the result of one step of a listing. Keeping the sign apart lets
/// negations cancel and turn sums into differences.
struct Symbol {
  Symbol(float constant = 0) : value(constant) {}
  Symbol(Listing* owner, size_t index) : listing(owner), step(index), value(1) {}

  Listing* listing = nullptr;
  size_t step = 0;
  float value;  ///< the constant, or the step's sign

  bool is_constant() const { return listing == nullptr; }
  bool is(float constant) const { return is_constant() && value == constant; }
  bool operator==(const Symbol&) const = default;
};

using Symbol3 = Vec3<Symbol>;

/// The body of one function. It outlives its symbols.
class Listing {
 public:
  /// How tightly an expression holds together.
  enum class Binding : uint8_t { sum, product, atom };

  /// `pattern` has a {} for each operand. A step that was taken before is shared.
  Symbol add(std::string pattern, std::vector<Symbol> operands, Binding binding = Binding::atom,
             std::string_view type = "float");
  /// The components of a step of type vec3, or of the variable `pattern`.
  Symbol3 add_vector(std::string pattern, std::vector<Symbol> operands = {});

  /// Gives the step a line of its own.
  void name(const Symbol& symbol, std::string name);
  Binding binding_of(const Symbol& symbol) const { return steps_[symbol.step].binding; }

  /// The statements that `results` need, then `last` with a {} for each result. A step that is
  /// used once is written where it is used, as long as the line stays short.
  std::string print(std::string_view last, const std::vector<Symbol>& results) const;

 private:
  struct Step {
    std::string pattern;
    std::vector<Symbol> operands;
    Binding binding;
    std::string_view type;
    std::string name{};
  };

  std::vector<Step> steps_;
  std::unordered_map<std::string, size_t> known_;
};

/// The shortest text that GLSL reads back as this float.
std::string literal(float value);
std::string literal(const Vec3f& value);

// The vocabulary of the formulas. Constants fold, and adding 0 or multiplying by 1 leaves no trace.
Symbol operator-(Symbol a);
Symbol operator+(Symbol a, Symbol b);
Symbol operator-(Symbol a, Symbol b);
Symbol operator*(Symbol a, Symbol b);
Symbol operator/(Symbol a, Symbol b);
Symbol mul_add(Symbol a, Symbol b, Symbol c);
Symbol min(Symbol a, Symbol b);
Symbol max(Symbol a, Symbol b);
Symbol abs(Symbol a);
Symbol sqrt(Symbol a);
Symbol floor(Symbol a);
Symbol round(Symbol a);
Symbol hypot(Symbol x, Symbol y);
Symbol hypot(Symbol x, Symbol y, Symbol z);
Symbol arctangent(Symbol y, Symbol x);
SineCosine<Symbol> sine_cosine_of_turns(Symbol turns);
/// Throws: a shader's fields read no pictures.
Symbol3 three_at(const float* rows, int stride, Symbol row, Symbol column);
Symbol power(Symbol base, float exponent);
Symbol lerp(Symbol a, Symbol b, Symbol share);
/// 1 where a < b, and 0 elsewhere.
Symbol is_less(Symbol a, Symbol b);

}  // namespace raylane
