"""The owner's line on what a drink is doing."""

from dataclasses import dataclass
from typing import Literal, Protocol

from proofbar.body.feelings import CLEAR, STRONG, Feeling, feeling_of
from proofbar.body.figures import SOFT_AXES, Axis
from proofbar.body.state import State
from proofbar.views.wording import Line, Wordings, in_turn

Scene = Literal[
    "sober", "first", "tipsy", "drunk", "collapse", "blackout", "sick", "ebbing", "hangover", "recovering"
]


_NOTICED_DRINKS = 0.3
_NOTICED_CHARACTER = 0.3
_SAYS_IT_ALL: tuple[Scene, ...] = ("sick", "blackout", "collapse", "hangover")


@dataclass(frozen=True)
class OwnerWords:
    """What the owner reads. The companion never sees it."""

    axes: dict[Axis, Line]
    """The name of each axis."""
    scenes: dict[Scene, Wordings]
    """The first sentence of the line on the effect: where the evening stands."""
    touches: dict[Feeling, Wordings]
    """Its second sentence: the feeling that sets this drink apart."""


class _Words(Protocol):
    @property
    def owner(self) -> OwnerWords: ...
    @property
    def space(self) -> str: ...


def effect_line(state: State, words: _Words) -> str:
    """Where the evening stands, then the feeling that sets this drink apart."""
    scene, feeling = _scene(state), _feeling(state)
    sentences = []
    if scene != "sober" or not feeling:
        sentences.append(in_turn(words.owner.scenes[scene], state.lifetime_sips))
    if feeling and scene not in _SAYS_IT_ALL:
        sentences.append(in_turn(words.owner.touches[feeling], state.lifetime_sips))
    return words.space.join(sentences)


def _scene(state: State) -> Scene:
    first_that_holds: dict[Scene, bool] = {
        "sick": state.cannot_drink,
        "blackout": "blackout" in state.states,
        "collapse": "collapse" in state.states,
        "hangover": state.felt_hangover > state.hangover / 2,
        "drunk": state.alcohol_step == STRONG,
        "ebbing": _NOTICED_DRINKS <= state.alcohol < state.bout_peak / 2,
        "tipsy": state.alcohol_step == CLEAR,
        "first": state.alcohol >= _NOTICED_DRINKS,
        "recovering": state.stage is not None,
        "sober": True,
    }
    return next(scene for scene, holds in first_that_holds.items() if holds)


def _feeling(state: State) -> Feeling | None:
    """Alcohol does much the same in every cup, so a drink's own character is preferred to it."""
    for axis in sorted(SOFT_AXES, key=lambda axis: -abs(state.character.on(axis))):
        level, push = state.levels.get(axis), state.character.on(axis)
        if level and abs(push) >= _NOTICED_CHARACTER and level.positive == (push > 0):
            return feeling_of(axis, level)
    return next((feeling_of(axis, level) for axis, level in state.levels.items()), None)
