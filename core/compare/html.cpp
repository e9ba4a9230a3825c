// A comparison as one web page that needs no other file.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include "core/compare/pictures.h"
#include "core/compare/report.h"
#include "core/system/threads.h"

namespace raylane {
namespace {

// Only the worst images are shown, so that a browser can open the page.
constexpr size_t kMaxShownImages = 200;
constexpr int64_t kMaxShownPixels = 25'000'000;

constexpr std::string_view kHead = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>raylane compare</title>
<style>
  :root { color-scheme: dark; }
  body { font: 15px/1.4 system-ui, sans-serif; max-width: 1500px; margin: 2em auto; padding: 0 1em;
         background: #16181c; color: #ddd; overflow-wrap: anywhere; }
  section { border-top: 1px solid #444; padding: .5em 0 1em; }
  h2 { font-size: 1.1em; margin: .4em 0; }
  h2 b { padding: .1em .5em; margin-right: .6em; border-radius: 4px; background: #b3261e; }
  p { margin: .4em 0; }
  td, th { padding: .1em 1.5em .1em 0; text-align: right; font-variant-numeric: tabular-nums; }
  td:first-child, th:first-child { text-align: left; }
  th, figcaption, .note { color: #999; font-weight: normal; }
  .failed { color: #ff8a80; }
  .pictures { display: grid; grid-template-columns: 1fr 1fr; gap: 1em; margin-top: .8em; }
  .pictures:has(.zoom:checked) { grid-template-columns: 1fr; }
  figure { margin: 0; }
  figcaption { display: flex; justify-content: space-between; gap: 1em; }
  img { display: block; width: 100%; image-rendering: pixelated; }
  .slider { position: relative; --split: 50%; }
  .slider img + img { position: absolute; inset: 0; clip-path: inset(0 0 0 var(--split)); }
  .slider::after { content: ""; position: absolute; inset: 0 auto 0 var(--split); width: 1px;
                   background: #fff; outline: 1px solid #0008; pointer-events: none; }
  .slider input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0;
                  background: none; appearance: none; cursor: ew-resize; }
</style>
<script>
  addEventListener("input", ({target}) => {
    if (target.type === "range") target.parentNode.style.setProperty("--split", target.value + "%");
  });
</script>
)html";

constexpr std::string_view kPictures = R"html(<div class="pictures"><figure><div class="slider">
<img alt="reference" src="data:image/png;base64,{}"><img alt="test" src="data:image/png;base64,{}">
<input type="range" step="0.1" aria-label="Divide between reference and test"></div>
<figcaption><span>reference</span><label><input type="checkbox" class="zoom"> large</label>
<span>test</span></figcaption></figure>
<figure><img alt="heat map" src="data:image/png;base64,{}">
<figcaption>{}: errors from red to yellow ({:.4g}); magenta is NaN or infinite, blue masked, teal shifted
</figcaption></figure></div>
)html";

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - i);
    uint32_t group = 0;
    for (size_t k = 0; k < count; ++k) group |= static_cast<uint8_t>(bytes[i + k]) << (16 - 8 * k);
    for (size_t k = 0; k < 4; ++k) text += k <= count ? kDigits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

bool can_be_shown(const ImageComparison& image) {
  return image.verdict == Verdict::different && !image.layers.empty();
}

/// The slider and the heat map of an image's worst layer.
std::string pictures_of(const ImageComparison& image, const Masks& masks,
                        const CompareOptions& options) {
  const Channels reference = read_channels(image.reference);
  const Channels test = read_channels(image.test);
  const auto has_its_size = [&](const Channels& file) {
    return file.width == image.width && file.height == image.height;
  };
  if (has_its_size(reference) && has_its_size(test)) {
    for (const LayerPair& pair : align(reference, test, image.name, options).layers) {
      if (pair.name != image.layers[0].name) continue;
      const Measured measured = measure(pair, masks.marks_for(image), options);
      const auto [before, after] = preview_pngs(pair);
      return fmt::format(kPictures, base64(before), base64(after),
                         base64(heat_map_png(pair, measured)), markup_text(pair.name),
                         measured.figures.max_error);
    }
  }
  throw Error(fmt::format("{} changed while it was compared", image.name));
}

/// One entry for each image, which is empty for those that are not shown.
std::vector<std::string> pictures_of_worst(const Comparison& comparison) {
  const std::vector<ImageComparison>& images = comparison.images;
  std::vector<size_t> shown;
  int64_t pixels = 0;
  for (size_t i = 0; i < images.size(); ++i) {
    if (!can_be_shown(images[i]) || shown.size() == kMaxShownImages || pixels >= kMaxShownPixels)
      continue;
    shown.push_back(i);
    pixels += int64_t{images[i].width} * images[i].height;
  }
  std::vector<std::string> pictures(images.size());
  const Masks masks(comparison.options);
  run_on_threads(comparison.options.threads, [&] {
    tbb::parallel_for(size_t{0}, shown.size(), [&](size_t k) {
      pictures[shown[k]] = pictures_of(images[shown[k]], masks, comparison.options);
    });
  });
  return pictures;
}

std::string row_of(const LayerComparison& layer, const std::string& first_cell) {
  std::string row = (layer.fault.empty() ? "<tr>" : "<tr class=\"failed\">") + first_cell;
  for (const std::string& cell : figures_of(layer)) row += "<td>" + markup_text(cell);
  return row + "\n";
}

std::string table_of(const char* first_heading, const std::string& rows) {
  if (rows.empty()) return "";
  return fmt::format("<table><tr>{}<th>{}\n{}</table>\n", first_heading,
                     fmt::join(kFigureNames, "<th>"), rows);
}

std::string section_of(const ImageComparison& image, const std::string& pictures) {
  std::string html =
      fmt::format("<section><h2><b>{}</b><bdi>{}</bdi></h2><p>{}</p>\n", name_of(image.verdict),
                  markup_text(image.name), markup_text(image.fault));
  for (const std::string& note : image.notes)
    html += "<p class=\"note\">" + markup_text(note) + "</p>\n";
  if (pictures.empty() && can_be_shown(image))
    html += "<p class=\"note\">Only worse images are shown.</p>\n";
  std::string rows;
  for (const LayerComparison& layer : image.layers) rows += row_of(layer, "");
  return html + table_of("", rows) + pictures + "</section>\n";
}

}  // namespace

std::string html_report(const Comparison& comparison) {
  std::string html =
      fmt::format("{}<h1>{}</h1>\n<p class=\"note\">Reference: {}<br>Test: {}</p>\n", kHead,
                  summary_of(comparison), markup_text(comparison.reference.string()),
                  markup_text(comparison.test.string()));
  const std::vector<std::string> pictures = pictures_of_worst(comparison);
  std::string passed;
  for (size_t i = 0; i < pictures.size(); ++i) {
    const ImageComparison& image = comparison.images[i];
    if (image.verdict == Verdict::passed) {
      passed += row_of(image.layers.at(0), "<td>" + markup_text(image.name));
    } else {
      html += section_of(image, pictures[i]);
    }
  }
  if (!passed.empty()) {
    html += "<section><details><summary>Passed images, each with its worst layer</summary>\n" +
            table_of("<th>image", passed) + "</details></section>\n";
  }
  return html + "</html>\n";
}

}  // namespace raylane
