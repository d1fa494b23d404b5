import pytest

from proofbar.pictures.glass import SHAPES, draw
from proofbar.taste.look import Look


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_more_stands_higher_and_never_over_the_rim(shape):
    levels = [shape.surface(ml)[1] for ml in (0.01, 5, 20, 50, 150, 500, 800)]
    assert levels == sorted(levels, reverse=True)
    assert shape.wall[0][1] < levels[-1] < levels[0] <= shape.wall[-1][1]


def test_half_a_martini_stands_well_above_half_way():
    cone = SHAPES["martini"]
    (_, rim), (_, floor) = cone.wall[0], cone.wall[-1]
    assert (floor - cone.surface(cone.holds_ml / 2)[1]) / (floor - rim) == pytest.approx(
        0.5 ** (1 / 3), abs=0.03
    )


def test_ice_and_bubbles_are_drawn_only_when_they_are_there():
    still = draw(Look("", "#000000", opacity=1, bubbles=0, foam=0, ice=False, steam=False), 150)
    lively = draw(Look("", "#ffffff", opacity=0, bubbles=1, foam=0, ice=True, steam=False), 150)
    assert not still.cubes and not still.bubbles
    assert lively.cubes and lively.bubbles and all(y > lively.level for _, y, _ in lively.bubbles)
    assert lively.density < still.density
