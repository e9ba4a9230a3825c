// Scratch folders, and the picture files that tests make and read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/point.h"

namespace raylane::test {

/// A new folder that is removed with its contents.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  /// Sorted, and hidden ones included.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::string& file);

double srgb_to_linear(double value);
double linear_to_srgb(double value);

/// RGB values as a file stores them, scaled so that white is 1. Row 0 is the top.
struct Picture {
  int width, height;
  std::vector<Point> texels;

  Point at(int x, int y) const { return texels[y * width + x]; }
  /// From sRGB to linear light.
  Picture decoded() const;
  Point nearest(double u, double v) const;
  Point bilinear(double u, double v) const;
  /// The three maps of a material with scale 0.5 and offset 0.5, added up with these weights.
  Point triplanar(Point p, Point weights) const;
};

/// A PNG, JPEG or Radiance HDR file.
Picture read_picture(const std::string& file);

/// An RGB PNG file of 8 or 16 bits, with no compression. It holds at most 64 KiB.
std::string png_of(const Picture& picture, int bits = 8);

/// Random 8-bit colours.
Picture noise(int width, int height);

}  // namespace raylane::test
