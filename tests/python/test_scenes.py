import functools
import json
import types

import numpy as np
import pytest

import raylane


def radius_of(scene):
    return -float(scene.distance([0, 0, 0]))


def test_a_dict_text_and_a_file_give_one_picture(document, ball, tmp_path):
    file = tmp_path / "ball.json"
    file.write_text("// a comment\n" + json.dumps(document))
    expected = ball.render()["color"]
    for scene in raylane.load(file), raylane.load(str(file)), raylane.parse(file.read_text()):
        assert np.array_equal(scene.render()["color"], expected)
        assert scene.document == document
    assert radius_of(raylane.load(file, {"/objects/0/radius": 2})) == 2


def test_numpy_values_tuples_and_mappings_are_values():
    node = {"type": np.str_("box"), "size": np.arange(1, 7)[::2], "round": np.float16(0.25)}
    node |= {"translate": (np.int8(1), np.array(2.0), 3)}
    integrator = types.MappingProxyType({"type": "normal", "absolute": np.True_})
    assert raylane.Scene({"integrator": integrator, "objects": (node,)}).document == {
        "integrator": {"type": "normal", "absolute": True},
        "objects": [{"type": "box", "size": [1, 3, 5], "round": 0.25, "translate": [1, 2, 3]}],
    }


def test_nesting_may_pass_the_recursion_limit():
    balls = [{"type": "sphere", "radius": 0.25, "translate": [x, 0, 0]} for x in range(3000)]
    chain = functools.reduce(lambda a, b: {"type": "union", "children": [a, b]}, balls)
    assert raylane.Scene({"objects": [chain]}).distance([1500, 1, 0]) == pytest.approx(0.75)


def test_changes_make_new_scenes(ball):
    assert radius_of(ball.with_changes({"/objects/0/radius": np.float32(2)})) == 2
    assert "materials" in ball.document and radius_of(ball) == 1
    assert "camera" not in ball.with_changes({"/camera": None}).document

    sized = ball.with_changes({"/parameters/r": 1, "/objects/0/radius": {"parameter": "r"}})
    assert radius_of(sized.with_parameters(r=3)) == 3
    growing = sized.with_parameters(r={"keys": [[0, 1], [2, 3]]})
    assert radius_of(growing.at(1)) == 2
    film = growing.with_changes({"/animation": {"frames": 9, "fps": 4}})
    assert (film.frames, film.at_frame(2).time, radius_of(film.at_frame(2))) == (9, 0.5, 1.5)


def test_the_camera_is_opencvs(ball):
    focal = 22.5 / np.tan(np.radians(20))
    assert np.allclose(ball.camera.intrinsics, [[focal, 0, 35], [0, focal, 22], [0, 0, 1]])
    assert np.allclose(ball.camera.world_to_camera @ [0, 1, 0, 1], [0, -1, 5, 1])


def wall(entry):
    """Shows a 4×2 texture pixel for pixel."""
    return {
        "image": {"width": 4, "height": 2, "samples": 1},
        "camera": {"position": [2, 1, 1], "look_at": [2, 1, 0], "fov": 90},
        "integrator": {"type": "albedo"},
        "textures": {"picture": entry},
        "materials": {"m": {"texture": "picture", "mapping": "planar", "scale": [0.25, 0.5]}},
        "objects": [{"type": "plane", "normal": [0, 0, 1], "material": "m"}],
    }


@pytest.mark.parametrize(
    ("dtype", "white"), [("u1", 255), ("u2", 65535), (">u2", 65535), ("f4", 1), ("f8", 1)]
)
def test_an_array_is_a_texture(dtype, white):
    pixels = (np.random.default_rng(1).random((3, 4, 2)) * white).astype(dtype).T[::-1]
    expected = pixels / white
    scene = raylane.Scene(wall({"pixels": pixels, "color_space": "linear", "filter": "nearest"}))
    grey = scene.with_textures({"picture": pixels[..., 0]})
    pixels[...] = 0
    assert np.allclose(scene.render()["color"], expected, atol=1e-6)
    assert np.allclose(grey.render()["color"], expected[..., :1], atol=1e-6)


def test_bytes_are_srgb_in_and_out():
    pixels = np.random.default_rng(2).integers(0, 256, (2, 4, 3), np.uint8)
    assert np.array_equal(raylane.Scene(wall(pixels)).render(dtype="uint8")["color"], pixels)


def test_paths_hold_after_the_working_folder_changes(ball, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, color in ("red", [1, 0, 0]), ("blue", [0, 0, 1]):
        ball.with_changes({"/objects": [], "/background": color}).render().save(f"in/{name}.png")
    scene = raylane.Scene(wall({"file": "red.png"}), "in")
    monkeypatch.chdir("/")
    blue = scene.with_changes({"/textures/picture/file": "blue.png"})
    assert np.allclose(blue.render()["color"], [0, 0, 1])


def test_errors_name_the_place_and_the_cause(ball, tmp_path):
    circular = {"type": "union"}
    circular["children"] = [circular]
    for node, error, words in [
        ({"type": "sphere", "radus": 1}, raylane.Error, "radius"),
        ({"type": "sphere", "radius": np.nan}, raylane.Error, "/objects/0/radius"),
        ({"type": "sphere", "radius": 1j}, TypeError, "/objects/0/radius: .*complex"),
        ({"type": "sphere", 3: 1}, TypeError, "/objects/0: .*key"),
        (circular, TypeError, "/objects/0/children/0: .*itself"),
    ]:
        with pytest.raises(error, match=words):
            raylane.Scene({"objects": [node]})
    with pytest.raises(raylane.Error, match="absent.json"):
        raylane.load(tmp_path / "absent.json")
    with pytest.raises(raylane.Error, match="odd.*json"):
        raylane.load(tmp_path / "odd\udcff.json")
    with pytest.raises(TypeError, match="raylane.load"):
        raylane.Scene("scene.json")
    with pytest.raises(raylane.Error, match="size"):
        ball.with_parameters(size=1)
    with pytest.raises(TypeError, match="int64"):
        ball.with_textures({"t": np.zeros((2, 2), np.int64)})
    with pytest.raises(raylane.Error, match="channels"):
        ball.with_textures({"t": np.zeros((3, 8, 8))})
