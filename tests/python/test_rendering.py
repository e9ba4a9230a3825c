import gc
import struct
import threading

import numpy as np
import pytest

import raylane

CENTRE = 22, 35


def test_layers_hold_what_geometry_says(ball):
    layers = ball.render(aovs=["depth", "normal", "id"], threads=2)
    assert {name: (a.shape, a.dtype) for name, a in layers.items()} == {
        "color": ((45, 71, 3), np.float32),
        "depth": ((45, 71), np.float32),
        "normal": ((45, 71, 3), np.float32),
        "id": ((45, 71), np.float32),
    }
    assert layers["color"][CENTRE].tolist() == [0.5, 0.25, 1]
    assert layers["depth"][CENTRE] == pytest.approx(4, abs=1e-3)
    assert layers["depth"][0, 0] == np.inf
    assert np.allclose(layers["normal"][CENTRE], [0, 0, 1], atol=1e-4)
    assert layers["id"][CENTRE] == 7


def test_bytes_follow_the_srgb_curve(ball):
    assert ball.render(dtype=np.uint8)["color"][CENTRE].tolist() == [188, 137, 255]


def test_an_array_is_no_copy_and_outlives_its_render(document):
    color = raylane.Scene(document).render()["color"]
    gc.collect()
    raylane.Scene(document | {"objects": []}).render()
    assert not color.flags.owndata and color.flags.writeable
    assert color[CENTRE].tolist() == [0.5, 0.25, 1]


def test_a_crop_is_a_part_of_the_whole(ball):
    part = ball.render("depth", crop=np.array([30, 10, 33, 20]))
    assert np.array_equal(part["depth"], ball.render("depth")["depth"][10:30, 30:63])


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize(
    ("shape", "view"),
    [
        ((45, 71, 3), lambda a: a),
        ((45, 71, 4), lambda a: a[::-1, :, 2::-1]),
        ((3, 45, 71), lambda a: a.transpose(1, 2, 0)),
        ((100, 150, 3), lambda a: a[5:95:2, 142:0:-2]),
    ],
)
def test_a_render_fills_any_view_and_nothing_else(ball, dtype, shape, view):
    found, expected = np.full(shape, 9, dtype), np.full(shape, 9, dtype)
    view(expected)[...] = ball.render(dtype=dtype)["color"]
    ball.render_into(view(found))
    assert np.array_equal(found, expected)


def test_a_render_fills_packed_records(ball):
    records = np.zeros((45, 71), [("color", "u1", 3), ("depth", "f4"), ("z", "f4", (1,))])
    ball.render_into({name: records[name] for name in records.dtype.names})
    assert np.array_equal(records["color"], ball.render(dtype="u1")["color"])
    assert np.array_equal(records["depth"], ball.render("depth")["depth"])
    assert np.array_equal(records["z"][..., 0], ball.render("z")["z"])


def test_unfit_arguments_are_refused(ball):
    pixel = np.zeros(3, np.float32)
    for array, error, words in [
        (np.zeros((71, 45, 3), "f4"), raylane.Error, r"expected the shape \(45, 71, 3\)"),
        (np.zeros((), "f4"), raylane.Error, r"found \(\)"),
        (np.zeros((45, 71, 3)), TypeError, "float32 or uint8"),
        (np.zeros((45, 71, 3), ">f4"), TypeError, "float32 or uint8"),
        (np.broadcast_to(pixel, (45, 71, 3)), ValueError, "read-only"),
        (np.lib.stride_tricks.as_strided(pixel, (45, 71, 3), (0, 0, 4)), raylane.Error, "overlap"),
    ]:
        with pytest.raises(error, match=words):
            ball.render_into(array)
    for options, error, words in [
        ({"aovs": ["dept"]}, raylane.Error, "depth"),
        ({"crop": (70, 0, 2, 2)}, raylane.Error, "crop"),
        ({"simd": "mmx"}, raylane.Error, "scalar"),
        ({"threads": -1}, raylane.Error, "threads"),
        ({"dtype": float}, TypeError, "float64"),
    ]:
        with pytest.raises(error, match=words):
            ball.render(**options)


def test_progress_rises_to_one_on_the_calling_thread(ball):
    calls = []
    ball.render(threads=1, progress=lambda share: calls.append((share, threading.get_ident())))
    shares, threads = zip(*calls, strict=True)
    assert list(shares) == sorted(set(shares)) and shares[0] < shares[-1] == 1
    assert set(threads) == {threading.get_ident()}


def test_progress_stops_a_render(endless):
    with pytest.raises(raylane.Cancelled):
        endless.render(progress=lambda share: False)
    with pytest.raises(raylane.Cancelled):
        endless.render(progress=lambda share: np.float32(share) < 0)
    with pytest.raises(ZeroDivisionError):
        endless.render(progress=lambda share: share / 0)


def test_a_notebook_gets_a_png(ball, tmp_path):
    png = ball.render("depth")._repr_png_()
    assert png[:4] == b"\x89PNG" and struct.unpack(">II", png[16:24]) == (71, 45)
    ball.render(dtype=np.uint8).save(tmp_path / "ball.png")
    assert png == (tmp_path / "ball.png").read_bytes()


def test_rays_that_run_out_of_steps_raise_a_warning():
    camera = {"position": [0.5, 0.5, 0.5], "look_at": [0.5, 0.5, -1], "fov": 5}
    grid = {"type": "repeat", "spacing": [1, 1, 1], "child": {"type": "sphere", "radius": 0.2}}
    scene = raylane.Scene(
        {
            "image": {"width": 8, "height": 8, "samples": 1},
            "camera": camera | {"projection": "orthographic"},
            "objects": [grid],
        }
    )
    with pytest.warns(RuntimeWarning, match="ran out of steps"):
        scene.render()
