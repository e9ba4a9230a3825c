#include "core/compare/pairs.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/system/files.h"

namespace raylane {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code error;
  const bool folder = fs::is_directory(path, error);
  if (error) throw Error(fmt::format("cannot read {}: {}", path.string(), error.message()));
  return folder;
}

/// Adds the images under `root / inside`, by their paths from `root`. Links are followed, except
/// to the folders that are `open` on the way here.
void list_images(const fs::path& root, const fs::path& inside, std::set<fs::path> open,
                 std::set<std::string>& names) {
  if (!open.insert(fs::canonical(root / inside)).second) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / inside)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.')) continue;
    std::error_code broken_link;  // is reported when the image is read
    if (entry.is_directory(broken_link)) {
      list_images(root, inside / name, open, names);
    } else if (has_image_name(name) && !entry.is_other(broken_link)) {
      names.insert((inside / name).string());
    }
  }
}

std::set<std::string> images_in(const fs::path& folder) {
  std::set<std::string> names;
  try {
    list_images(folder, {}, {}, names);
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
  return names;
}

}  // namespace

bool has_image_name(const fs::path& file) {
  static const std::set<std::string> extensions{".exr", ".hdr", ".jpeg", ".jpg", ".png"};
  return extensions.contains(extension_of(file));
}

std::vector<ImageComparison> find_pairs(const fs::path& reference, const fs::path& test) {
  std::vector<ImageComparison> pairs;
  const auto add = [&](const std::string& name, const fs::path& expected, const fs::path& found) {
    ImageComparison& pair = pairs.emplace_back();
    pair.name = name;
    pair.reference = expected;
    pair.test = found;
    if (expected.empty() || found.empty()) {
      pair.verdict = found.empty() ? Verdict::missing : Verdict::extra;
      pair.fault = found.empty() ? "there is no test image" : "there is no reference";
    }
  };
  const bool folders = is_folder(reference);
  if (folders != is_folder(test)) {
    throw Error(fmt::format("expected two images or two folders, but only {} is a folder",
                            (folders ? reference : test).string()));
  }
  if (!folders) {
    add(test.filename().string(), reference, test);
    return pairs;
  }

  // What has no partner of its own name may have one in another format.
  struct Unmatched {
    std::vector<std::string> references, tests;
  };
  std::map<fs::path, Unmatched> by_stem;
  std::set<std::string> tests = images_in(test);
  for (const std::string& name : images_in(reference)) {
    if (tests.erase(name) == 1) {
      add(name, reference / name, test / name);
    } else {
      by_stem[fs::path(name).replace_extension()].references.push_back(name);
    }
  }
  for (const std::string& name : tests)
    by_stem[fs::path(name).replace_extension()].tests.push_back(name);
  for (const auto& [stem, left] : by_stem) {
    if (left.references.size() == 1 && left.tests.size() == 1) {
      add(left.references[0], reference / left.references[0], test / left.tests[0]);
      continue;
    }
    for (const std::string& name : left.references) add(name, reference / name, {});
    for (const std::string& name : left.tests) add(name, {}, test / name);
  }
  if (pairs.empty())
    throw Error(fmt::format("there are no images in {} or {}", reference.string(), test.string()));
  return pairs;
}

}  // namespace raylane
