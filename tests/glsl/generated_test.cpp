// Seeded random programs, and samples of each part of the language, against llvmpipe.
#include <doctest/doctest.h>

#include <random>

#include "tests/glsl/evaluate.h"

namespace raylane::test {
namespace {

/// Expands a grammar. In a rule, @f is a float, @v a vec3, @i an int, @b a bool, @k a number, @s a
/// statement and @t a statement within a loop; # is a counter's name.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string program() {
    std::string text = R"(
      struct Part { vec2 at; int count; };
      float total = 0.; int calls = 1;
      const float table[5] = float[](.5, -1.25, 2., .125, -.75);
      float tame(float x) { return clamp(x, -4., 4.); }
      vec3 tame(vec3 x) { return clamp(x, -4., 4.); })";
    const std::string locals =
        "float c = p.z, list[4] = float[](0., 1., p.x, 3.); int n = int(p.x * 3.);"
        "Part part = Part(p.zx, 2); vec3 q = p.yzx;";
    text += expand("\nfloat helper(vec3 p, inout float a, out float b) { b = p.y; " + locals +
                       " calls++; @s @s return @f; }",
                   3);
    may_call_ = true;
    return text + expand("\nfloat map(vec3 p) { float a = p.x, b = p.y; " + locals +
                             " @s @s @s @s return a + b + c + total + q.x + q.y + q.z + list[1] + "
                             "list[n & 3] + part.at.y + float((n + part.count + calls) & 15); }",
                         4);
  }

 private:
  using Rules = std::vector<const char*>;

  /// The rules that end the expansion, and those that go on.
  std::pair<Rules, Rules> rules_for(char kind) const {
    switch (kind) {
      case 'f':
        return {{"a", "b", "c", "p.x", "p.y", "q.z", "total", "@k", "part.at.x", "list[2]"},
                {"(@f + @f)",
                 "(@f - @f)",
                 "(@f * @f)",
                 "(@f / (1.5 + abs(@f)))",
                 "(@f * @k + @k)",
                 "min(@f, @f)",
                 "max(@f, -(@f))",
                 "sin(@f)",
                 "cos(@f * @k)",
                 "length(@v)",
                 "dot(@v, @v)",
                 "mix(@f, @f, clamp(@f, 0., 1.))",
                 "smoothstep(-1., 2., @f)",
                 "(@b ? @f : @f)",
                 "float(@i & 7)",
                 "table[(@i & 255) % 5]",
                 "list[@i & 3]",
                 "q[@i & 1]",
                 "sqrt(abs(@f) + .1)",
                 "exp(tame(@f) * .3)",
                 "(abs(@f) - @k)",
                 "length(max(abs(@v) - .4, 0.))",
                 "log(1. + abs(@f))"}};
      case 'v':
        return {{"p", "q", "q.zxy", "vec3(a, b, @k)"},
                {"(@v - @v)", "(@v * @f)", "cross(@v, @v)", "abs(@v)", "vec3(@f, @f, @f)",
                 "(mat3(.6, .8, 0, -.8, .6, 0, 0, 0, 1) * @v)", "(@v * mat3(p, q, @v))"}};
      case 'i':
        return {{"n", "calls", "part.count", "3", "int(p.y * 5.)"},
                {"(@i + @i)", "(@i * @i)", "(@i ^ (@i >> 2))", "(@i << (@i & 3))", "(@i / 3)",
                 "int(uint(@i) * 747796405u >> 27u)", "max(@i, @i)", "(@b ? @i : -(@i))"}};
      case 'b':
        return {{"p.x < @k", "p.y >= p.z", "(n & 1) == 0"},
                {"(@f < @f + .0137)", "(@b && @b)", "(@b || sin(@f) > .3)", "!(@b)", "(@i > @i)",
                 "any(lessThan(@v, vec3(-.713)))"}};
      case 't': return {{"if (@b) break;", "if (@b) continue;", "@s"}, {"@s", "if (@b) { @s @t }"}};
      default:
        return {{"a = tame(@f);", "b = tame(b + @f);", "c = tame(@f);", "q = tame(@v);", "n = @i;",
                 "q.zx = tame(@v).xy;", "list[@i & 3] = tame(@f);", "total = tame(total + @f);",
                 "part = Part(tame(@v).xy, @i);", "{ float t = a; a = b; b = c; c = t; }",
                 may_call_ ? "{ float x = a, y; c = tame(helper(tame(@v), x, y)); a = x; b = y; }"
                           : "part.at[n & 1] = a;"},
                {"if (@b) { @s @s }", "if (@b) { @s } else { @s @s }", "if (@b) { @s return @f; }",
                 "for (int # = 0; # < 3; #++) { @t @s a = tame(a + float(#)); @t }",
                 "for (int # = @i & 7; # > 0; #--) { @s @t @s }",
                 "{ int # = 0; do { #++; @t @s } while (# < 4 && @b); }",
                 "switch (@i & 3) { case 0: @s break; default: @s case 2: @s if (@b) break; @s }"}};
    }
  }

  std::string expand(std::string_view rule, int depth) {
    const std::string counter = "i" + std::to_string(counters_++);
    std::string text;
    for (size_t at = 0; at < rule.size(); ++at) {
      if (rule[at] != '@') {
        text += rule[at] == '#' ? counter : std::string(1, rule[at]);
      } else if (const char kind = rule[++at]; kind == 'k') {
        text += "(" + std::to_string(static_cast<double>(random_() % 4000) / 1000 - 2) + ")";
      } else {
        const auto [ending, going_on] = rules_for(kind);
        const Rules& rules = depth > 0 && random_() % 3 != 0 ? going_on : ending;
        const bool to_value = (kind == 's' || kind == 't') && &rules == &ending;
        text += expand(rules[random_() % rules.size()], to_value && kind == 's' ? 2 : depth - 1);
      }
    }
    return text;
  }

  std::mt19937 random_;
  int counters_ = 0;
  bool may_call_ = false;
};

