#include "core/scene/sky.h"

#include <bit>
#include <numeric>

namespace raylane {
namespace {

constexpr double kPi = std::numbers::pi;

/// The y of directions at a map's v.
double height_at(double v) { return -std::cos(v * kPi); }

Vector3d direction_at(double u, double v) {
  const double radius = std::sin(v * kPi);
  return {-radius * std::sin(2 * kPi * u), height_at(v), radius * std::cos(2 * kPi * u)};
}

/// Columns wrap, and rows stop at the poles.
Eigen::Map<const Eigen::Vector3f> texel(const TexelView& map, int x, int y) {
  const std::ptrdiff_t row = std::clamp(y, 0, map.height - 1) + 1;
  return Eigen::Map<const Eigen::Vector3f>(map.texels + 3 * (row * (map.width + 2) + x + 1));
}

/// The texels that bilinear lookups between two coordinates mostly draw on: the first and the last.
std::pair<int, int> texels_between(double low, double high, int count) {
  return {static_cast<int>(std::floor(low * count - 0.49)),
          static_cast<int>(std::ceil(high * count - 0.51))};
}

}  // namespace

double sum_up(std::span<const double> weights, std::span<float> sums) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double sum = 0;
  sums[0] = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    sum += total > 0 ? weights[i] : 1;
    sums[i + 1] =
        static_cast<float>(sum / (total > 0 ? total : static_cast<double>(weights.size())));
  }
  return total;
}

Sky::Sky(const TexelView& map) {
  environment_.map = map;
  find_irradiance();
  find_importance();
}

Sky::Sky(const Gradient& gradient) : gradient_(gradient) {
  environment_.map = add_map(1, 1025, [&](const Vector3d& direction) -> Vector3d {
    return gradient[1] +
           (gradient[direction.y() < 0 ? 0 : 2] - gradient[1]) * std::abs(direction.y());
  });
  find_irradiance();
}

/// The first and last rows lie at the poles, so that a floor's light is read from one row alone.
template <class Paint> TexelView Sky::add_map(int width, int height, const Paint& paint) {
  std::vector<Vec3f> colors;
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width; ++x)
      colors.push_back(to_vec3f(paint(direction_at((x + 0.5) / width, y / (height - 1.0)))));
  }
  const Texture texture(Pixels{.data = &colors[0].x, .width = width, .height = height});
  maps_.push_back(std::make_unique<TexturePicture>(TextureSource{.file = {}, .memory = texture}));
  return {maps_.back()->texels(Encoding::linear, false).values.get(), width, height};
}

/// Each patch of the sky acts as one parallel light for each colour: the sum of its texels' lights,
/// as vectors. That is exact for every patch that a surface sees whole.
void Sky::find_irradiance() {
  constexpr int kColumns = 48;
  constexpr int kRows = 24;
  const TexelView& map = environment_.map;
  // A coarse map is read at several places in each texel.
  const int across = (2 * kColumns - 1) / map.width + 1;
  const int up = (2 * kRows - 1) / map.height + 1;
  const int width = map.width * across;
  const int height = map.height * up;
  std::vector<Vector3d> ring(width);
  for (int x = 0; x < width; ++x) ring[x] = direction_at((x + 0.5) / width, 0.5);

  std::vector<Matrix3d> lights(size_t{kColumns} * kRows,
                               Matrix3d::Zero());  // a row for each colour
  for (int y = 0; y < height; ++y) {
    const double v = (y + 0.5) / height;
    const double share = (height_at((y + 1.0) / height) - height_at(1.0 * y / height)) * 2 / width;
    const double radius = std::sin(v * kPi) * share;
    const Vector3d rise(0, height_at(v) * share, 0);
    for (int x = 0; x < width; ++x) {
      lights[y * kRows / height * kColumns + x * kColumns / width].noalias() +=
          texel(map, x / across, y / up).cast<double>() * (ring[x] * radius + rise).transpose();
    }
  }
  environment_.irradiance = add_map(map.width == 1 ? 1 : 64, 49, [&](const Vector3d& normal) {
    Vector3d sum = Vector3d::Zero();
    for (const Matrix3d& light : lights) sum += (light * normal).cwiseMax(0);
    return sum;
  });
}

void Sky::find_importance() {
  const TexelView& map = environment_.map;
  const auto cells = [](int texels, unsigned most) {
    return static_cast<int>(std::clamp(std::bit_ceil(2U * texels), 16U, most));
  };
  const int width = cells(map.width, 1024);
  const int height = cells(map.height, 512);
  row_sums_.resize(height + 1);
  column_sums_.resize(static_cast<size_t>(width + 1) * height);
  std::vector<double> rows(height);
  std::vector<double> columns(width);
  for (int row = 0; row < height; ++row) {
    const auto v_of = [&](int edge) { return std::acos(1 - 2.0 * edge / height) / kPi; };
    const auto [bottom, top] = texels_between(v_of(row), v_of(row + 1), map.height);
    for (int column = 0; column < width; ++column) {
      const auto [left, right] =
          texels_between(1.0 * column / width, (column + 1.0) / width, map.width);
      double sum = 0;
      for (int y = bottom; y <= top; ++y) {
        for (int x = left; x <= right; ++x) sum += texel(map, x, y).sum();
      }
      columns[column] = sum / ((top - bottom + 1) * (right - left + 1));
    }
    rows[row] =
        sum_up(columns, std::span(column_sums_).subspan(static_cast<size_t>(width + 1) * row));
  }
  sum_up(rows, row_sums_);
  environment_.importance = {row_sums_.data(), column_sums_.data(), width, height};
}

}  // namespace raylane
