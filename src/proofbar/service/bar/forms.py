"""A pour, as callers give it."""

from typing import Annotated, ClassVar

from pydantic import Field

from proofbar.packs.pouring import Order
from proofbar.service.forms import AsTyped, Folded, Form, MlOrGrams, OneLine
from proofbar.taste.figures import Method

Wanted = Annotated[str, Field(min_length=1, max_length=80), OneLine]
Name = Annotated[str, Field(min_length=1, max_length=40), OneLine]
Intro = Annotated[str, Field(max_length=200), OneLine]
HalfLife = Annotated[float, Field(ge=10, le=180), AsTyped]
Lean = Annotated[float, Field(ge=-5, le=5), AsTyped]
MethodField = Annotated[Method, Folded]


class Line(Form):
    ingredient: Wanted = Field(description="An id, or a name in any language.", examples=["vodka"])
    ml: Annotated[float, Field(gt=0, le=100_000), MlOrGrams] = Field(examples=[45])


Recipe = Annotated[list[Line], Field(min_length=1, max_length=40)]


class PushForm(Form):
    """Pushes on the soft axes."""

    left_out: ClassVar = {
        "precision": (
            "A character cannot move it. Only what is really in the recipe can",
            "酒的性格改变不了它，只有配方里真实的成分才行",
        )
    }

    pleasure: Lean = 0
    arousal: Lean = 0
    closeness: Lean = 0
    guard: Lean = 0
    desire: Lean = 0


class PourForm(Form):
    """Either `drinkId` or `recipe`."""

    drink_id: Wanted | None = Field(None, examples=["negroni"])
    recipe: Recipe | None = None
    method: MethodField = Field("build", description="For a recipe. A menu drink has its own.")
    name: Annotated[str, Field(max_length=40), OneLine] | None = None
    note: Annotated[str, Field(max_length=200), OneLine] | None = None
    round: bool = Field(False, description="You are having the same, and the companion is told so.")

    def order(self) -> Order:
        return Order(
            self.drink_id,
            lines_of(self.recipe or []),
            self.method,
            self.name or "",
            self.note or "",
            self.round,
        )


def lines_of(recipe: list[Line]) -> list[tuple[str, float]]:
    return [(line.ingredient, line.ml) for line in recipe]
