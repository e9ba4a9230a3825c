// What the compiler accepts and refuses, and the functions over their whole domains.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "tests/glsl/evaluate.h"
#include "tests/support/pixels.h"

namespace raylane::test {
namespace {

constexpr float kInfinite = std::numeric_limits<float>::infinity();

std::string map_of(const std::string& body) { return "float map(vec3 p) {" + body + "}"; }

std::string refusal(const std::string& source) {
  return error_of([&] { value_of(source, {1, 2, 3}); });
}

/// Of every size and sign, and the special ones.
std::vector<Vec3f> all_kinds_of_floats() {
  std::vector<Vec3f> points;
  for (const float sign : {1.0F, -1.0F}) {
    for (float x = 1e-37F; x<kInfinite; x *= x> 0.01F && x < 200 ? 1.01F : 1.37F)
      points.push_back({sign * x, 0, 0});
    for (const float x : {0.0F, 1.0F, 3e38F, kInfinite, std::nanf("")})
      points.push_back({sign * x, 0, 0});
  }
  return points;
}

TEST_CASE("elementary functions are right over all floats") {
  struct Case {
    std::string name;
    double (*exact)(double);
    double absolute, relative;
  };
  const std::vector<Case> cases{
      {"sin", std::sin, 4e-7, 0},     {"cos", std::cos, 4e-7, 0},
      {"asin", std::asin, 0, 2e-6},   {"acos", std::acos, 0, 2e-6},
      {"atan", std::atan, 0, 2e-6},   {"exp2", std::exp2, 2e-38, 5e-7},
      {"exp", std::exp, 2e-38, 1e-5}, {"log2", std::log2, 0, 1e-6},
      {"log", std::log, 0, 1e-6},     {"sinh", std::sinh, 0, 1e-5},
      {"cosh", std::cosh, 0, 1e-5},   {"tanh", std::tanh, 0, 1e-5},
      {"asinh", std::asinh, 0, 1e-5}, {"acosh", std::acosh, 0, 1e-5},
      {"atanh", std::atanh, 0, 1e-5}, {"floor", std::floor, 0, 0},
      {"ceil", std::ceil, 0, 0},      {"trunc", std::trunc, 0, 0},
      {"roundEven", std::rint, 0, 0}, {"sqrt", std::sqrt, 0, 1e-7},
  };
  const std::vector<Vec3f> points = all_kinds_of_floats();
  for (const auto& [name, exact, absolute, relative] : cases) {
    const std::vector<float> values = values_of(map_of("return " + name + "(p.x);"), points);
    for (size_t i = 0; i < points.size(); ++i) {
      const auto want = static_cast<float>(exact(points[i].x));
      if (values[i] == want || (std::isnan(want) && std::isnan(values[i]))) continue;
      if (std::isfinite(want) && std::abs(values[i] - want) <= absolute + relative * std::abs(want))
        continue;
      FAIL_CHECK(name << "(" << points[i].x << ") is " << want << ", not " << values[i]);
      break;
    }
  }
}

TEST_CASE("a number wins over a NaN, and integers never trap") {
  const float nan = std::nanf("");
  CHECK(value_of(map_of("return min(p.x, p.y) + max(p.y, p.x);"), {nan, 2, 0}) == 4);
  CHECK(value_of(map_of("return min(p.x, p.y) + max(p.y, p.x);"), {2, nan, 0}) == 4);
  CHECK(value_of(map_of("return float(int(p.x) / int(p.y));"), {5, 0, 0}) == -1);
  CHECK(value_of(map_of("return float(int(p.x) / int(p.y));"), {-3e9F, -1, 0}) == -0x1p31F);
  CHECK(value_of(map_of("float a[2] = float[](4., 5.); return a[int(p.x)];"), {99, 0, 0}) == 5);
  CHECK(value_of(map_of("return pow(p.x, 3.) + pow(p.y, 2.5);"), {-2, 0, 0}) == -8);
  CHECK(value_of(map_of("return mod(p.x, 41.);"), {41, 0, 0}) == 0);
}

TEST_CASE("a loop runs as long as each lane needs") {
  const std::string collatz = map_of(R"(
    int n = int(p.x), steps = 0;
    while (true) {
      if (n == 1) return float(steps);
      n = n % 2 == 0 ? n / 2 : 3 * n + 1;
      if (++steps > 150) break;
    }
    return -1.;)");
  CHECK(values_of(collatz, {{1, 0, 0}, {27, 0, 0}, {703, 0, 0}, {6, 0, 0}}) ==
        std::vector<float>{0, 111, -1, 8});
  const std::string nested = map_of(R"(
    float sum = 0.;
    for (int i = 0; i < 200; i++) for (int j = 0; j < 200; j++) sum += p.x;
    return sum;)");
  CHECK(value_of(nested, {0.5F, 0, 0}) == 20'000);
}

TEST_CASE("whole shaders of old and new dialects compile") {
  CHECK(value_of("\xef\xbb\xbf#version 300 es\r\nprecision mediump float;\r\n"
                 "uniform vec2 iResolution; uniform float iTime; out vec4 color; float unset;\n"
                 "float map(vec3 p) { float sample = 2; return p.x * sample + unset; }\n"
                 "void main() { color = vec4(fwidth(gl_FragCoord.x)); if (iTime > 1.) discard; }",
                 {4, 0, 0}) == 8);
  CHECK(value_of("varying vec2 uv; uniform sampler2D image; const float iTime = 3.;\n"
                 "float noise1(float x) { return x; } mat2 inverse(mat2 m) { return m; }\n"
                 "float de(vec3 p) { return noise1(iTime) + texture2D(image, p.xy).a; }\n"
                 "void main() { gl_FragColor = vec4(uv, double(1) * uv); }",
                 {}) == 4);
  CHECK(value_of("vec3 sky(vec3 d) { return texture(iChannel1, d).rgb + iMouse.xyz; }\n"
                 "struct Hit { float d; int id; };\n"
                 "Hit f(in vec3 p, out vec4 trap) { return Hit(p.y + sky(p).x, 1); }\n"
                 "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at); }",
                 {0, 6, 0}) == 6);
}

TEST_CASE("the distance function is found by its name or by its use") {
  const std::string parts = "float a(vec3 p) { return 1.; } float b(vec3 p) { return 2.; }";
  CHECK(value_of(parts, {}) == 2);
  CHECK(value_of("float GetDist(vec3 p) { return 3.; }" + parts, {}) == 3);
  CHECK(value_of(parts + "vec3 n(vec3 p) { return vec3(a(p), a(p + 1.), a(p - 1.)); }", {}) == 1);
  check_contains(refusal("void main() {}"), "test.glsl: found no distance function");
}

TEST_CASE("errors name the line and the cause") {
  check_contains(refusal("\n\n" + map_of("return radius;")), "test.glsl:3: 'radius' : undeclared");
  check_contains(refusal("#version 330\n" + map_of("\nreturn dFdy(p.x);")),
                 "test.glsl:3: the derivative dFdy is not supported");
  check_contains(refusal(map_of("\nif (p.x > 0.) discard;\nreturn 1.;")), "test.glsl:2: discard");
  check_contains(refusal(map_of("return float(sqrt(double(p.x)));")), "test.glsl:1: doubles");
  check_contains(refusal(map_of("return map(p);")), "ecursion");
  check_contains(refusal("float g(vec3 p);\n" + map_of("return g(p);")), "test.glsl: g is called");
  check_contains(refusal("#include \"nowhere.glsl\""), "nowhere.glsl");
  check_contains(refusal(map_of("float a[100000]; return a[int(p.x)];")), "more than 65536");
}

/// `step` with each {0} as 1 to count, and each {1} as one less.
std::string series(const char* step, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(step), i, i - 1);
  return text;
}

TEST_CASE("short texts that would swamp glslang meet a limit") {
  const std::string twice = "#define D(x) min(x, x)\n#define E D\n";
  for (const auto& [source, cause] : std::vector<std::pair<std::string, std::string>>{
           {series("#define A{0} A{1} A{1}\n", 40) + map_of("A40"), "macros expand"},
           {twice + map_of("return " + series("D(", 50) + "p.x" + series(")", 50) + ";"),
            "macros expand"},
           {twice + map_of("return " + series("E(", 50) + "p.x" + series(")", 50) + ";"),
            "macros expand"},
           {map_of("return " + series("p.x, ", 9000) + "p.x;"), "chains more than"},
           {map_of("return p" + series(".xyz", 9000) + ".x;"), "chains more than"},
           {map_of(series("{{", 20'000) + series("}}", 20'000)), "nest too deep"},
           {series("float f{0}(vec3 p) {{ return f{1}(p); }}\n", 5000), "more than 4000 functions"},
           {"struct S0 { float a; };" + series("struct S{0} {{ S{1} a, b; }};", 40),
            "S15 has more than"}})
    check_contains(refusal(source), cause);
}

TEST_CASE("long chains of macros and long tables are no fault") {
  const std::string chain = series("U(", 300) + "p.z" + series(", p.x + {0}.)", 300);
  CHECK(value_of("#define U(a, b) min(a, b)\n" + map_of("return " + chain + ";"), {1, 2, 3}) == 2);
  const std::string table = "const float t[] = float[](0." + series(", -{0}.", 5000) + ");";
  CHECK(value_of(table + map_of("return t[int(p.x)];"), {4321, 0, 0}) == -4321);
}

TEST_CASE("endless loops and exploding calls meet a limit") {
  check_contains(refusal(map_of("\nwhile (p.x > 0.) p.y += 1.;\nreturn p.y;")),
                 "test.glsl:2: this loop does not end within the limit of 65536 turns");
  check_contains(refusal(map_of("\nfor (;;) p.y += 1.;\nreturn p.y;")), "test.glsl:2: this loop");
  const std::string doubling =
      "float f0(vec3 p) { return sin(p.x); }\n" +
      series("float f{0}(vec3 p) {{ return f{1}(p * 1.1) + f{1}(p + .1); }}\n", 40);
  check_contains(refusal(doubling), "over the limit of 200000 operations");
  const std::string sum = "p.x" + series("+p.y", 50'000);
  check_contains(refusal(map_of("return " + sum + ";")), "chains more than 2000 operators");
}

}  // namespace
}  // namespace raylane::test