/// The share of the points at which raylane and llvmpipe differ.
double share_off(const std::string& source, float tolerance, float size = 2) {
  const std::vector<Vec3f> points = random_points(400, size);
  const std::vector<float> ours = values_of(source, points);
  const std::vector<float> theirs = llvmpipe_values_of(source, points);
  int off = 0;
  for (size_t i = 0; i < points.size(); ++i)
    off += std::abs(ours[i] - theirs[i]) <= tolerance * (1 + std::abs(theirs[i])) ? 0 : 1;
  return off / static_cast<double>(points.size());
}

TEST_CASE("generated programs give what llvmpipe gives") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const std::string source = Writer(seed).program();
    INFO("seed ", seed, source);
    // A last bit may send a point down another branch.
    CHECK(share_off(source, 2e-3F) <= 0.01);
  }
}

TEST_CASE("built-in functions and operators give what llvmpipe gives") {
  const std::vector<std::string> expressions{
      "dot(reflect(p, normalize(q)) + refract(normalize(p), normalize(q), 1.3), w)",
      "dot(faceforward(p, q, w) + cross(p, q), w) + distance(p, q) + length(p.x)",
      "dot(trunc(p) + round(q) + roundEven(p * 3.) + ceil(q) + sign(p) + step(.3, q), w)",
      "mod(p.x, .7) + mod(p.y, q.x) + fract(p.z * 3.) + degrees(p.x) + radians(p.y)",
      "modf(p.x * 3., f) + 7. * f + frexp(p.y, n) + float(n) + ldexp(p.z, i.x)",
      "fma(p.x, p.y, p.z) + inversesqrt(abs(p.x)) + pow(abs(p.y), p.z) + pow(abs(p.x), -3.)",
      "determinant(m) + determinant(mat2(m)) + determinant(mat4(m) + mat4(p.x))",
      "dot(inverse(m + mat3(9)) * p, w) + (inverse(mat4(m) + mat4(9)) * p.xyzx).y",
      "dot(transpose(m) * matrixCompMult(m, m) * w, p) + (inverse(mat2(m) + mat2(9)) * p.xy).y",
      "dot(outerProduct(p, q.xy) * w.xy, w) + dot(p * mat2x3(p, q), w.xy) + m[u.x % 3u][u.y % 3u]",
      "dot(transpose(mat2x3(p, q)) * mat4x3(p, q, w, -p) * vec4(w, 2), w.xy)",
      "float(bitCount(u.x) + findMSB(u.y) + 3 * findLSB(u.z) + 5 * findMSB(i.x))",
      "float(findMSB(u.x << 20))",
      "float(bitfieldReverse(u.x) >> 20 ^ bitfieldInsert(u.x, u.y, 3, 5) & 4095u)",
      "float(bitfieldExtract(u.x, 4, 9)) + float(bitfieldExtract(int(u.y), 2, i.x & 7))",
      "float(u.x / (u.y % 9u + 1u) % 1000u) + float(i.x * 37 / (i.y | 1)) + float(u.z % 16u)",
      "float(abs(i.x) + sign(i.y) + clamp(i.z, -2, 3) + int(min(u.x, ~u.y) & 63u) + (i.x >> 1))",
      "float(u.x * 2654435769u) * 1e-9 + float(uint(abs(p.x) * 2e9) >> 24)",
      "float(u.x < -u.y) + 2. * float(-u.x >= u.z) + 4. * float(i == ivec3(q)) + float(p != q)",
      "uintBitsToFloat(floatBitsToUint(p.x) & 0xfff00000u) + float(isnan(p.x)) + float(isinf(p.y))",
      "dot(unpackUnorm4x8(packSnorm4x8(p.xyzx)).xyz + unpackSnorm4x8(packUnorm4x8(q.xyzx)).xyz, w)",
      "dot(unpackSnorm2x16(packSnorm2x16(p.xy)) + unpackUnorm2x16(packUnorm2x16(q.xy)), w.xy)",
      "dot(mix(p, q, greaterThan(p, q.yzx)), w) + float(all(not(equal(i, ivec3(1)))) ^^ p.x > 0.)",
  };
  for (const std::string& expression : expressions) {
    INFO(expression);
    CHECK(share_off("float map(vec3 p) { vec3 q = p.yzx * .9 + .2, w = vec3(1, .7, -.4);"
                    "mat3 m = mat3(p, q * q, w); ivec3 i = ivec3(p * 4.); float f; int n;"
                    "uvec3 u = floatBitsToUint(p) >> 9; return " +
                        expression + "; }",
                    1e-4F) == 0);
  }
}

TEST_CASE("the usual hashes give what llvmpipe gives") {
  for (const std::string hash : {"fract(sin(c.x + c.y * 57. + 113. * c.z) * 43758.5453)",
                                 "fract(sin(dot(c.xy, vec2(12.9898, 78.233))) * 43758.5453)",
                                 "fract(sin(dot(c, vec3(127.1, 311.7, 74.7))) * 43758.5453123)",
                                 "fract(1e4 * cos(17. * c.x + c.y * .1))"}) {
    INFO(hash);
    CHECK(share_off("float map(vec3 p) { vec3 c = floor(p); return " + hash + "; }", 1e-4F, 20) ==
          0);
  }
}

}  // namespace
}  // namespace raylane::test
