"""Holds `raylane compare` against other tools: scikit-image, OpenImageIO, parsers and Chromium.

Usage: compare_tools.py RAYLANE
"""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import OpenImageIO as oiio
from skimage import metrics

RAYLANE = Path(sys.argv.pop(1)).resolve()

# Appended to a report: moves the first slider, and leaves what the browser sees in the title.
PROBE = """<script>onload = () => {
  const slider = document.querySelector("input[type=range]");
  slider.value = 25;
  slider.dispatchEvent(new Event("input", {bubbles: true}));
  document.title = JSON.stringify({
    names: [...document.querySelectorAll("h2 bdi")].map(name => name.textContent),
    widths: [...document.images].map(image => image.naturalWidth),
    clip: getComputedStyle(slider.previousElementSibling).clipPath,
    scripts: document.scripts.length});
};</script>"""


class CompareTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = np.random.default_rng(1)
        y, x = np.mgrid[:53, :90]
        self.waves = np.dstack([0.5 + 0.4 * np.sin(x / k) * np.cos(y / 5) for k in (3, 7, 11)])

    def save(self, name, pixels, stored="float", channels=None, origin=0):
        height, width, count = pixels.shape
        spec = oiio.ImageSpec(width, height, count, stored)
        spec.x = spec.y = origin
        spec.attribute("oiio:UnassociatedAlpha", 1)
        if channels:
            spec.channelnames = channels
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        file = oiio.ImageOutput.create(name)
        self.assertTrue(file.open(str(path), spec) and file.write_image(pixels) and file.close())

    def load(self, name):
        return oiio.ImageBuf(str(self.folder / name)).get_pixels().astype(float)

    def compare(self, *arguments):
        command = [RAYLANE, "compare", *arguments, "--json", "-"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertLess(done.returncode, 2, done.stderr)
        return json.loads(done.stdout)

    def test_metrics_match_scikit_image(self):
        noisy = self.waves.copy()
        noisy[10:30, 45:] += self.random.normal(0, 0.03, (20, 45, 3))
        formats = [("png", "uint8"), ("png", "uint16"), ("exr", "half"), ("exr", "float")]
        for extension, stored in formats:
            with self.subTest(stored):
                names = [f"{side}-{stored}.{extension}" for side in "ab"]
                self.save(names[0], self.waves, stored)
                self.save(names[1], noisy, stored)
                a, b = map(self.load, names)
                expected = {
                    "max_error": abs(a - b).max(),
                    "rmse": metrics.mean_squared_error(a, b) ** 0.5,
                    "psnr": metrics.peak_signal_noise_ratio(a, b, data_range=1),
                    "ssim": metrics.structural_similarity(a, b, data_range=1, channel_axis=2),
                    "differing": (a != b).any(axis=2).sum(),
                }
                found = self.compare(*names, "--exact")["images"][0]["layers"][0]
                for figure, value in expected.items():
                    self.assertAlmostEqual(found[figure] / value, 1, places=5, msg=figure)

    def test_exr_of_another_program(self):
        channels = ["../flow.u", "../flow.v", "heat"]
        self.save("a.exr", self.waves, "half", channels, origin=-20)
        self.save("b.exr", self.waves * [1, 1.1, 1], "float", channels)
        layers = self.compare("a.exr", "b.exr", "--heat-maps", "maps")["images"][0]["layers"]
        verdicts = [(layer["name"], layer["passed"]) for layer in layers]
        self.assertEqual(verdicts, [("../flow", False), ("heat", True)])
        maps = [file.name for file in (self.folder / "maps").iterdir()]
        self.assertEqual(maps, ["b.exr..._flow.png"])

    def test_screenshot_against_floats(self):
        self.save("a.exr", self.waves)
        truncated = np.floor(255 * (1.055 * self.waves ** (1 / 2.4) - 0.055)) / 255
        for alpha, verdict in [(1, "passed"), (0, "different")]:
            self.save("b.png", np.dstack([truncated, np.full((53, 90), alpha)]), "uint8")
            self.assertEqual(self.compare("a.exr", "b.png")["verdict"], verdict)
            for pair in [("a.exr", "b.png"), ("b.png", "a.exr")]:
                self.assertEqual(self.compare(*pair, "--layers", "color")["verdict"], "passed")

    def test_names_stay_text_and_the_slider_moves(self):
        names = [
            "<script>document.title=1<b>.png",
            "\"' onload=&amp; ]]>{}.png",
            "\u00e9\u6f22.png",
        ]
        shown = {name: name for name in names}
        shown["line\n\x1b\uffff.png"] = r"line\x0a\x1b\xef\xbf\xbf.png"
        shown[os.fsdecode(b"latin\xe9.png")] = "latin\ufffd.png"
        for name in shown:
            for side, pixels in [("old", self.waves), ("new", self.waves**2)]:
                self.save(f"{side}/a.png", pixels, "uint8")
                (self.folder / side / "a.png").rename(self.folder / side / name)
        report = self.compare("old", "new", "--html", "r.html", "--junit", "r.xml")
        self.assertLessEqual(set(names), {image["name"] for image in report["images"]})

        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        self.assertEqual(suite.get("failures"), "5")
        self.assertCountEqual([case.get("name") for case in suite], shown.values())

        page = self.folder / "r.html"
        page.write_bytes(page.read_bytes() + PROBE.encode())
        browser = ["chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-sync"]
        browser += ["--disable-background-networking", "--disable-component-update"]
        browser += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder}/user"]
        browser += ["--no-sandbox"] if os.geteuid() == 0 else []
        dom = subprocess.run(
            [*browser, "--dump-dom", page.as_uri()], capture_output=True, check=True, timeout=120
        ).stdout.decode()
        seen = json.loads(html.unescape(re.search("<title>(.*)</title>", dom)[1]))
        self.assertCountEqual(seen["names"], shown.values())
        self.assertEqual(seen["widths"], [90] * 15)
        self.assertIn("25%", seen["clip"])
        self.assertEqual(seen["scripts"], 2)


if __name__ == "__main__":
    unittest.main()
