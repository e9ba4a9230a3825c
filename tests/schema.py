"""Holds `raylane schema` against an independent validator. Usage: schema.py RAYLANE"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema

RAYLANE = sys.argv.pop(1)
SCENES = Path(__file__).parent.parent / "scenes"
SCHEMA = json.loads(subprocess.check_output([RAYLANE, "schema"]))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def without_comments(text):
    pieces = r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'
    return re.sub(pieces, lambda found: found[1] or "", text, flags=re.DOTALL)


def ball(**keys):
    return {"objects": [{"type": "sphere", **keys}]}


def reader_accepts(scene):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        done = subprocess.run([RAYLANE, "check", file.name], capture_output=True, check=False)
    return done.returncode == 0


def keys(*values):
    return {"keys": [[time, value] for time, value in enumerate(values)]}


SIZE = {"parameter": "size"}
RIGHT = [
    {"$schema": "scene.schema.json", **ball()},
    {"parameters": {"size": keys(1, 2)}, **ball(radius=SIZE, translate=[0, SIZE, keys(0, 1)])},
    {"parameters": {"size": 2}, **ball(radius=keys(1, SIZE))},
    {"parameters": {"shape": "box"}, "objects": [{"type": {"parameter": "shape"}}]},
    ball(translate={"keys": [[0, [0, 0, 0], "ease_in"], [1, [1, 2, 3]]], "easing": "step"}),
    {"materials": {"m": {"color": keys("#ff8000", [1, 1, 1]), "scale": 2}}, **ball(material="m")},
]
WRONG = [
    {},
    {"objects": [{}]},
    {"objects": [{"type": "sfere"}]},
    {"objects": [{"type": "union", "children": [{"type": "box", "radius": 1}]}]},
    {"objects": [{"type": "repeat", "child": {"type": "box"}}]},
    ball(raduis=1),
    ball(radius=0),
    ball(radius="1"),
    ball(radius=keys(-1, 1)),
    ball(radius={"keys": []}),
    ball(radius={"keys": [[0, 1]], "easing": "bounce"}),
    ball(translate=[1, 2]),
    ball(translate="#ffffff"),
    {"image": {"width": 1.5}, **ball()},
    {"image": {"encoding": "gamma"}, **ball()},
    {"camera": {"fov": 180}, **ball()},
    {"animation": {"frames": 0}, **ball()},
    {"background": "#fff", **ball()},
    {"lights": [{"type": "directional"}], **ball()},
    {"materials": {"m": {"colour": [1, 1, 1]}}, **ball()},
    {"parameters": {"a": 1, "b": {"parameter": "a"}}, **ball()},
]


class Schema(unittest.TestCase):
    def test_is_a_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_accepts_every_scene(self):
        files = sorted(SCENES.rglob("*.json"))
        self.assertGreater(len(files), 10)
        for file in files:
            with self.subTest(file):
                VALIDATOR.validate(json.loads(without_comments(file.read_text())))

    def test_agrees_with_the_reader(self):
        for scenes, verdict in ((RIGHT, True), (WRONG, False)):
            for scene in scenes:
                with self.subTest(scene):
                    self.assertEqual(reader_accepts(scene), verdict)
                    self.assertEqual(VALIDATOR.is_valid(scene), verdict)

    def test_leaves_no_object_or_list_without_a_form(self):
        text = json.dumps(SCHEMA)
        for blank in ({"type": "object"}, {"type": "array"}):
            self.assertEqual(re.findall(".{60}" + re.escape(json.dumps(blank)), text), [])

    def test_has_help_and_defaults(self):
        radius = SCHEMA["definitions"]["sphere"]["properties"]["radius"]
        self.assertEqual((radius["description"], radius["default"]), ("The radius.", 1))


unittest.main()
