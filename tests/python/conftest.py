import pytest

import raylane


@pytest.fixture
def document():
    """A unit ball 5 away from the camera. The odd size puts a pixel's centre on the axis."""
    return {
        "image": {"width": 71, "height": 45, "samples": 1},
        "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 40},
        "integrator": {"type": "albedo"},
        "materials": {"paint": {"color": [0.5, 0.25, 1]}},
        "objects": [{"type": "sphere", "radius": 1, "material": "paint", "id": 7}],
    }


@pytest.fixture
def ball(document):
    return raylane.Scene(document)


@pytest.fixture
def endless(ball):
    """Would take minutes, in tiles that each take little. More samples would go in passes."""
    return ball.with_changes({"/image": {"width": 4000, "height": 4000, "samples": 1024}})
