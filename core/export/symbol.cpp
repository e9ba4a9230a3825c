// The operations on symbols, each with the cases in which it need not be written.
#include "core/export/symbol.h"

#include <algorithm>

#include "raylane/error.hpp"

namespace raylane {
namespace {

using Binding = Listing::Binding;

/// Writes the operation down, unless all operands are constants and so `folded` is its value.
Symbol record(const char* pattern, std::vector<Symbol> operands, float folded,
              Binding binding = Binding::atom) {
  const auto variable = std::ranges::find_if_not(operands, &Symbol::is_constant);
  if (variable == operands.end()) return folded;
  Listing& listing = *variable->listing;
  return listing.add(pattern, std::move(operands), binding);
}

bool is_negated(const Symbol& a) { return a.value < 0; }
Symbol without_sign(const Symbol& a) { return is_negated(a) ? -a : a; }
Symbol with_sign_of_product(const Symbol& result, const Symbol& a, const Symbol& b) {
  return is_negated(a) == is_negated(b) ? result : -result;
}

}  // namespace

Symbol operator-(Symbol a) {
  a.value = -a.value;
  return a;
}

Symbol operator+(Symbol a, Symbol b) {
  if (a.is(0)) return b;
  if (b.is(0)) return a;
  // A constant goes last, except that it starts a chain of multiply-adds.
  if (a.is_constant() && !b.is_constant() && b.listing->binding_of(b) != Binding::product)
    std::swap(a, b);
  if (is_negated(a) && !is_negated(b) && !a.is_constant()) std::swap(a, b);
  return record(is_negated(b) ? "{} - {}" : "{} + {}", {a, without_sign(b)}, a.value + b.value,
                Binding::sum);
}

Symbol operator-(Symbol a, Symbol b) { return a + -b; }

Symbol operator*(Symbol a, Symbol b) {
  if (a.is(0) || b.is(0)) return 0.0F;
  if (b.is_constant()) std::swap(a, b);
  if (without_sign(a).is(1)) return is_negated(a) ? -b : b;
  const Symbol product = record("{} * {}", {without_sign(a), without_sign(b)},
                                abs(a.value * b.value), Binding::product);
  return with_sign_of_product(product, a, b);
}

Symbol operator/(Symbol a, Symbol b) {
  if (b.is(1)) return a;
  const Symbol quotient = record("{} / {}", {without_sign(a), without_sign(b)},
                                 abs(a.value / b.value), Binding::product);
  return with_sign_of_product(quotient, a, b);
}

Symbol mul_add(Symbol a, Symbol b, Symbol c) { return c + a * b; }
Symbol min(Symbol a, Symbol b) { return record("min({}, {})", {a, b}, min(a.value, b.value)); }
Symbol max(Symbol a, Symbol b) { return record("max({}, {})", {a, b}, max(a.value, b.value)); }
Symbol abs(Symbol a) { return record("abs({})", {without_sign(a)}, abs(a.value)); }
Symbol sqrt(Symbol a) { return record("sqrt({})", {a}, sqrt(a.value)); }
Symbol floor(Symbol a) { return record("floor({})", {a}, std::floor(a.value)); }
Symbol round(Symbol a) { return record("roundEven({})", {a}, round(a.value)); }

Symbol hypot(Symbol x, Symbol y) {
  return record("length(vec2({}, {}))", {x, y}, hypot(x.value, y.value));
}

Symbol hypot(Symbol x, Symbol y, Symbol z) {
  return record("length(vec3({}, {}, {}))", {x, y, z}, hypot(x.value, y.value, z.value));
}

Symbol arctangent(Symbol y, Symbol x) {
  return record("atan({}, {})", {y, x}, std::atan2(y.value, x.value));
}

SineCosine<Symbol> sine_cosine_of_turns(Symbol turns) {
  const Symbol angle = (turns - round(turns)) * (2 * std::numbers::pi_v<float>);
  return {record("sin({})", {angle}, std::sin(angle.value)),
          record("cos({})", {angle}, std::cos(angle.value))};
}

Symbol3 three_at(const float* /*rows*/, int /*stride*/, Symbol /*row*/, Symbol /*column*/) {
  throw Error("a \"displace\" node with a texture cannot be exported");
}

Symbol power(Symbol base, float exponent) {
  if (exponent == 1) return base;
  if (exponent > 16 || exponent != round(exponent))
    return record("pow({}, {})", {base, exponent}, std::pow(base.value, exponent));
  const float half = std::floor(exponent / 2);
  return power(base, half) * power(base, exponent - half);
}

Symbol lerp(Symbol a, Symbol b, Symbol share) {
  if (a == b || share.is(0)) return a;
  return record("mix({}, {}, {})", {a, b, share}, std::lerp(a.value, b.value, share.value));
}

Symbol is_less(Symbol a, Symbol b) {
  return record("({} < {} ? 1.0 : 0.0)", {a, b}, a.value < b.value ? 1 : 0);
}

}  // namespace raylane
