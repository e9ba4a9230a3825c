import numpy as np
import pytest

import raylane


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def unaligned(array):
    records = np.zeros(len(array), [("pad", "u1"), ("vector", "f4", 3)])
    records["vector"] = array
    return records["vector"]


@pytest.mark.parametrize(
    "form",
    [
        *(
            lambda a, dtype=dtype: a.astype(dtype)
            for dtype in ["f2", "f4", ">f4", "f8", "i1", "i8"]
        ),
        lambda a: np.asfortranarray(a, "f4"),
        lambda a: np.repeat(a[::-1].astype("f4"), 2, axis=1)[::-1, ::2],
        lambda a: np.broadcast_to(a.astype("f4"), a.shape),
        unaligned,
        np.ndarray.tolist,
    ],
)
def test_any_dtype_and_stride_will_do(ball, form):
    points = np.random.default_rng(1).choice([-3, -2, 2, 4], (1001, 3))
    length = np.linalg.norm(points, axis=1)
    hits = ball.intersect(form(points), form(-points))
    assert hits.distance.dtype == np.float32
    assert np.allclose(hits.distance, 1 - 1 / length, atol=1e-3)
    assert np.allclose(hits.normal, unit(points), atol=1e-3)
    assert (hits.id == 7).all()
    assert ball.occluded(form(points), form(-points)).all()
    assert not ball.occluded(form(points), form(points)).any()
    assert np.allclose(ball.distance(form(points)), length - 1, atol=1e-5)
    assert np.allclose(ball.distance_and_gradient(form(points))[1], unit(points), atol=1e-5)


def test_arguments_broadcast(ball):
    down = [0, 0, -1]
    assert ball.intersect([0, 0, 5], down).distance.shape == ()
    assert ball.intersect([0, 0, 5], np.ones((4, 5, 3))).normal.shape == (4, 5, 3)
    assert ball.intersect(np.empty((0, 3)), down).distance.shape == (0,)
    assert ball.distance(np.empty((0, 3))).shape == (0,)
    found = ball.intersect([0, 0, 5], down, t_min=[0, 5, 7]).distance
    assert np.allclose(found, [4, 6, np.inf], atol=1e-3)
    assert ball.occluded([0, 0, 5], down, t_max=[3.9, 4.1]).tolist() == [False, True]


def test_bad_rays_miss_alone(ball):
    hits = ball.intersect([0, 0, 5], [[0, 0, 0], [0, 0, -1], [np.nan, 0, -1]])
    assert np.allclose(hits.distance, [np.inf, 4, np.inf], atol=1e-3)
    assert hits.id.tolist() == [0, 7, 0]


def test_errors_name_the_argument(ball):
    with pytest.raises(raylane.Error, match=r"points: .*\(3, 5\)"):
        ball.distance(np.zeros((3, 5)))
    with pytest.raises(raylane.Error, match=r"origins \(4, 3\), directions \(5, 3\)"):
        ball.intersect(np.zeros((4, 3)), np.ones((5, 3)))
    with pytest.raises(TypeError, match="directions: .*complex"):
        ball.occluded([0, 0, 0], [1j, 0, 0])
