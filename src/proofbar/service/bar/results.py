"""What an agent's tools answer. No shape here has a field for an axis, a recipe or a strength."""

from proofbar.service.forms import Shape


class FactShown(Shape):
    kind: str
    text: str


class CupShown(Shape):
    offer_id: str
    name: str
    remaining_mouths: int
    minutes_left: int


class Projection(Shape):
    flavor_description: str
    state_hints: list[str]
    sensations: list[str]


class DrinkResult(Shape):
    offer_id: str
    partial: bool
    remaining_mouths: int
    put_down: CupShown | None
    projection: Projection
    events: list[FactShown]
    states: list[FactShown]
