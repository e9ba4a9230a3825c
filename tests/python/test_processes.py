import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import raylane


@pytest.fixture
def moving(ball, tmp_path):
    """Has all that a pickle must carry: a folder, an array, changes and a time."""
    ball.render().save(tmp_path / "floor.png")
    document = ball.document
    document["textures"] = {"floor": {"file": "floor.png"}}
    document["materials"] = {"paint": {"texture": "noise"}, "floor": {"texture": "floor"}}
    document["objects"].append({"type": "plane", "normal": [0, 0, 1], "material": "floor"})
    noise = np.random.default_rng(1).random((8, 8, 3))
    scene = raylane.Scene(document, tmp_path, {"noise": noise})
    return scene.with_changes({"/objects/0/radius": {"keys": [[0, 1 / 3], [1, 1.5]]}}).at(0.7)


def test_scenes_layers_and_errors_pickle(moving, tmp_path):
    layers = moving.render("depth")
    for copy in (
        pickle.loads(pickle.dumps(moving)).render("depth"),
        pickle.loads(pickle.dumps(layers)),
    ):
        assert list(copy) == ["color", "depth"]
        assert all(np.array_equal(copy[name], layers[name]) for name in layers)
        assert copy._repr_png_() == layers._repr_png_()
    assert type(pickle.loads(pickle.dumps(raylane.Cancelled("why")))) is raylane.Cancelled


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_render_the_same(moving, method):
    scenes = [moving.at(seconds) for seconds in (0, 0.5, 1)]
    expected = [scene.render(threads=2)["color"] for scene in scenes]
    with multiprocessing.get_context(method).Pool(2) as pool:
        found = pool.map_async(raylane.Scene.render, scenes).get(timeout=120)
    assert np.array_equal([layers["color"] for layers in found], expected)


def test_threads_share_a_scene(moving):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: moving.render(progress=abs)["color"], range(32)))
    assert all(np.array_equal(color, moving.render()["color"]) for color in found)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_render(endless, ball, threads):
    # The timer's thread can send the signal only because the render has released the GIL.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    pixels = np.zeros((endless.height, endless.width, 3), np.uint8)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        endless.render_into(pixels, threads=threads)
    signal.signal(signal.SIGINT, before)
    assert not pixels[endless.height // 2, endless.width // 2].any()
    assert ball.render()["color"][22, 35, 2] == 1
