#include "tests/support/files.h"

#include <doctest/doctest.h>
#include <stb_image.h>

#include <fstream>
#include <random>

namespace raylane::test {
namespace {

std::string big_endian(uint32_t number, int bytes = 4) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> (8 * bytes));
  return text;
}

std::string png_chunk(const std::string& kind, const std::string& data) {
  uint32_t crc = ~0U;
  for (const char byte : kind + data) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (0xedb88320 * (crc & 1));
  }
  return big_endian(data.size()) + kind + data + big_endian(~crc);
}

std::string zlib_stored(const std::string& data) {
  uint32_t low = 1;
  uint32_t high = 0;
  for (const char byte : data) {
    low = (low + static_cast<uint8_t>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  const uint32_t size = (data.size() & 0xff) << 8 | data.size() >> 8;
  return "\x78\x01\x01" + big_endian(size, 2) + big_endian(~size, 2) + data +
         big_endian(high << 16 | low);
}

Point texel(const Picture& picture, double column, double row_from_bottom) {
  const auto wrap = [](double i, int size) {
    return static_cast<int>(i - size * std::floor(i / size));
  };
  return picture.at(wrap(column, picture.width),
                    picture.height - 1 - wrap(row_from_bottom, picture.height));
}

}  // namespace

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "raylane-test-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

Folder::~Folder() { std::filesystem::remove_all(path_); }

std::string Folder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string contents_of(const std::string& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

double srgb_to_linear(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

Picture Picture::decoded() const {
  Picture linear = *this;
  for (Point& c : linear.texels)
    c = {srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z)};
  return linear;
}

Point Picture::nearest(double u, double v) const {
  return texel(*this, std::floor(u * width), std::floor(v * height));
}

Point Picture::bilinear(double u, double v) const {
  const double x = u * width - 0.5;
  const double y = v * height - 0.5;
  Point sum;
  for (const double column : {std::floor(x), std::floor(x) + 1}) {
    for (const double row : {std::floor(y), std::floor(y) + 1})
      sum = sum + texel(*this, column, row) * (1 - std::abs(x - column)) * (1 - std::abs(y - row));
  }
  return sum;
}

Point Picture::triplanar(Point p, Point weights) const {
  const Point q = p * 0.5 + grey(0.5);
  return bilinear(q.z, q.y) * weights.x + bilinear(q.x, q.z) * weights.y +
         bilinear(q.x, q.y) * weights.z;
}

Picture read_picture(const std::string& file) {
  const std::string contents = contents_of(file);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(contents.data());
  const auto size = static_cast<int>(contents.size());
  Picture picture{};
  int channels = 0;
  const auto load = [&](auto decoder, double white) {
    auto* samples = decoder(bytes, size, &picture.width, &picture.height, &channels, 3);
    REQUIRE_MESSAGE(samples != nullptr, file);
    for (int i = 0; i < 3 * picture.width * picture.height; i += 3)
      picture.texels.push_back(
          {samples[i] / white, samples[i + 1] / white, samples[i + 2] / white});
    stbi_image_free(samples);
  };
  if (stbi_is_hdr_from_memory(bytes, size) != 0) {
    load(stbi_loadf_from_memory, 1);
  } else {
    load(stbi_load_from_memory, 255);
  }
  return picture;
}

std::string png_of(const Picture& picture, int bits) {
  std::string rows;
  for (int y = 0; y < picture.height; ++y) {
    rows += '\0';
    for (int x = 0; x < picture.width; ++x) {
      const Point levels = picture.at(x, y) * ((1 << bits) - 1);
      for (const double level : {levels.x, levels.y, levels.z})
        rows += big_endian(std::lround(level), bits / 8);
    }
  }
  const std::string header = big_endian(picture.width) + big_endian(picture.height) +
                             big_endian(bits, 1) + big_endian(2 << 24);
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + png_chunk("IDAT", zlib_stored(rows)) +
         png_chunk("IEND", "");
}

Picture noise(int width, int height) {
  std::mt19937 random(width);
  const auto level = [&] { return static_cast<double>(random() % 256) / 255; };
  Picture picture{width, height, {}};
  for (int i = 0; i < width * height; ++i) picture.texels.push_back({level(), level(), level()});
  return picture;
}

}  // namespace raylane::test
