import pickle

import numpy as np
import pytest

import raylane


def test_a_time_limit_reports_its_samples(ball):
    heard = []
    long = raylane.LongRender(time_limit=1e-9, notify=heard.append)
    layers = ball.with_changes({"/image/samples": 999}).render(long=long)
    assert layers.samples == pickle.loads(pickle.dumps(layers)).samples == 2
    assert heard == ["the time limit allowed 2 of 999 samples"]
    expected = np.empty_like(layers["color"])
    assert ball.with_changes({"/image/samples": 2}).render_into(expected) == 2
    assert np.array_equal(layers["color"], expected)


def test_a_cancelled_render_resumes(ball, tmp_path):
    scene = ball.with_changes({"/image/samples": 2000})
    heard = []
    long = raylane.LongRender(checkpoint=tmp_path / "saved", resume=True, notify=heard.append)
    with pytest.raises(raylane.Cancelled):
        scene.render(long=long, threads=1, progress=lambda _: False)
    assert np.array_equal(scene.render(long=long)["color"], scene.render()["color"])
    assert heard[1].startswith("resuming from")
    assert not list(tmp_path.iterdir())


def test_a_transparent_background_brings_alpha(ball, tmp_path):
    layers = ball.with_changes({"/background": "transparent"}).render()
    assert (layers["alpha"][22, 35], layers["alpha"][0, 0]) == (1, 0)
    pickle.loads(pickle.dumps(layers)).save(tmp_path / "a.png", "color")
    assert (tmp_path / "a.png").read_bytes()[25] == 6  # PNG's colour type for RGBA


def test_the_schema_is_a_dictionary():
    assert raylane.schema()["required"] == ["objects"]
